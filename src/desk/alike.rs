//! Who has the same mistake or the same program, so that they can be marked one after another.

use crate::c::tokens;
use crate::results::{Comment, Diagnosis, Outcome, Verdict};
use crate::score::rubric::MarkedWork;
use crate::util::hash;
use serde::Deserialize;
use std::collections::HashMap;

/// These say how a fault was found and not what it is, so the same cases must fail too.
const VAGUE: [&str; 3] = ["small-edit", "first-wrong-output", "likely-line"];

/// Whom a comment is for.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Audience {
    #[default]
    Student,
    SameProgram,
    SameMistake,
}

impl Audience {
    /// Equal for all who are in one such audience. `None` for work that is in none.
    pub fn key(self, work: &MarkedWork) -> Option<String> {
        work.files.as_ref()?;
        let parts: Vec<String> = match self {
            Audience::Student => vec![work.student.id.clone()],
            Audience::SameProgram => work.outcomes.iter().map(|result| program(result)).collect(),
            Audience::SameMistake => work.outcomes.iter().map(|result| mistake(result)).collect(),
        };
        parts.iter().any(|part| !part.is_empty()).then(|| parts.join("\n"))
    }

    /// Those of the class who are in it with this work.
    pub fn members<'a, 'r>(
        self,
        work: &MarkedWork,
        class: &'a [MarkedWork<'r>],
    ) -> Vec<&'a MarkedWork<'r>> {
        let Some(key) = self.key(work) else { return Vec::new() };
        class.iter().filter(|other| self.key(other).as_ref() == Some(&key)).collect()
    }
}

/// Apart from comments, spacing and names.
fn program(result: &Outcome) -> String {
    let Some(source) = &result.source else { return String::new() };
    let others = source.more_files.iter().map(|file| file.hash.as_str());
    source.shape.clone().unwrap_or_else(|| source.hash.clone()) + &others.collect::<String>()
}

/// Empty if there is none.
fn mistake(result: &Outcome) -> String {
    let failed = result.cases.iter().filter(|case| case.verdict != Verdict::Pass);
    let failed: Vec<&str> = failed.map(|case| &*case.name).collect();
    match result.diagnoses.first() {
        Some(said) if said.mistake == Diagnosis::COMPILE_ERROR => said.text.clone(),
        Some(said) if !VAGUE.contains(&said.mistake.as_str()) => said.mistake.clone(),
        _ if failed.is_empty() => String::new(),
        said => format!("{} {}", said.map_or("", Diagnosis::group), hash::digest(&failed)),
    }
}

/// Puts the commonest mistake first, and within each the same programs together.
pub fn sort(class: &mut [MarkedWork]) {
    let mut counts = HashMap::<String, usize>::new();
    for key in class.iter().filter_map(|work| Audience::SameMistake.key(work)) {
        *counts.entry(key).or_default() += 1;
    }
    class.sort_by_cached_key(|work| {
        let mistake = Audience::SameMistake.key(work);
        let count = mistake.as_ref().map_or(0, |key| counts[key]);
        (work.files.is_none(), std::cmp::Reverse(count), mistake, Audience::SameProgram.key(work))
    });
}

/// The place in another program for a comment on one: the suspected line for the suspected line,
/// or else a line that reads the same. Failing both, it is on the program as a whole.
pub fn moved(comment: &Comment, from: &Outcome, to: &Outcome) -> Comment {
    let on_whole = Comment { file: None, line: None, text: comment.text.clone() };
    let (Some(file), Some(line)) = (&comment.file, comment.line) else { return on_whole };
    let wanted = lines(from, file).get(line.wrapping_sub(1)).copied();
    let theirs = lines(to, file);
    if wanted.is_some() && theirs.get(line - 1).copied() == wanted {
        return comment.clone();
    }
    if let Some(line) = by_tokens(from, to, file, line) {
        return Comment { line: Some(line), ..comment.clone() };
    }
    if suspected(from, &comment.text).as_ref() == Some(comment) {
        return suspected(to, &comment.text).unwrap_or(on_whole);
    }
    let same: Vec<usize> = (0..theirs.len()).filter(|&at| Some(theirs[at]) == wanted).collect();
    match same[..] {
        [only] => Comment { line: Some(only + 1), ..comment.clone() },
        _ => on_whole,
    }
}

/// Programs that are the same but for names, comments and spacing have their tokens in one order.
fn by_tokens(from: &Outcome, to: &Outcome, file: &str, line: usize) -> Option<usize> {
    (program(from) == program(to)).then_some(())?;
    let place = tokens::split(text(from, file)).iter().position(|token| token.line >= line)?;
    Some(tokens::split(text(to, file)).get(place)?.line)
}

fn text<'a>(result: &'a Outcome, file: &str) -> &'a str {
    result
        .source_texts()
        .into_iter()
        .find(|source| source.name == file)
        .map_or("", |source| source.text)
}

fn lines<'a>(result: &'a Outcome, file: &str) -> Vec<&'a str> {
    text(result, file).lines().map(str::trim).collect()
}

fn suspected(result: &Outcome, text: &str) -> Option<Comment> {
    let said = result.diagnoses.iter().find(|said| said.line.is_some())?;
    let file = said.file.clone().unwrap_or(result.source.as_ref()?.name.clone());
    Some(Comment { file: Some(file), line: said.line, text: text.into() })
}
