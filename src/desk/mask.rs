//! Hides a student's names and ids, so that a marker is not swayed by whose work it is.

use crate::results::Student;
use regex_lite::Regex;

const STAND_IN: &str = "•••";
const SHORTEST_WORD: usize = 2;
/// A word this long is hidden even inside another, as in a file's name.
const LONG_WORD: usize = 5;

/// The default hides nothing.
#[derive(Default)]
pub struct Mask(Option<Regex>);

impl Mask {
    pub fn new<'a>(students: impl Iterator<Item = &'a Student>) -> Mask {
        let mut words = Vec::new();
        for student in students {
            words.extend(student.ids().cloned());
            words.extend(student.team.as_ref().map(|team| team.name.clone()));
            let parts =
                student.name.iter().flat_map(|name| name.split(|c: char| !c.is_alphabetic()));
            // The pattern knows the cases of ASCII letters only.
            words.extend(
                parts.flat_map(|part| [part.into(), part.to_lowercase(), part.to_uppercase()]),
            );
        }
        words.retain(|word| word.chars().count() >= SHORTEST_WORD);
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        let words: Vec<String> = words.iter().map(|word| regex_lite::escape(word)).collect();
        let pattern = Regex::new(&format!("(?i){}", words.join("|")))
            .inspect_err(|error| tracing::debug!("names are not hidden in texts: {error}"));
        Mask(pattern.ok().filter(|_| !words.is_empty()))
    }

    pub fn apply(&self, text: &str) -> String {
        let Some(pattern) = &self.0 else { return text.into() };
        let mut masked = String::new();
        let mut done = 0;
        for found in pattern.find_iter(text) {
            let is_inside_word = text[..found.start()].ends_with(char::is_alphanumeric)
                || text[found.end()..].starts_with(char::is_alphanumeric);
            if !is_inside_word || found.len() >= LONG_WORD {
                masked += &text[done..found.start()];
                masked += STAND_IN;
                done = found.end();
            }
        }
        masked + &text[done..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_ids_go_and_other_words_stay() {
        let student =
            Student { id: "s07".into(), name: Some("Fourth, Él".into()), ..Student::default() };
        let mask = Mask::new([&student].into_iter());
        assert_eq!(
            mask.apply("ÉL FOURTH: s07_a.c, elfourth.c, s077"),
            "••• •••: •••_a.c, el•••.c, s077"
        );
    }
}
