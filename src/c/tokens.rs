//! Splits C into tokens, without comments or spacing. Any text splits; nothing is checked.

use super::syntax;
use std::collections::HashMap;
use tree_sitter::Node;

#[rustfmt::skip]
const KEYWORDS: [&str; 28] = [
    "break", "case", "char", "const", "continue", "default", "do", "double", "else", "enum", "float",
    "for", "goto", "if", "int", "long", "return", "short", "signed", "sizeof", "static", "struct",
    "switch", "typedef", "union", "unsigned", "void", "while",
];

/// Programs this short are alike by necessity.
const FEWEST_TOKENS_TO_COMPARE: usize = 40;

/// A word, number, literal or mark.
#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Counted from 1.
    pub line: usize,
}

impl Token<'_> {
    /// Where the text after it starts.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is a word other than a keyword.
    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && !KEYWORDS.contains(&self.text)
    }
}

/// The tokens of a text, those in the bodies of macros included.
pub fn split(source: &str) -> Vec<Token<'_>> {
    with_comments(source).0
}

/// Its tokens, and its comments.
pub fn with_comments(source: &str) -> (Vec<Token<'_>>, Vec<Token<'_>>) {
    let (mut tokens, mut comments) = (Vec::new(), Vec::new());
    for leaf in leaves(source) {
        if leaf.is_comment {
            comments.push(leaf.token);
            continue;
        }
        if !leaf.is_macro_body {
            tokens.push(leaf.token);
            continue;
        }
        let body = leaf.token;
        let inner = leaves(body.text).into_iter().filter(|own| !own.is_comment);
        tokens.extend(inner.map(|Leaf { token, .. }| Token {
            text: token.text,
            start: body.start + token.start,
            line: body.line + token.line - 1,
        }));
    }
    (tokens, comments)
}

struct Leaf<'a> {
    token: Token<'a>,
    is_comment: bool,
    /// The grammar leaves these as plain text.
    is_macro_body: bool,
}

fn leaves(source: &str) -> Vec<Leaf<'_>> {
    let Some(tree) = syntax::parse(source) else { return Vec::new() };
    let mut leaves = Vec::new();
    syntax::walk(&tree, |node| {
        let is_whole = matches!(node.kind(), "string_literal" | "char_literal");
        if !is_whole && node.child_count() > 0 {
            return true;
        }
        let [is_comment, is_macro_body] =
            ["comment", "preproc_arg"].map(|kind| node.kind() == kind);
        leaves.extend(tokens_in(node, source).map(|token| Leaf {
            token,
            is_comment,
            is_macro_body,
        }));
        false
    });
    leaves
}

/// One token as a rule. The grammar joins a sign to its number, which C does not.
fn tokens_in<'a>(leaf: Node, source: &'a str) -> impl Iterator<Item = Token<'a>> {
    let text = syntax::text(leaf, source);
    let is_signed = leaf.kind() == "number_literal" && text.starts_with(['-', '+']);
    let (sign, rest) = text.split_at(usize::from(is_signed));
    let start = leaf.start_byte();
    let line = leaf.start_position().row + 1;
    let tokens =
        [Token { text: sign, start, line }, Token { text: rest, start: start + sign.len(), line }];
    tokens.into_iter().filter(|token| !token.text.trim_ascii().is_empty())
}

/// A hash that is the same for programs that differ only in comments, spacing and names.
pub fn shape(source: &str) -> Option<String> {
    let mut numbers = HashMap::new();
    let mut shape = Vec::new();
    for token in split(source) {
        if token.is_name() {
            let next = numbers.len();
            shape.push(format!("${}", numbers.entry(token.text).or_insert(next)));
        } else {
            shape.push(token.text.to_owned());
        }
    }
    (shape.len() >= FEWEST_TOKENS_TO_COMPARE)
        .then(|| crate::util::hash::digest(&shape).to_hex()[..16].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        split(source).iter().map(|token| token.text).collect()
    }

    fn shape_of_ten(statement: &str) -> String {
        shape(&statement.repeat(10)).unwrap()
    }

    #[test]
    fn comments_go_and_literals_stay_whole() {
        let source = "a<=1.5; /* x\n*/ f(\"//\\\"\", '\\''); // y";
        let expected = ["a", "<=", "1.5", ";", "f", "(", "\"//\\\"\"", ",", "'\\''", ")", ";"];
        assert_eq!(texts(source), expected);
        assert_eq!(split(source)[4].line, 2);
    }

    #[test]
    fn the_body_of_a_macro_is_split_too() {
        let source = "\n#define LAST (N + -1) // why\n";
        assert_eq!(texts(source), ["#define", "LAST", "(", "N", "+", "-", "1", ")"]);
        assert!(split(source).iter().all(|token| token.line == 2));
    }

    #[test]
    fn a_shape_ignores_names_but_not_their_use_or_the_numbers() {
        assert_eq!(shape_of_ten("a = b + 1;"), shape_of_ten("sum=x+1; // add\n"));
        assert_ne!(shape_of_ten("a = b + 1;"), shape_of_ten("a = a + 1;"));
        assert_ne!(shape_of_ten("a = b + 1;"), shape_of_ten("a = b + 2;"));
    }

    proptest::proptest! {
        #![proptest_config(crate::util::seeded(2000))]

        #[test]
        fn every_token_of_any_text_is_where_it_says(text in "([a1 \n\"'\\\\é]|/\\*|\\*/|//|#define a |.){0,30}") {
            let source = format!("int first;\n{text}");
            let tokens = split(&source);
            assert_eq!(tokens[1].text, "first");
            for token in tokens {
                assert_eq!(&source[token.start..token.end()], token.text);
                assert_eq!(source[..token.start].matches('\n').count() + 1, token.line);
            }
        }
    }
}
