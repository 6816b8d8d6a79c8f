//! Splits C into tokens, without comments or spacing. Any text splits; nothing is checked.

use regex_lite::Regex;
use std::collections::HashMap;
use std::sync::LazyLock;

const KEYWORDS: &str = "break case char const continue default do double else enum float for goto \
    if int long return short signed sizeof static struct switch typedef union unsigned void while";

/// Programs this short are alike by necessity.
const FEWEST_TOKENS_TO_COMPARE: usize = 40;

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Counted from 1.
    pub line: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && !KEYWORDS.split(' ').any(|keyword| keyword == self.text)
    }
}

pub fn of(source: &str) -> Vec<Token<'_>> {
    static TOKEN: LazyLock<Regex> = crate::util::pattern!(concat!(
        r#"//[^\n]*|/\*(?s:.*?)(?:\*/|\z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\w+"#,
        r"|\+\+|--|->|&&|\|\||<<=?|>>=?|[-+*/%&|^<>=!]=|\S",
    ));
    let (mut line, mut counted_to) = (1, 0);
    let found = TOKEN.find_iter(source).map(|found| {
        line += source[counted_to..found.start()].matches('\n').count();
        counted_to = found.start();
        Token { text: found.as_str(), start: found.start(), line }
    });
    found.filter(|token| !token.text.starts_with("//") && !token.text.starts_with("/*")).collect()
}

/// A hash that is the same for programs that differ only in comments, spacing and names.
pub fn shape(source: &str) -> Option<String> {
    let mut numbers = HashMap::new();
    let anonymous = |token: Token| match token.is_name() {
        true => {
            let next = numbers.len();
            format!("${}", numbers.entry(token.text.to_owned()).or_insert(next))
        }
        false => token.text.to_owned(),
    };
    let shape: Vec<String> = of(source).into_iter().map(anonymous).collect();
    (shape.len() >= FEWEST_TOKENS_TO_COMPARE)
        .then(|| crate::util::hash::of(&shape).to_hex()[..16].into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_and_literals_stay_whole() {
        let tokens = of("a<=1; /* x\n*/ f(\"//\\\"\", '\\''); // y");
        let texts: Vec<_> = tokens.iter().map(|token| token.text).collect();
        assert_eq!(texts, ["a", "<=", "1", ";", "f", "(", "\"//\\\"\"", ",", "'\\''", ")", ";"]);
        assert_eq!(tokens[4].line, 2);
    }

    #[test]
    fn a_shape_ignores_names_but_not_their_use_or_the_numbers() {
        let of_ten = |statement: &str| shape(&statement.repeat(10)).unwrap();
        assert_eq!(of_ten("a = b + 1;"), of_ten("sum=x+1; // add\n"));
        assert_ne!(of_ten("a = b + 1;"), of_ten("a = a + 1;"));
        assert_ne!(of_ten("a = b + 1;"), of_ten("a = b + 2;"));
    }

    proptest::proptest! {
        #![proptest_config(crate::util::seeded())]

        #[test]
        fn every_token_of_any_text_is_where_it_says(text in "([a1 \n\"'\\\\é]|/\\*|\\*/|//|.){0,30}") {
            of(&text).iter().for_each(|token| assert_eq!(&text[token.start..token.end()], token.text));
        }
    }
}
