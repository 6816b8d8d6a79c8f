//! Small changes to a C program, each of which a good suite should notice.

use crate::c::tokens;
use crate::c::tokens::Token;
use crate::util::text;
use std::ops::Range;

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

pub struct Mutant {
    pub line: usize,
    span: Range<usize>,
    replacement: String,
}

impl Mutant {
    pub fn apply(&self, source: &str) -> String {
        format!("{} {} {}", &source[..self.span.start], self.replacement, &source[self.span.end..])
    }

    pub fn in_words(&self, source: &str) -> String {
        let quoted = |code: &str| {
            text::shortened(
                &text::one_line(code.split_whitespace().collect::<Vec<_>>().join(" ")),
                70,
            )
        };
        let (old, line) =
            (&source[self.span.clone()], source.lines().nth(self.line - 1).unwrap_or_default());
        match self.replacement.as_str() {
            ";" => format!("dropped `{}`", quoted(old)),
            new => format!("`{old}` to `{new}` in `{}`", quoted(line)),
        }
    }
}

pub fn of(source: &str) -> Vec<Mutant> {
    let lines: Vec<&str> = source.lines().map(str::trim_start).collect();
    let line_of = |token: &Token| lines.get(token.line - 1).copied().unwrap_or_default();
    let is_code =
        |token: &Token| !line_of(token).starts_with('#') || line_of(token).starts_with("#define");
    let tokens: Vec<Token> = tokens::of(source).into_iter().filter(is_code).collect();
    let of_token = |token: &Token| {
        let (line, span) = (token.line, token.start..token.end());
        replacements(token.text).into_iter().map(move |replacement| Mutant {
            line,
            span: span.clone(),
            replacement,
        })
    };
    let mut mutants: Vec<Mutant> =
        tokens.iter().flat_map(of_token).chain(dropped_statements(&tokens)).collect();
    mutants.sort_by_key(|mutant| mutant.span.start);
    mutants
}

fn replacements(token: &str) -> Vec<String> {
    if let Ok(number) = token.parse::<u32>().map(i64::from) {
        return vec![(number + 1).to_string(), (number - 1).to_string()];
    }
    if token.starts_with('\'') {
        return vec!["'?'".into()];
    }
    SWAPS
        .iter()
        .filter(|(from, _)| *from == token)
        .flat_map(|(_, to)| to.iter().map(|to| to.to_string()))
        .collect()
}

/// Calls, assignments and jumps. Dropping a declaration would only fail to compile.
fn dropped_statements(tokens: &[Token]) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    let (mut braces, mut parentheses, mut start) = (0, 0, 0);
    for (index, token) in tokens.iter().enumerate() {
        parentheses += i32::from(token.text == "(") - i32::from(token.text == ")");
        braces += i32::from(token.text == "{") - i32::from(token.text == "}");
        if parentheses != 0 || !matches!(token.text, ";" | "{" | "}") {
            continue;
        }
        let first = &tokens[start];
        let is_action = first.is_name()
            || matches!(first.text, "return" | "break" | "continue" | "*" | "++" | "--");
        if token.text == ";" && braces > 0 && is_action {
            mutants.push(Mutant {
                line: first.line,
                span: first.start..token.end(),
                replacement: ";".into(),
            });
        }
        start = index + 1;
    }
    mutants
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operators_constants_and_statements_change_but_includes_and_strings_do_not() {
        let source = "#include <a.h>\nvoid f(void) { for (;i < 2;) puts(\"1+1\"); g(); }";
        let changes: Vec<_> =
            of(source).into_iter().map(|m| (&source[m.span], m.replacement)).collect();
        let expected = [("<", "<="), ("<", ">"), ("2", "3"), ("2", "1"), ("g();", ";")];
        assert_eq!(changes, expected.map(|(old, new)| (old, new.to_owned())));
    }
}
