//! Edits of the conversions in a format of `printf` or `scanf`.

use super::calls::Call;
use super::names::TypeClass;
use super::{Change, EditKind, Editor, changed};
use crate::util::pattern;
use regex_lite::Regex;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;
use tree_sitter::Node;

const MOST_STYLES: usize = 3;

/// How the expected outputs write their numbers.
#[derive(Default)]
pub struct NumberStyles {
    /// The counts of digits after a point.
    precisions: BTreeSet<usize>,
    /// The lengths of numbers that start with a zero.
    zero_widths: BTreeSet<usize>,
    /// The lengths of numbers together with the spaces that pad them.
    widths: BTreeSet<usize>,
    /// Whether any is too large for an `int`.
    pub(super) has_large: bool,
}

impl NumberStyles {
    /// Takes note of one expected output.
    pub fn learn(&mut self, answer: &[u8]) {
        static NUMBER: LazyLock<Regex> = pattern!(r"( *)-?(\d+)(?:\.(\d+))?");
        let start = String::from_utf8_lossy(&answer[..answer.len().min(2000)]);
        for found in NUMBER.captures_iter(&start) {
            self.precisions.extend(found.get(3).map(|decimals| decimals.len()));
            if found[2].len() > 1 && found[2].starts_with('0') {
                self.zero_widths.insert(found[2].len());
            }
            if found[1].len() > 1 {
                self.widths.extend([found[0].len() - 1, found[0].len()]);
            }
            self.has_large |= found[2].parse::<i32>().is_err();
        }
    }

    pub(super) fn has_fractions(&self) -> bool {
        !self.precisions.is_empty()
    }

    /// What may stand between the `%` and the letters of a conversion.
    fn layouts(&self, class: TypeClass) -> Vec<String> {
        let mut layouts = vec![String::new()];
        if class == TypeClass::Real {
            let precisions = self.precisions.iter().take(MOST_STYLES).chain(&[0]);
            layouts.extend(precisions.map(|precision| format!(".{precision}")));
        } else {
            layouts
                .extend(self.zero_widths.iter().take(MOST_STYLES).map(|width| format!("0{width}")));
            layouts.extend(self.widths.iter().take(MOST_STYLES).map(usize::to_string));
        }
        layouts
    }
}

/// One conversion, such as `%5.2lf`, in the text of a literal.
pub struct Conversion<'a> {
    pub span: Range<usize>,
    pub layout: &'a str,
    pub letters: &'a str,
}

impl Conversion<'_> {
    fn class(&self) -> TypeClass {
        match self.letters.chars().last() {
            Some('d' | 'i' | 'u') => TypeClass::Integer,
            Some('f' | 'g' | 'e') => TypeClass::Real,
            _ => TypeClass::Other,
        }
    }

    fn written(&self, layout: &str, letters: &str) -> Change {
        Change { span: self.span.clone(), text: format!("%{layout}{letters}") }
    }
}

pub fn conversions(literal: &str) -> Vec<Conversion<'_>> {
    static CONVERSION: LazyLock<Regex> = pattern!(r"%%|%([-+ #\d.]*)([hlLz]*[a-zA-Z]|\[[^\]]*\])");
    let all = CONVERSION.captures_iter(literal).filter_map(|found| {
        Some(Conversion {
            span: found.get(0)?.range(),
            layout: found.get(1)?.as_str(),
            letters: found.get(2)?.as_str(),
        })
    });
    all.collect()
}

pub fn offer(editor: &mut Editor, node: Node, styles: &NumberStyles) {
    let Some(call) = Call::new(node, editor.source) else { return };
    let Some(at) = call.arguments.iter().position(|node| node.kind() == "string_literal") else {
        return;
    };
    let literal = call.arguments[at];
    let values = &call.arguments[at + 1..];
    let text = editor.text(literal);
    let rewrites = if call.name.ends_with("printf") {
        printed(editor, text, values, styles)
    } else if call.name.ends_with("scanf") {
        scanned(editor, text, values)
    } else {
        return;
    };
    for changes in rewrites {
        editor.replace(
            EditKind::Conversion,
            literal,
            changed(text, 0..text.len(), changes.iter().collect()),
        );
    }
}

fn printed(
    editor: &Editor,
    format: &str,
    values: &[Node],
    styles: &NumberStyles,
) -> Vec<Vec<Change>> {
    let conversions = conversions(format);
    let mut rewrites = Vec::new();
    for class in [TypeClass::Integer, TypeClass::Real] {
        for layout in styles.layouts(class) {
            let alike = conversions.iter().filter(|conversion| conversion.class() == class);
            let all: Vec<Change> = alike.map(|own| own.written(&layout, own.letters)).collect();
            rewrites.push(all.clone());
            // As in `0%d`, which pads a number whatever its length.
            let padded = all
                .iter()
                .filter(|own| layout.starts_with('0') && format[..own.span.start].ends_with('0'));
            rewrites.push(
                padded
                    .map(|own| Change {
                        span: own.span.start - 1..own.span.end,
                        text: own.text.clone(),
                    })
                    .collect(),
            );
            rewrites.extend(all.into_iter().map(|change| vec![change]));
        }
    }
    for (conversion, &value) in conversions.iter().zip(values) {
        let class = editor.names.class(value, editor.source);
        let letters: &[&str] = match (class, conversion.class()) {
            (TypeClass::Real, TypeClass::Real) => &["f", "g"],
            (TypeClass::Real, _) => &["f"],
            (TypeClass::Integer, _) => &["d", "c", "ld"],
            (TypeClass::Other, _) => &[],
        };
        rewrites.extend(
            letters.iter().map(|letters| vec![conversion.written(conversion.layout, letters)]),
        );
    }
    let integers = conversions.iter().filter(|own| own.letters == "d");
    rewrites.push(integers.map(|own| own.written(own.layout, "lld")).collect());
    rewrites
}

fn scanned(editor: &Editor, format: &str, targets: &[Node]) -> Vec<Vec<Change>> {
    let conversions = conversions(format);
    let mut rewrites = Vec::new();
    let mut fitted = Vec::new();
    for (conversion, &target) in conversions.iter().zip(targets) {
        let others: &[&str] = match conversion.letters {
            "c" => &[" %c"],
            "s" => &[r"%[^\n]"],
            "i" => &["%d"],
            _ => &[],
        };
        let span = &conversion.span;
        rewrites.extend(
            others.iter().map(|&text| vec![Change { span: span.clone(), text: text.into() }]),
        );
        let name = editor.within(target).find_map(|node| editor.names.behind(node, editor.source));
        let letters = match name.map(|name| name.base.as_str()) {
            Some("int") if conversion.letters != "c" => "d",
            Some("long" | "long int") => "ld",
            Some("long long" | "long long int") => "lld",
            Some("float") => "f",
            Some("double") => "lf",
            _ => continue,
        };
        fitted.push(conversion.written("", letters));
    }
    rewrites.push(fitted);
    // Text between the conversions has to be in the input too.
    let bare: Vec<&str> = conversions.iter().map(|own| &format[own.span.clone()]).collect();
    for joint in [" ", ""] {
        rewrites.push(vec![Change {
            span: 0..format.len(),
            text: format!("\"{}\"", bare.join(joint)),
        }]);
    }
    rewrites
}
