//! Makes the source's names fit for folders and files.

use std::collections::HashSet;
use unicode_normalization::UnicodeNormalization;

/// Leaves room for a number and an ending within any file system's limit.
const MOST_BYTES: usize = 100;

/// Letters, digits, `-`, `_` and `.` alone; the fallback if nothing is left.
pub fn plain(name: &str, fallback: &str) -> String {
    let mut plain = String::new();
    for letter in name.nfc() {
        if plain.len() >= MOST_BYTES {
            break;
        } else if letter.is_alphanumeric() || "_.".contains(letter) {
            plain.push(letter);
        } else if !plain.ends_with('-') {
            plain.push('-');
        }
    }
    match plain.trim_matches(|letter: char| !letter.is_alphanumeric()) {
        "" => fallback.into(),
        trimmed => trimmed.into(),
    }
}

/// Keeps names apart, even on a disk that ignores letter case.
#[derive(Default)]
pub struct Taken(HashSet<String>);

impl Taken {
    /// The name, with a number after it if it is taken already.
    pub fn claim(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        let mut number = 1;
        while !self.0.insert(candidate.to_lowercase()) {
            number += 1;
            candidate = format!("{name}-{number}");
        }
        candidate
    }
}

/// The last step of a path.
pub fn base(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// All but the last step of a path.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// What follows the last dot of a file's name.
pub fn ending(path: &str) -> &str {
    base(path).rsplit_once('.').map_or("", |(_, ending)| ending)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::settings::is_plain_name;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::util::seeded(2000))]

        #[test]
        fn any_name_becomes_a_plain_one(name: String, times in 1..20usize) {
            prop_assert!(is_plain_name(&plain(&name.repeat(times), "case")));
        }
    }

    #[test]
    fn names_that_differ_only_in_letter_case_are_kept_apart() {
        let mut taken = Taken::default();
        assert_eq!(["a", "A", "a-2"].map(|name| taken.claim(name)), ["a", "A-2", "a-2-2"]);
    }
}
