//! Finds the line that lacks a `;`, which is not always the one that the compiler names.

use crate::c::tokens;
use crate::exec::compile::Diagnostic;
use crate::util::pattern;
use regex_lite::Regex;
use std::sync::LazyLock;

/// `None` unless the compiler wants a `;` between two lines, and nothing suggests another cause.
pub fn line_lacking(error: &Diagnostic, source: &str) -> Option<usize> {
    static WANTS_ONE: LazyLock<Regex> = pattern!(concat!(
        r"^expected (?:';'|',' or ';'|'=', ',', ';', 'asm' or '__attribute__'",
        r"|':', ',', ';', '\}' or '__attribute__'|';', identifier or '\(')",
        r" (?:before|after|at end of declaration)",
    ));
    let statement = error.statement().filter(|said| WANTS_ONE.is_match(said.message))?;
    let quotation = error.quotation()?;
    let tokens = tokens::split(source);
    let rest = quotation.after.trim_start();
    let line = if rest.is_empty() || rest.starts_with("//") || rest.starts_with("/*") {
        statement.line
    } else if quotation.before.trim().is_empty() {
        tokens.iter().rfind(|token| token.line < statement.line)?.line
    } else {
        return None;
    };
    let own: Vec<&str> =
        tokens.iter().filter(|token| token.line == line).map(|token| token.text).collect();
    let next = tokens.iter().find(|token| token.line > line).map(|token| token.text);
    // The same error comes of `else (x)`, of `If (x)`, and of a bracket too many or too few.
    let is_heading = own.windows(2).any(|pair| pair == ["else", "("])
        || own.first().is_some_and(|first| is_misspelt_keyword(first) || first.starts_with('#'));
    let is_ended = matches!(own.last(), None | Some(&(";" | "{" | ",")));
    (!is_heading && !is_ended && !matches!(next, Some("{" | ")" | "]"))).then_some(line)
}

fn is_misspelt_keyword(word: &str) -> bool {
    let keywords = ["if", "for", "while", "switch"];
    let lower_case = word.to_lowercase();
    matches!(word, "elif" | "elseif") || word != lower_case && keywords.contains(&&*lower_case)
}
