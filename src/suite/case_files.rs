//! The files that make up a case: reading them into one, and writing one out.

use super::settings::{CaseSettings, Match, Rules};
use super::{Case, Input, SETTINGS_FILE, Stated, Suite, Test, compare};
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
    Settings,
    Given(String),
    Wanted(String),
    Answer,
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
        ("toml", None) => Part::Settings,
        ("given", Some(&name)) => Part::Given(name.into()),
        ("wanted", Some(&name)) => Part::Wanted(name.into()),
        (_, Some(_)) => return Err(MISPLACED),
        (_, None) => {
            return Err(
                "a case's files must end in .txt, .in, .out, .ans or .toml; rename this file, or move it out",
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
) -> Result<Option<Case>, String> {
    let first = parts.values().next().map_or(name, |file| &file.path);
    let path = suite.folder().join(first);
    let is_exact = !parts.contains_key(&Part::Text);
    if !is_exact && parts.contains_key(&Part::Exact) {
        return Err(format!("{}: a .in has the same name; keep one", path.display()));
    }
    let mut answer_path = PathBuf::new();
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
                let settings: CaseSettings =
                    toml_file::parse(&shown, &text).map_err(|faults| faults.join("\n"))?;
                input.args = settings.args;
                stated.status = settings.status.map(i32::from);
                stated.compare = settings.compare;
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
        return Ok(None);
    }
    let group = group_of(suite, name)?;
    let test = Test::new(input, stated);
    if let Some(cause) = answer_fault(suite, &test) {
        return Err(at_line(&answer_path, 1, cause));
    }
    if let Some(cause) = test_fault(suite, &test) {
        return Err(at_line(&path, 1, cause));
    }
    Ok(Some(Case { name: text::one_line(name), group, path, test }))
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
    let answer = test.stated.stdout.as_ref()?;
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
            "it has no .out or .ans file beside it; add one, or name a `reference` under [custom]"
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

/// The files that store a test under this name, its input first.
pub fn write(name: &str, test: &Test, is_exact: bool) -> anyhow::Result<Vec<CaseFile>> {
    let answer = test.stated.stdout.as_ref();
    // What is beside a `.txt` is read as text, which would change some.
    let mut files = test.input.files.values().chain(test.stated.files.values().flatten());
    let is_exact = is_exact
        || answer.is_some_and(|answer| text::decode(answer).as_bytes() != *answer)
        || files.any(|file| text::from_windows(file).is_some());
    let [input_ending, answer_ending] = if is_exact { ["in", "out"] } else { ["txt", "ans"] };
    let mut parts = vec![(input_ending.to_owned(), test.input.stdin.clone())];
    parts.extend(answer.map(|answer| (answer_ending.to_owned(), answer.clone())));
    let settings = CaseSettings {
        format: Some(toml_file::FORMAT),
        args: test.input.args.clone(),
        status: test.stated.status.map(u8::try_from).transpose()?,
        compare: test.stated.compare.clone(),
    };
    if !settings.args.is_empty() || settings.status.is_some() || settings.compare.is_some() {
        parts.push(("toml".into(), toml::to_string(&settings)?.into()));
    }
    for (file, bytes) in &test.input.files {
        parts.push((format!("given/{file}"), bytes.clone()));
    }
    for (file, bytes) in &test.stated.files {
        parts.extend(bytes.clone().map(|bytes| (format!("wanted/{file}"), bytes)));
    }
    Ok(parts
        .into_iter()
        .map(|(ending, bytes)| CaseFile { path: format!("{name}.{ending}"), bytes })
        .collect())
}
