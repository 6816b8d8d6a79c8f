//! Small changes to a C program, each of which a good suite should notice.

use crate::c::syntax;
use crate::c::tokens::{self, Token};
use crate::feedback::edits::{self, Change, Edit, EditKind, SIMPLE_STATEMENTS};
use crate::util::text;
use std::collections::HashSet;
use std::ops::Range;
use tree_sitter::Node;

/// An operator, and what it is changed to.
const SWAPS: [(&str, &[&str]); 17] = [
    ("<", &["<=", ">"]),
    ("<=", &["<", ">"]),
    (">", &[">=", "<"]),
    (">=", &[">", "<"]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("++", &["--"]),
    ("--", &["++"]),
    ("+=", &["-=", "="]),
    ("-=", &["+=", "="]),
    ("!", &[""]),
];

/// One change to a text.
pub struct Mutant {
    /// Counted from 1.
    pub line: usize,
    span: Range<usize>,
    replacement: String,
}

impl Mutant {
    /// The text with the change made.
    pub fn apply(&self, source: &str) -> String {
        edits::changed(source, 0..source.len(), vec![&self.change()])
    }

    /// The same as an edit of the file with this index, which a switch can make.
    pub fn edit(&self, file: usize) -> Edit {
        let kind =
            if self.replacement == ";" { EditKind::ExtraStatement } else { EditKind::Operator };
        Edit { kind, file, changes: vec![self.change()] }
    }

    /// The spaces keep the new token from joining its neighbours.
    fn change(&self) -> Change {
        Change { span: self.span.clone(), text: format!(" {} ", self.replacement) }
    }

    /// Such as "`<` to `<=` in `if (row < 6)`".
    pub fn in_words(&self, source: &str) -> String {
        let old = &source[self.span.clone()];
        let line = source.lines().nth(self.line - 1).unwrap_or_default();
        match self.replacement.as_str() {
            ";" => format!("dropped `{}`", abridged(old)),
            new => format!("`{old}` to `{new}` in `{}`", abridged(line)),
        }
    }
}

fn abridged(code: &str) -> String {
    text::shortened(&text::one_line(code.split_whitespace().collect::<Vec<_>>().join(" ")), 70)
}

/// Every mutant of a text, in order of place.
pub fn list(source: &str) -> Vec<Mutant> {
    let Some(tree) = syntax::parse(source) else { return Vec::new() };
    let mut mutants = Vec::new();
    let mut pointer_stars = HashSet::new();
    syntax::walk(&tree, |node| {
        if matches!(node.kind(), "compound_statement" | "case_statement") {
            mutants.extend(node.children(&mut node.walk()).filter_map(dropped));
        }
        if node.kind().contains("pointer") {
            pointer_stars.insert(node.start_byte());
        }
        true
    });
    let lines: Vec<&str> = source.lines().map(str::trim_start).collect();
    for token in tokens::split(source) {
        let line = lines.get(token.line - 1).copied().unwrap_or_default();
        let is_code = !line.starts_with('#') || line.starts_with("#define");
        if is_code && !pointer_stars.contains(&token.start) {
            mutants.extend(replaced(token));
        }
    }
    mutants.sort_by_key(|mutant| (mutant.span.start, mutant.span.end));
    mutants
}

/// Dropping a declaration would only fail to compile.
fn dropped(statement: Node) -> Option<Mutant> {
    let is_empty = statement.byte_range().len() == 1;
    (SIMPLE_STATEMENTS.contains(&statement.kind()) && !is_empty).then(|| Mutant {
        line: statement.start_position().row + 1,
        span: statement.byte_range(),
        replacement: ";".into(),
    })
}

fn replaced(token: Token) -> impl Iterator<Item = Mutant> {
    let line = token.line;
    let span = token.start..token.end();
    let replacements = replacements(token.text).into_iter();
    replacements.map(move |replacement| Mutant { line, span: span.clone(), replacement })
}

fn replacements(token: &str) -> Vec<String> {
    if let Ok(number) = token.parse::<u32>().map(i64::from) {
        return vec![(number + 1).to_string(), (number - 1).to_string()];
    }
    if token.contains('.')
        && let Ok(number) = token.trim_end_matches('f').parse::<f64>()
    {
        return vec![format!("{:?}", number + 1.0), format!("{:?}", number - 1.0)];
    }
    if token.starts_with('\'') {
        return vec!["'?'".into()];
    }
    let swap = SWAPS.iter().find(|(from, _)| *from == token);
    swap.into_iter().flat_map(|(_, to)| to.iter().map(|&to| to.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(source: &str) -> Vec<String> {
        let mutants = list(source).into_iter();
        mutants
            .map(|mutant| format!("{} to {}", &source[mutant.span], mutant.replacement))
            .collect()
    }

    #[test]
    fn operators_constants_and_statements_change_but_includes_and_strings_do_not() {
        let source = "#include <a.h>\nvoid f(void) { for (;i < 2;) puts(\"1+1\"); g(); }";
        assert_eq!(changes(source), ["< to <=", "< to >", "2 to 3", "2 to 1", "g(); to ;"]);
    }

    #[test]
    fn a_fraction_is_one_number_and_a_pointer_is_no_product() {
        let source = "void f(Board *b) { Cell c = *b * 1.5; }";
        assert_eq!(changes(source), ["* to +", "1.5 to 2.5", "1.5 to 0.5"]);
    }
}
