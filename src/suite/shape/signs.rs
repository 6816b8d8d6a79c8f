//! What may stand beside a sign such as `+` or `->`. A list of mixed values would put it anywhere.

use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    LineEnd,
    Sign,
    Other,
}

/// The pairs of neighbours that the examples have, of which one or both are signs.
pub struct Signs(BTreeSet<[Token; 2]>);

impl Signs {
    pub fn learn(examples: &[&str]) -> Signs {
        Signs(examples.iter().flat_map(|text| pairs(text)).collect())
    }

    pub fn admit(&self, text: &str) -> bool {
        pairs(text).is_subset(&self.0)
    }
}

fn pairs(text: &str) -> BTreeSet<[Token; 2]> {
    let mut tokens = vec![Token::LineEnd];
    for line in text.lines() {
        tokens.extend(line.split_whitespace().map(|word| {
            let is_sign = word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_punctuation());
            if is_sign { Token::Sign } else { Token::Other }
        }));
        tokens.push(Token::LineEnd);
    }
    tokens
        .windows(2)
        .map(|pair| [pair[0], pair[1]])
        .filter(|pair| pair.contains(&Token::Sign))
        .collect()
}
