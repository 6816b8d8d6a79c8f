//! Inputs and expected outputs in files whose names go together.

mod side_files;
mod spelling;

use super::folder::Folder;
use super::names;
use super::plan::{ImportedCase, ImportedTask, Omissions};
use crate::suite::Test;
use anyhow::Result;
use spelling::{FileRole, Spelling};
use std::collections::BTreeMap;

const SECOND_ANSWER: &str = "a second answer, beside one whose name says it is expected";
const NO_PART: &str = "neither an input nor an answer, by its name; a case's arguments go in \
                       <case>.toml, and its files in <case>.given/";

/// The files of one test.
pub struct Pair {
    pub input: String,
    answer: Option<String>,
    name: String,
    /// Those that name an exercise or a group.
    pub folders: Vec<String>,
    /// How many of those come before one such as `public` or `hidden`, if there is one.
    pub side_depth: Option<usize>,
    is_hidden: bool,
    /// Whether its folder holds no other test.
    has_own_folder: bool,
    /// What its side files say.
    rest: Test,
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
            is_hidden: spelling::says_hidden(&input.side) || spelling::says_hidden(&input.stem),
            has_own_folder: false,
            rest: Test::plain(""),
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
    let mut unpaired = Vec::new();
    let pairs = pair_up(folder.names(), has_reference, &mut unpaired);
    let mut pairs = side_files::take(folder, pairs, unpaired, omissions)?;
    folder.check_sizes(pairs.iter().flat_map(|pair| pair.answer.iter().chain([&pair.input])))?;
    if spelling::only_sorts(own_name) && spelling::says_hidden(own_name) {
        pairs.iter_mut().for_each(|pair| pair.is_hidden = true);
    }
    Ok(pairs)
}

/// A file that is in no pair, and why.
type Unpaired = (String, &'static str);

fn pair_up(paths: Vec<String>, has_reference: bool, unpaired: &mut Vec<Unpaired>) -> Vec<Pair> {
    let mut files = Vec::new();
    for path in paths {
        match spelling::read(&path).filter(|_| !side_files::is_in_case_folder(&path)) {
            Some(file) => files.push(file),
            None if names::base(&path).eq_ignore_ascii_case("makefile") => {
                unpaired.push((path, "never run; any compiler flags go under [compile]"));
            }
            None => unpaired.push((path, NO_PART)),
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
            pairs.extend(take_pair(&mut bucket, unpaired));
            files.extend(bucket);
        }
    }
    for file in files {
        match file.role {
            FileRole::Input if has_reference => pairs.push(Pair::new(file, None)),
            FileRole::Input => {
                unpaired
                    .push((file.path, "an input with no one answer; --reference would keep it"));
            }
            _ => unpaired.push((file.path, "an answer with no one input")),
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
fn take_pair(bucket: &mut Vec<Spelling>, unpaired: &mut Vec<Unpaired>) -> Option<Pair> {
    bucket.sort_by_key(|file| file.role);
    let [input, answer, rest @ ..] = &bucket[..] else { return None };
    let is_tied = rest.first().is_some_and(|other| other.role == answer.role);
    if input.role != FileRole::Input || answer.role == FileRole::Input || is_tied {
        return None;
    }
    for other in rest {
        unpaired.push((other.path.clone(), SECOND_ANSWER));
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
            pair.has_own_folder = true;
            pair.is_hidden |= spelling::says_hidden(&pair.name);
        }
    }
}

/// The folders that are left in the pairs become groups.
pub fn task(folder: &mut Folder, name: &str, pairs: Vec<Pair>) -> Result<ImportedTask> {
    let mut task = ImportedTask { name: name.into(), kind: "paired files", ..Default::default() };
    for pair in pairs {
        let mut test = pair.rest;
        test.input.stdin = folder.take(&pair.input)?;
        test.stated.stdout = pair.answer.map(|path| folder.take(&path)).transpose()?;
        let group = task.group(&pair.folders.join("/"))?;
        task.cases.push(ImportedCase {
            name: pair.name,
            group,
            is_hidden: pair.is_hidden
                || pair.folders.iter().any(|name| spelling::says_hidden(name)),
            test,
        });
    }
    task.weigh_cases_equally();
    Ok(task)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each pair as `folders/name: input answer`.
    fn paired(paths: &str) -> Vec<String> {
        let paths = paths.split(' ').map(String::from).collect();
        let mut shown = Vec::new();
        for pair in pair_up(paths, false, &mut Vec::new()) {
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
