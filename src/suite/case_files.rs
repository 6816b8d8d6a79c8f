//! The files that make up a case: reading them into one, and writing one out.

use super::dialogue::Dialogue;
use super::settings::{CaseSettings, Match, Rules, Stdout};
use super::unit_tests::TestFile;
use super::{Case, Input, SETTINGS_FILE, Stated, Suite, Test, Way, compare};
use crate::util::problem::{at_line, suggestion};
use crate::util::{text, toml_file};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Leaves a program room for files of its own, of which the sandbox allows 100 in all.
const MOST_FILES: usize = 80;

/// One file under `public` or `hidden`.
pub struct CaseFile {
    /// From the task's folder.
    pub path: String,
    pub bytes: Vec<u8>,
}

/// What a file is to its case.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Text,
    Exact,
    UnitTests,
    Dialogue,
    Settings,
    Given(String),
    Wanted(String),
    Answer,
    Stderr,
}

/// The files of one case.
type Parts = BTreeMap<Part, CaseFile>;

/// What a task's files came to.
#[derive(Default)]
pub(super) struct Reading {
    pub cases: Vec<Case>,
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
}

/// With `knows_groups` false the settings could not be read, and only the inputs are checked.
pub(super) fn read(suite: &Suite, files: Vec<CaseFile>, knows_groups: bool) -> Reading {
    let mut reading = Reading::default();
    let mut by_name = BTreeMap::<String, Parts>::new();
    for file in files {
        let shown = suite.folder().join(&file.path);
        let fault = match place_of(&file.path) {
            Ok((name, part)) => match by_name.entry(name).or_default().insert(part, file) {
                Some(other) => format!("{} holds the same part of this case; keep one", other.path),
                None => continue,
            },
            Err(cause) => cause.into(),
        };
        reading.faults.push(format!("{}: {fault}", shown.display()));
    }
    for (name, parts) in by_name {
        if let (1, Some(answer)) = (parts.len(), parts.get(&Part::Answer)) {
            let path = suite.folder().join(&answer.path);
            let cause =
                "it is an answer with no input, so it is not used; add a .in, even an empty one";
            reading.warnings.push(format!("{}: {cause}", path.display()));
            continue;
        }
        match read_case(suite, &name, parts, knows_groups) {
            Ok(case) => reading.cases.extend(case),
            // Each case in an unknown group gives the same fault.
            Err(fault) if reading.faults.last() == Some(&fault) => {}
            Err(fault) => reading.faults.push(fault),
        }
    }
    reading
}

/// The name of the case that a file belongs to, and its part in it.
fn place_of(path: &str) -> Result<(String, Part), &'static str> {
    const MISPLACED: &str =
        "a case belongs directly in a group's folder, as public/<group>/<name>.txt";
    let steps: Vec<&str> = path.splitn(4, '/').collect();
    let [side, group, entry, ref inner @ ..] = steps[..] else { return Err(MISPLACED) };
    let (stem, ending) = entry.rsplit_once('.').unwrap_or((entry, ""));
    let part = match (ending.to_ascii_lowercase().as_str(), inner.first()) {
        ("txt", None) => Part::Text,
        ("in", None) => Part::Exact,
        ("out" | "ans", None) => Part::Answer,
        ("err", None) => Part::Stderr,
        ("c", None) => Part::UnitTests,
        ("dialogue", None) => Part::Dialogue,
        ("toml", None) => Part::Settings,
        ("given", Some(&name)) => Part::Given(name.into()),
        ("wanted", Some(&name)) => Part::Wanted(name.into()),
        (_, Some(_)) => return Err(MISPLACED),
        (_, None) => {
            return Err(
                "a case's files must end in .txt, .in, .out, .ans, .err, .toml, .dialogue or .c; rename this file, or move it out",
            );
        }
    };
    Ok((format!("{side}/{group}/{stem}"), part))
}

