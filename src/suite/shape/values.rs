//! What one field can hold.

use super::numbers::Numbers;
use super::words::{Forms, Letters, form_of};
use std::collections::BTreeSet;

const MOST_CHOICES: usize = 12;
/// With so few characters, a word is a row of a grid or the like, in which any order will do.
const FEW_CHARACTERS: usize = 6;

/// The text of a program.
#[derive(Clone, Copy)]
pub struct Keywords<'a>(pub &'a str);

impl Keywords<'_> {
    pub fn has(self, word: &str) -> bool {
        let is_word = word.parse::<f64>().is_err();
        is_word && ['"', '\''].iter().any(|mark| self.0.contains(&format!("{mark}{word}{mark}")))
    }
}

#[derive(Clone)]
pub enum Values {
    Numbers(Numbers),
    Choice(Vec<String>),
    Letters(Letters),
    Forms(Forms),
}

impl Values {
    pub fn fit(words: &[&str], keywords: Keywords) -> Values {
        let distinct = BTreeSet::from_iter(words.iter().copied());
        if let Some(numbers) = Numbers::fit(words).filter(|_| !are_digit_strings(&distinct)) {
            return Values::Numbers(numbers);
        }
        let is_repeated = distinct.len() * 2 <= words.len();
        let are_keywords = || distinct.iter().any(|word| word.len() > 1 && keywords.has(word));
        if distinct.len() <= MOST_CHOICES && (is_repeated || are_keywords()) {
            return Values::Choice(distinct.into_iter().map(String::from).collect());
        }
        let letters = Letters::fit(words);
        let forms = BTreeSet::from_iter(distinct.iter().map(|word| form_of(word)));
        let is_plain = |own: &char| own.is_ascii_alphanumeric();
        let has_one_form = forms.len() == 1 && forms.iter().all(|form| form.len() > 1);
        let is_grid = letters.alphabet.len() <= FEW_CHARACTERS && !has_one_form;
        if is_grid || !letters.alphabet.iter().any(is_plain) {
            return Values::Letters(letters);
        }
        match letters.alphabet.iter().all(is_plain) && !has_one_form {
            true => Values::Letters(letters),
            false => Values::Forms(Forms::fit(words)),
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Values::Numbers(_))
    }

    pub fn admits(&self, word: &str) -> bool {
        match self {
            Values::Numbers(numbers) => numbers.admits(word),
            Values::Choice(words) => words.iter().any(|own| own == word),
            Values::Letters(letters) => letters.admits(word),
            Values::Forms(forms) => forms.admits(word),
        }
    }

    /// About how many it takes to say that the value is this one.
    pub fn bits(&self, word: &str) -> f64 {
        match self {
            Values::Numbers(numbers) => numbers.bits(word),
            Values::Choice(words) => (words.len() as f64).log2() + 1.0,
            Values::Letters(letters) => letters.bits(word) + 2.0,
            Values::Forms(forms) => (forms.forms.len() as f64).log2() + word.len() as f64 * 4.0,
        }
    }

    pub fn share_range(&mut self, other: &mut Values) {
        if let (Values::Numbers(one), Values::Numbers(other)) = (self, other) {
            one.share_range(other);
        }
    }
}

/// Such as binary numbers: long and varied, yet with few different digits.
fn are_digit_strings(words: &BTreeSet<&str>) -> bool {
    let digits = BTreeSet::from_iter(words.iter().flat_map(|word| word.chars()));
    let is_varied = |word: &&&str| word.len() > 2 && word.trim_end_matches('0').len() > 1;
    digits.len() <= 3
        && digits.iter().all(char::is_ascii_digit)
        && words.iter().filter(is_varied).count() >= 3
}
