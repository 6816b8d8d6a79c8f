//! Inputs and expected outputs in files whose names go together.

mod spelling;

use super::folder::Folder;
use super::names;
use super::plan::{self, ImportedCase, ImportedTask, Omissions};
use crate::suite::Input;
use crate::util::text;
use anyhow::Result;
use spelling::{FileRole, Spelling};
use std::collections::BTreeMap;

const NO_PART: &str = "neither an input nor an answer, by its name; a case's arguments go in \
                       <case>.toml, and its files in <case>.given/";

/// The files of one test.
#[derive(Debug)]
pub struct Pair {
    pub input: String,
    answer: Option<String>,
    name: String,
    /// Those that name an exercise or a group.
    pub folders: Vec<String>,
    /// How many of those come before one such as `public` or `hidden`, if there is one.
    pub side_depth: Option<usize>,
    is_hidden: bool,
}

impl Pair {
    /// The folder that it would belong to in a lab. One inside `hidden` is a group instead.
    pub fn exercise(&self) -> Option<&str> {
        self.folders.first().filter(|_| self.side_depth != Some(0)).map(String::as_str)
    }

    fn new(input: Spelling, answer: Option<Spelling>) -> Pair {
        let is_shared = answer.as_ref().is_some_and(|answer| answer.stem == input.stem);
        let is_whole = is_shared || !input.has_role_in_stem();
        Pair {
            name: if is_whole { input.stem.clone() } else { input.bare_stem() },
            is_hidden: spelling::says_hidden(&input.side),
            input: input.path,
            answer: answer.map(|answer| answer.path),
            folders: input.folders,
            side_depth: input.side_depth,
        }
    }
}

/// Pairs the files, and lists every other. `own_name` is the folder's.
pub fn find(
    folder: &mut Folder,
    own_name: &str,
    has_reference: bool,
    omissions: &mut Omissions,
) -> Result<Vec<Pair>> {
    let mut pairs = pair_up(folder.names(), has_reference, omissions);
    folder.check_sizes(pairs.iter().flat_map(|pair| pair.answer.iter().chain([&pair.input])))?;
    if spelling::only_sorts(own_name) && spelling::says_hidden(own_name) {
        pairs.iter_mut().for_each(|pair| pair.is_hidden = true);
    }
    Ok(pairs)
}

fn pair_up(paths: Vec<String>, has_reference: bool, omissions: &mut Omissions) -> Vec<Pair> {
    let mut files = Vec::new();
    for path in paths {
        match spelling::read(&path) {
            Some(file) => files.push(file),
            None if names::base(&path).eq_ignore_ascii_case("makefile") => {
                omissions.add(path, "never run; any compiler flags go under [compile]");
            }
            None => omissions.add(path, NO_PART),
        }
    }
    let mut pairs = Vec::new();
    // The strict way goes first, so that `opt-in.in` and `opt-out.in` stay two tests.
    let keys: [fn(&Spelling) -> String; 3] = [strict_key, caseless_key, loose_key];
    for key in keys {
        let mut buckets = BTreeMap::<String, Vec<Spelling>>::new();
        for file in std::mem::take(&mut files) {
            buckets.entry(key(&file)).or_default().push(file);
        }
        for mut bucket in buckets.into_values() {
            pairs.extend(take_pair(&mut bucket, omissions));
            files.extend(bucket);
        }
    }
    for file in files {
        match file.role {
            FileRole::Input if has_reference => pairs.push(Pair::new(file, None)),
            FileRole::Input => {
                omissions.add(file.path, "an input with no one answer; --reference would keep it");
            }
            _ => omissions.add(file.path, "an answer with no one input"),
        }
    }
    name_after_folders(&mut pairs);
    pairs.sort_by(|a, b| a.input.cmp(&b.input));
    pairs
}

fn strict_key(file: &Spelling) -> String {
    format!("{}/{}/{}", file.side, file.folders.join("/"), file.stem)
}

fn caseless_key(file: &Spelling) -> String {
    strict_key(file).to_lowercase()
}

fn loose_key(file: &Spelling) -> String {
    format!("{}/{}/{}", file.side, file.folders.join("/"), file.bare_stem()).to_lowercase()
}

/// Empties a bucket that holds one input and one best answer.
fn take_pair(bucket: &mut Vec<Spelling>, omissions: &mut Omissions) -> Option<Pair> {
    bucket.sort_by_key(|file| file.role);
    let [input, answer, rest @ ..] = &bucket[..] else { return None };
    let is_tied = rest.first().is_some_and(|other| other.role == answer.role);
    if input.role != FileRole::Input || answer.role == FileRole::Input || is_tied {
        return None;
    }
    for other in rest {
        omissions.add(&other.path, "a second answer, beside one whose name says it is expected");
    }
    let mut files = bucket.drain(..);
    Some(Pair::new(files.next()?, files.next()))
}