fn read_case(
    suite: &Suite,
    name: &str,
    parts: Parts,
    knows_groups: bool,
) -> Result<Vec<Case>, String> {
    let first = parts.values().next().map_or(name, |file| &file.path);
    let path = suite.folder().join(first);
    let is_exact = !parts.contains_key(&Part::Text);
    if !is_exact && parts.contains_key(&Part::Exact) {
        return Err(format!("{}: a .in has the same name; keep one", path.display()));
    }
    check_parts(suite, &parts).map_err(|cause| format!("{}: {cause}", path.display()))?;
    let mut answer_path = PathBuf::new();
    let mut settings = CaseSettings::default();
    let mut input = Input::default();
    let mut stated = Stated::default();
    let contents =
        |bytes: Vec<u8>| text::from_windows(&bytes).filter(|_| !is_exact).unwrap_or(bytes);
    for (part, file) in parts {
        let shown = suite.folder().join(&file.path);
        match part {
            Part::Text | Part::Exact => {
                let read = suite.stdin_from(file.bytes, is_exact);
                input.stdin = read.map_err(|error| at_line(&shown, error.line, error.cause))?;
            }
            Part::Settings => {
                let text = toml_file::with_plain_keys(text::decode(&file.bytes));
                settings = toml_file::parse(&shown, &text).map_err(|faults| faults.join("\n"))?;
            }
            Part::UnitTests => {
                let own_name = file.path.rsplit('/').next().unwrap_or_default();
                let read = TestFile::parse(own_name, text::decode(&file.bytes));
                input.way =
                    Way::UnitTest(read.map_err(|error| at_line(&shown, error.line, error.cause))?);
            }
            Part::Dialogue => {
                let read = Dialogue::parse(&text::decode(&file.bytes));
                let (dialogue, typed) =
                    read.map_err(|error| at_line(&shown, error.line, error.cause))?;
                stated.stdout = Some(dialogue.turns.concat().into());
                (input.stdin, input.way) = (typed.into(), Way::Dialogue(dialogue));
            }
            Part::Stderr => {
                stated.stderr =
                    Some(if is_exact { file.bytes } else { text::decode(&file.bytes).into() });
            }
            Part::Given(name) => drop(input.files.insert(name, contents(file.bytes))),
            Part::Wanted(name) => drop(stated.files.insert(name, Some(contents(file.bytes)))),
            Part::Answer => {
                stated.stdout =
                    Some(if is_exact { file.bytes } else { text::decode(&file.bytes).into() });
                answer_path = shown;
            }
        }
    }
    if !knows_groups {
        return Ok(Vec::new());
    }
    let group = group_of(suite, name)?;
    let case =
        |name: &str, test| Case { name: text::one_line(name), group, path: path.clone(), test };
    if let Way::UnitTest(file) = &input.way {
        let each = file.tests(&input.files).into_iter();
        return Ok(each
            .map(|(own, test)| case(format!("{name}/{own}").trim_end_matches('/'), test))
            .collect());
    }
    apply(settings, &mut input, &mut stated).map_err(|cause| at_line(&path, 1, cause))?;
    if suite.has_referee() {
        stated.stdout.get_or_insert_default();
    }
    let test = Test::new(input, stated);
    if let Some(cause) = answer_fault(suite, &test) {
        return Err(at_line(&answer_path, 1, cause));
    }
    if let Some(cause) = test_fault(suite, &test) {
        return Err(at_line(&path, 1, cause));
    }
    Ok(vec![case(name, test)])
}

/// Refuses files that cannot be parts of one case.
fn check_parts(suite: &Suite, parts: &Parts) -> Result<(), &'static str> {
    let has = |part| parts.contains_key(&part);
    let is_custom = suite.settings.rules() == Rules::Custom;
    if has(Part::UnitTests)
        && parts.keys().any(|part| !matches!(part, Part::UnitTests | Part::Given(_)))
    {
        Err("a file of unit tests can have only a .given folder beside it; rename the others")
    } else if has(Part::Dialogue) && (has(Part::Text) || has(Part::Exact) || has(Part::Answer)) {
        Err("a dialogue holds its own input and answer; rename the other files")
    } else if !is_custom && (has(Part::Dialogue) || has(Part::Stderr)) {
        Err("what this task expects comes from its rules; remove the .dialogue or .err")
    } else if has(Part::Dialogue) && (suite.has_validator() || suite.has_referee()) {
        Err(
            "a dialogue is compared line by line, and this task has a program to judge it; keep one of them",
        )
    } else {
        Ok(())
    }
}

fn apply(
    settings: CaseSettings,
    input: &mut Input,
    stated: &mut Stated,
) -> Result<(), &'static str> {
    if let Some(command) = settings.run {
        if !settings.args.is_empty() || !input.way.is_program() {
            return Err("`run` takes the place of `args` and of a dialogue; keep one of them");
        }
        input.way = Way::Command(command);
    }
    input.args = settings.args;
    stated.status = settings.status.map(i32::from);
    stated.compare = settings.compare;
    if settings.stdout.is_some() {
        if stated.stdout.replace(Vec::new()).is_some() {
            return Err("it has an answer, and also `stdout = \"any\"`; keep one of them");
        }
        stated.takes_any_stdout = true;
        stated.status.get_or_insert(0);
    }
    Ok(())
}

