//! What the path of a file says: input or answer, of which test, public or hidden.

use crate::author::import::names;

const INPUT_WORDS: [&str; 6] = ["in", "ins", "inp", "input", "inputs", "stdin"];
const OUTPUT_WORDS: [&str; 5] = ["out", "outs", "output", "outputs", "stdout"];
const EXPECTED_WORDS: [&str; 6] = ["ans", "answer", "answers", "exp", "expect", "expected"];
const HIDDEN_WORDS: [&str; 3] = ["hidden", "secret", "private"];
const PUBLIC_WORDS: [&str; 6] = ["public", "visible", "sample", "samples", "example", "examples"];
const FILLER_WORDS: [&str; 8] =
    ["test", "tests", "case", "cases", "testcases", "data", "testdata", "files"];
const TEXT_ENDINGS: [&str; 3] = ["", "txt", "dat"];

/// Of two answers to one input, the earlier kind wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileRole {
    Input,
    /// Its name says that it is what is expected.
    Expected,
    /// It may also be what some run printed.
    Output,
}

/// A file that is part of a test.
#[derive(Debug)]
pub struct Spelling {
    pub path: String,
    pub role: FileRole,
    /// Without those that only sort files, such as `tests`, `in` and `hidden`.
    pub folders: Vec<String>,
    /// How many of those come before one such as `public` or `hidden`, if there is one.
    pub side_depth: Option<usize>,
    /// The name of that folder.
    pub side: String,
    /// Without its ending.
    pub stem: String,
}

/// Absent for a file that is neither an input nor an answer.
pub fn read(path: &str) -> Option<Spelling> {
    let mut folders = Vec::new();
    let mut side_depth = None;
    let mut side = String::new();
    let mut folder_role = None;
    for folder in names::parent(path).split('/').filter(|folder| !folder.is_empty()) {
        if !only_sorts(folder) {
            folders.push(folder.to_owned());
            continue;
        }
        folder_role = role_in(folder).or(folder_role);
        for word in words(folder).into_iter().filter(|word| is_side(word)) {
            side_depth.get_or_insert(folders.len());
            side += &format!("{word} ");
        }
    }
    let (role, stem) = role_and_stem(names::base(path), folder_role)?;
    Some(Spelling { path: path.into(), role, folders, side_depth, side, stem: stem.into() })
}

/// An ending counts for more than the folder, and the folder for more than a word in the name.
fn role_and_stem(name: &str, folder_role: Option<FileRole>) -> Option<(FileRole, &str)> {
    let (stem, ending) = split_ending(name);
    let is_text = TEXT_ENDINGS.contains(&ending.to_ascii_lowercase().as_str());
    let (inner_stem, inner_ending) = if is_text { split_ending(stem) } else { (stem, ending) };
    if words(inner_ending).iter().all(|word| role_of_word(word).is_some())
        && let Some(role) = role_in(inner_ending)
    {
        return Some((role, inner_stem));
    }
    if ["readme", "makefile"].contains(&stem.to_lowercase().as_str()) {
        return None;
    }
    Some((folder_role.or(role_in(stem).filter(|_| is_text))?, stem))
}

/// A number after a dot is part of the stem.
fn split_ending(name: &str) -> (&str, &str) {
    let split = name.rsplit_once('.');
    split.filter(|(_, ending)| !ending.contains(|c: char| c.is_ascii_digit())).unwrap_or((name, ""))
}

impl Spelling {
    /// The stem without words such as `input`, which is all that two files of a test may share.
    pub fn bare_stem(&self) -> String {
        let kept = runs(&self.stem).filter(|run| role_of_word(&run.to_lowercase()).is_none());
        let mut bare = String::new();
        for run in kept.filter(|run| run.starts_with(char::is_alphanumeric)) {
            bare += if bare.is_empty() { "" } else { "-" };
            bare += run;
        }
        bare
    }

    /// Whether a word in the stem says what the file is.
    pub fn has_role_in_stem(&self) -> bool {
        role_in(&self.stem).is_some()
    }
}

/// Which test a path would belong to, whatever these words and those such as `input` say of its part.
pub fn test_key(path: &str, parts: &[&str]) -> String {
    let runs =
        runs(path).filter(|run| run.starts_with(char::is_alphanumeric)).map(str::to_lowercase);
    let is_part = |run: &str| {
        role_of_word(run).is_some() || TEXT_ENDINGS.contains(&run) || parts.contains(&run)
    };
    Vec::from_iter(runs.filter(|run| !is_part(run))).join("-")
}

/// Whether a name holds a word such as `hidden`.
pub fn says_hidden(name: &str) -> bool {
    words(name).iter().any(|word| HIDDEN_WORDS.contains(&word.as_str()))
}

/// Whether a folder's name says only what kind of files it holds.
pub fn only_sorts(folder: &str) -> bool {
    let words = words(folder);
    !words.is_empty()
        && words.iter().all(|word: &String| {
            role_of_word(word).is_some() || is_side(word) || FILLER_WORDS.contains(&word.as_str())
        })
        && !folder.contains(char::is_numeric)
}

fn is_side(word: &str) -> bool {
    HIDDEN_WORDS.contains(&word) || PUBLIC_WORDS.contains(&word)
}

/// `input1.expected` and `expected_output` are answers.
fn role_in(name: &str) -> Option<FileRole> {
    let roles: Vec<FileRole> = words(name).iter().filter_map(|word| role_of_word(word)).collect();
    [FileRole::Expected, FileRole::Output, FileRole::Input]
        .into_iter()
        .find(|role| roles.contains(role))
}

fn role_of_word(word: &str) -> Option<FileRole> {
    if INPUT_WORDS.contains(&word) {
        Some(FileRole::Input)
    } else if EXPECTED_WORDS.contains(&word) {
        Some(FileRole::Expected)
    } else {
        OUTPUT_WORDS.contains(&word).then_some(FileRole::Output)
    }
}

/// The runs of letters, in lower case.
pub fn words(name: &str) -> Vec<String> {
    runs(name).filter(|run| run.starts_with(char::is_alphabetic)).map(str::to_lowercase).collect()
}

/// Splits into letters, digits and the rest, and before the capital in `expectedOutput`.
fn runs(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        let mut neighbours = rest.chars().zip(rest.char_indices().skip(1));
        let end = neighbours.find(|&(before, (_, after))| is_boundary(before, after));
        let (run, later) = rest.split_at(end.map_or(rest.len(), |(_, (at, _))| at));
        rest = later;
        (!run.is_empty()).then_some(run)
    })
}

fn is_boundary(before: char, after: char) -> bool {
    before.is_alphabetic() != after.is_alphabetic()
        || before.is_numeric() != after.is_numeric()
        || before.is_lowercase() && after.is_uppercase()
}