/// A folder with just `input.txt` and `output.txt` is one test, and gives it its name.
fn name_after_folders(pairs: &mut [Pair]) {
    let mut counts = BTreeMap::<String, usize>::new();
    for pair in pairs.iter() {
        *counts.entry(names::parent(&pair.input).into()).or_default() += 1;
    }
    for pair in pairs {
        if pair.name.is_empty() && counts[names::parent(&pair.input)] == 1 {
            pair.name = pair.folders.pop().unwrap_or_default();
            pair.is_hidden |= spelling::says_hidden(&pair.name);
        }
    }
}

/// The folders that are left in the pairs become groups.
pub fn task(folder: &mut Folder, name: &str, pairs: Vec<Pair>) -> Result<ImportedTask> {
    let mut task = ImportedTask { name: name.into(), kind: "paired files", ..Default::default() };
    for pair in pairs {
        let input = Input { stdin: folder.take(&pair.input)?, ..Input::default() };
        let answer = pair.answer.map(|path| folder.take(&path)).transpose()?;
        let group = task.group(&pair.folders.join("/"))?;
        task.cases.push(ImportedCase {
            name: pair.name,
            group,
            is_hidden: pair.is_hidden
                || pair.folders.iter().any(|name| spelling::says_hidden(name)),
            test: plan::test(input, answer, None),
        });
    }
    task.weigh_cases_equally();
    task.notes = notes(&task.cases);
    Ok(task)
}

/// What is kept as it is, though it may not be meant.
fn notes(cases: &[ImportedCase]) -> Vec<String> {
    let mut notes = Vec::new();
    let from_windows = cases.iter().filter(|case| is_from_windows(case)).map(|case| &case.name);
    let from_windows = text::listed(from_windows, 5);
    if !from_windows.is_empty() {
        notes.push(format!(
            "These keep their Windows line ends or byte order mark, which a right program may not \
             read or print: {from_windows}. To have a case read as text, rename its .in to .txt."
        ));
    }
    let exposed = cases.iter().filter(|case| !case.is_hidden && spelling::says_hidden(&case.name));
    let exposed = text::listed(exposed.map(|case| &case.name), 5);
    if !exposed.is_empty() {
        notes.push(format!("These are public, as only a folder's name hides a case: {exposed}."));
    }
    notes
}

fn is_from_windows(case: &ImportedCase) -> bool {
    case.test.stated.stdout.iter().chain([&case.test.input.stdin]).any(|bytes| {
        encoding_rs::Encoding::for_bom(bytes).is_some()
            || bytes.windows(2).any(|two| two == b"\r\n")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pair as `folders/name: input answer`.
    fn paired(paths: &str) -> Vec<String> {
        let paths = paths.split(' ').map(String::from).collect();
        let mut shown = Vec::new();
        for pair in pair_up(paths, false, &mut Omissions::default()) {
            let name = [&pair.folders[..], &[pair.name]].concat().join("/");
            shown.push(format!("{name}: {} {}", pair.input, pair.answer.unwrap()));
        }
        shown
    }

    #[test]
    fn every_usual_spelling_pairs() {
        for (name, paths) in [
            ("a", "a.in a.out"),
            ("A", "A.IN a.Ans"),
            ("7-1", "in.7.1.txt out.7.1.txt"),
            ("1", "input.1.txt output.1.txt"),
            ("1", "Input1.TXT expectedOutput1.txt"),
            ("1", "input1.in output1.out"),
            ("1", "in1 out1"),
            ("a", "a.stdin a.expected_stdout"),
            ("a", "a.in.txt a.out.txt"),
            ("t-1", "t1_in.txt t1_out.txt"),
            ("a", "in/a.txt out/a.txt"),
            ("t.1", "tests/input/t.1 tests/expected/t.1"),
            ("time-out", "Inputs/time-out.txt Expected_Output/time-out.txt"),
            ("edge/a", "in/edge/a.in out/edge/a.out"),
            ("test1", "test1/input.txt test1/output.txt"),
        ] {
            assert_eq!(paired(paths), [format!("{name}: {paths}")]);
        }
    }

    #[test]
    fn tests_with_like_names_are_not_mixed_up() {
        assert_eq!(
            paired("opt-in.in opt-out.out opt-out.in opt-in.out A.in a.out a.in A.out"),
            [
                "A: A.in A.out",
                "a: a.in a.out",
                "opt-in: opt-in.in opt-in.out",
                "opt-out: opt-out.in opt-out.out"
            ]
        );
        assert_eq!(paired("1.in 1.out 1.ans"), ["1: 1.in 1.ans"]);
        for paths in ["public/1.in hidden/1.out", "input.c output.c", "1.in 1.ans 1.expected"] {
            assert!(paired(paths).is_empty(), "{paths}");
        }
    }
}
