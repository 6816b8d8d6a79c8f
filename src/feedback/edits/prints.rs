//! Statements that print to standard output, each seen as a `printf`.

use super::calls::Call;
use super::{Change, parts, statements};
use crate::c::syntax;
use std::fmt::Write;
use std::ops::Range;
use tree_sitter::Node;

/// A statement that is one call of `printf`, `puts` or `putchar`, or of `fprintf` to `stdout`.
pub struct Print {
    /// The whole statement.
    pub span: Range<usize>,
    /// The call up to the first value, which a new format takes the place of.
    pub head: Range<usize>,
    /// Where the arguments start.
    pub(super) after_bracket: usize,
    /// Whether it prints only literals, so that its head is all of the call.
    pub is_constant: bool,
    has_format: bool,
    function: String,
    removal: Change,
}

impl Print {
    pub(super) fn new(statement: Node, source: &str) -> Option<Print> {
        if statement.kind() != "expression_statement" || statement.has_error() {
            return None;
        }
        let node = *parts(statement).first()?;
        let call = Call::new(node, source)?;
        let mut arguments = &call.arguments[..];
        if call.name == "fprintf" && syntax::text(*arguments.first()?, source) == "stdout" {
            arguments = &arguments[1..];
        } else if !matches!(call.name, "printf" | "puts" | "putchar") {
            return None;
        }
        let has_format = call.name.ends_with("printf");
        let first = arguments.first()?;
        if has_format && !matches!(first.kind(), "string_literal" | "concatenated_string") {
            return None;
        }
        let is_constant = arguments.iter().all(|argument| {
            matches!(argument.kind(), "string_literal" | "concatenated_string" | "char_literal")
        });
        let after_bracket = call.list.start_byte() + 1;
        let head_end = match arguments.last() {
            Some(last) if is_constant => last.end_byte(),
            _ if has_format => first.end_byte(),
            _ => after_bracket,
        };
        Some(Print {
            span: statement.byte_range(),
            head: node.start_byte()..head_end,
            after_bracket,
            is_constant,
            has_format,
            function: call.name.into(),
            removal: statements::removal(statement),
        })
    }

    /// The change that gives it this format, which must have the conversions that it has now.
    pub fn with_format(&self, format: &[u8]) -> Change {
        let is_plain = self.is_constant && !format.contains(&b'%');
        let text = match (self.function.as_str(), format) {
            (_, []) => return self.removal.clone(),
            ("putchar", [byte]) if is_plain && *byte != b'\'' => {
                format!("putchar('{}'", escaped(format))
            }
            ("puts", [line @ .., b'\n']) if is_plain => format!("puts(\"{}\"", escaped(line)),
            ("fprintf", _) => format!("fprintf(stdout, \"{}\"", escaped(format)),
            _ if self.has_format || self.is_constant => format!("printf(\"{}\"", escaped(format)),
            _ => format!("printf(\"{}\", ", escaped(format)),
        };
        Change { span: self.head.clone(), text }
    }
}

/// As it is written between quotes.
fn escaped(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' | '\t' | '\r' | '\\' | '"' => text.extend(c.escape_default()),
                _ if c.is_ascii_control() => push_octal(&mut text, c as u8),
                _ => text.push(c),
            }
        }
        chunk.invalid().iter().for_each(|&byte| push_octal(&mut text, byte));
    }
    text
}

fn push_octal(text: &mut String, byte: u8) {
    write!(text, "\\{byte:03o}").expect("a string takes any text");
}