fn group_of(suite: &Suite, case_name: &str) -> Result<usize, String> {
    let folder = case_name.rsplit_once('/').map_or("", |(folder, _)| folder);
    let group = folder.split_once('/').map_or("", |(_, group)| group);
    let known = suite.settings.groups.iter().map(|group| group.name.as_str());
    known.clone().position(|name| name == group).ok_or_else(|| {
        format!(
            "{}/: {SETTINGS_FILE} has no group `{group}`; add a [[group]] with that name and its marks{}",
            suite.folder().join(folder).display(),
            suggestion(group, known)
        )
    })
}

/// Why a stored answer cannot be used.
fn answer_fault(suite: &Suite, test: &Test) -> Option<String> {
    let answer = test.stated.stdout.as_ref().filter(|_| !test.stated.takes_any_stdout)?;
    if suite.settings.rules() != Rules::Custom {
        return Some("expected output comes from the reference; remove this file".into());
    }
    if suite.compare(test).matching == Match::Pattern {
        return compare::pattern(answer).err();
    }
    suite.overlong(answer)
}

/// Why no program could be judged on this test.
pub fn test_fault(suite: &Suite, test: &Test) -> Option<String> {
    let Test { input, stated, .. } = test;
    let input_file = suite.definition.input_file.as_ref();
    if stated.stdout.is_none() && !suite.settings.has_reference() {
        Some(
            "it has no .out or .ans file beside it; add one, or name a `reference` under [custom], or write `stdout = \"any\"` in its .toml"
                .into(),
        )
    } else if stated.stdout.is_none() && suite.compare(test).matching == Match::Pattern {
        Some("it is compared with a pattern; put that in a .out file beside it".into())
    } else if input.files.len() + stated.files.len() > MOST_FILES {
        Some(format!("it gives and wants more than {MOST_FILES} files; use fewer"))
    } else if let Some(name) = input_file.filter(|&name| input.files.contains_key(name)) {
        Some(format!(
            "it gives `{name}`, which is the task's `input_file`; make that the case's .in"
        ))
    } else {
        let conflict = stated.compare.as_ref().and_then(|compare| compare.conflict());
        conflict
            .map(String::from)
            .or_else(|| stated.files.values().flatten().find_map(|file| suite.overlong(file)))
    }
}

/// The files that store a test under this name, its input first. A unit test is stored with
/// the rest of its file, under that file's name.
pub fn write(name: &str, test: &Test, is_exact: bool) -> anyhow::Result<Vec<CaseFile>> {
    let name = name.match_indices('/').nth(2).map_or(name, |(end, _)| &name[..end]);
    let answer = test.stated.stdout.as_ref().filter(|_| !test.stated.takes_any_stdout);
    // What is beside a `.txt` is read as text, which would change some.
    let mut files = test.input.files.values().chain(test.stated.files.values().flatten());
    let is_exact = is_exact
        || answer
            .into_iter()
            .chain(&test.stated.stderr)
            .any(|own| text::decode(own).as_bytes() != *own)
        || files.any(|file| text::from_windows(file).is_some());
    let [input_ending, answer_ending] = if is_exact { ["in", "out"] } else { ["txt", "ans"] };
    let mut parts = vec![(input_ending.to_owned(), test.input.stdin.clone())];
    parts.extend(answer.map(|answer| (answer_ending.to_owned(), answer.clone())));
    let mut run = None;
    match &test.input.way {
        Way::Program => {}
        Way::Command(command) => run = Some(command.clone()),
        Way::Dialogue(own) => {
            parts = vec![("dialogue".into(), own.write(&test.input.stdin).into())]
        }
        Way::UnitTest(file) => parts = vec![("c".into(), file.text.clone().into())],
    }
    parts.extend(test.stated.stderr.clone().map(|stderr| ("err".into(), stderr)));
    let is_unit_test = test.test_file().is_some();
    let settings = CaseSettings {
        format: Some(toml_file::FORMAT),
        args: test.input.args.clone(),
        run,
        stdout: (test.stated.takes_any_stdout && !is_unit_test).then_some(Stdout::Any),
        status: test.stated.status.map(u8::try_from).transpose()?,
        compare: test.stated.compare.clone(),
    };
    let settings = toml::to_string(&settings)?;
    if settings.lines().count() > 1 {
        parts.push(("toml".into(), settings.into()));
    }
    for (file, bytes) in &test.input.files {
        parts.push((format!("given/{file}"), bytes.clone()));
    }
    for (file, bytes) in test.stated.files.iter().filter(|_| !is_unit_test) {
        parts.extend(bytes.clone().map(|bytes| (format!("wanted/{file}"), bytes)));
    }
    Ok(parts
        .into_iter()
        .map(|(ending, bytes)| CaseFile { path: format!("{name}.{ending}"), bytes })
        .collect())
}
