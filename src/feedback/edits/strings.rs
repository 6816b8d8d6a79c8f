//! Edits of strings and letters, by the words in the tests.

use super::calls::Call;
use super::{EditKind, Editor};
use std::collections::{BTreeMap, BTreeSet};
use tree_sitter::Node;

/// Of each input and each answer.
const MOST_BYTES: usize = 2000;
const MOST_PHRASE_BYTES: usize = 40;
/// How many phrases that are nothing like a string are tried in its place.
const MOST_STRANGERS: usize = 4;

/// The words, and the lines of words, that the tests have. None has a digit in it.
#[derive(Default)]
pub struct Vocabulary {
    /// With the number of answers that each is in.
    phrases: BTreeMap<String, usize>,
}

impl Vocabulary {
    /// Takes note of one test.
    pub fn learn(&mut self, input: &[u8], answer: &[u8]) {
        let given = phrases(input);
        for phrase in phrases(answer) {
            *self.phrases.entry(phrase.clone()).or_default() +=
                usize::from(!given.contains(&phrase));
        }
        for phrase in given {
            self.phrases.entry(phrase).or_default();
        }
    }
}

fn phrases(bytes: &[u8]) -> BTreeSet<String> {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(MOST_BYTES)]);
    let all = text.lines().chain(text.split(|c: char| !c.is_alphabetic())).map(str::trim);
    let plain =
        all.filter(|phrase| phrase.chars().all(|c| c.is_alphabetic() || " !.,:-".contains(c)));
    plain
        .filter(|phrase| (1..=MOST_PHRASE_BYTES).contains(&phrase.len()))
        .map(String::from)
        .collect()
}

pub fn offer(editor: &mut Editor, node: Node, vocabulary: &Vocabulary) {
    let is_letter = node.kind() == "char_literal";
    let is_included = node.parent().is_none_or(|outer| outer.kind() == "preproc_include");
    if !is_letter && node.kind() != "string_literal" || is_included {
        return;
    }
    let literal = editor.text(node);
    let old = literal[1..literal.len() - 1].trim_end_matches(r"\n").trim();
    if !old.contains(char::is_alphabetic) || old.contains(['%', '\\']) {
        return;
    }
    let others = editor
        .nodes
        .iter()
        .filter(|own| !is_letter && own.kind() == "string_literal")
        .map(|&own| editor.text(own));
    let others = others.filter(|own| {
        vocabulary.phrases.contains_key(own.trim_matches('"').trim_end_matches(r"\n"))
    });
    for other in BTreeSet::from_iter(others).into_iter().take(MOST_STRANGERS) {
        editor.replace(EditKind::FarConstant, node, other);
    }
    let mut strangers = 0;
    for (phrase, &answers) in &vocabulary.phrases {
        let new = literal.replacen(old, phrase, 1);
        if is_letter && phrase.len() > 1 {
            continue;
        }
        let distance =
            strsim::osa_distance(&old.to_lowercase().replace('0', "o"), &phrase.to_lowercase());
        if distance <= (old.len() + 1) / 4 {
            editor.replace(EditKind::Spelling, node, new);
        } else if answers > 1
            && strangers < MOST_STRANGERS
            && !editor.source.contains(&new)
            && !is_printed(editor, node)
        {
            strangers += 1;
            editor.replace(EditKind::Value, node, new);
        }
    }
}

/// What a statement prints by itself is worked out from the output, and needs no guess.
fn is_printed(editor: &Editor, literal: Node) -> bool {
    let call = literal.parent().and_then(|list| Call::new(list.parent()?, editor.source));
    call.is_some_and(|call| {
        matches!(call.name, "printf" | "puts" | "putchar") && call.arguments[0] == literal
    })
}
