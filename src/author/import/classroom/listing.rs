//! A list of tests, from GitHub Classroom or Classroom 50, and how each compares an output.

use super::workflow;
use crate::author::import::folder::check_size;
use crate::author::import::names;
use crate::suite::compare;
use crate::suite::settings::{Compare, Ignore, MOST_GROUPS, Match};
use crate::util::problem::{at_line, bad_input, refuse};
use crate::util::{files, text};
use anyhow::Result;
use serde_json::{Map, Value};
use std::path::Path;

const UNFIT: &str = "its regular expression is not one that c4grade takes";
const MOST_BYTES: u64 = 16 << 20;
const SHARED_KEYS: [&str; 7] = ["name", "setup", "run", "input", "comparison", "timeout", "points"];
const FIFTYS_KEYS: [&str; 5] = ["type", "expected", "input-file", "expected-file", "exit-code"];
/// These say only what a student is shown.
const HARMLESS_KEYS: [&str; 6] =
    ["description", "id", "comment", "failure-details", "show-output", "show-command"];

pub type Fields = Map<String, Value>;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// GitHub Classroom's `autograding.json`.
    Json,
    /// Its `classroom.yml`.
    Workflow,
    Fifty,
}

/// One of `tests`. What is absent or null is empty.
pub struct ListedTest {
    pub dialect: Dialect,
    pub name: String,
    pub setup: String,
    pub run: String,
    pub input: String,
    pub input_file: String,
    pub output: String,
    pub output_file: String,
    comparison: String,
    /// `io`, or `run` for one where only the status counts.
    kind: String,
    status: Option<f64>,
    pub seconds: f64,
    pub points: Option<f64>,
    /// Whether a student who fails it is not shown its input.
    pub is_hidden: bool,
    unknown_keys: Vec<String>,
}

/// What is expected, and how it is to be compared.
pub struct Answer {
    pub text: String,
    pub compare: Compare,
    pub status: Option<i32>,
}

/// The tests, in order. Of several assignments, `wanted` chooses one.
pub fn read(path: &Path, wanted: Option<&str>) -> Result<Vec<ListedTest>> {
    check_size(path, path.metadata()?.len(), MOST_BYTES)?;
    let text = files::read_text(path)?;
    let (dialect, tests) = match names::ending(&path.to_string_lossy().to_lowercase()) {
        "json" => from_json(path, &text, wanted)?,
        _ => (Dialect::Workflow, workflow::tests(path, &text)?),
    };
    if tests.is_empty() {
        refuse!(
            "{}: it lists no `tests`; name an autograding.json, classroom.yml or tests.json",
            path.display()
        );
    }
    if tests.len() > MOST_GROUPS {
        refuse!("{}: it has more than the limit of {MOST_GROUPS} tests; split it", path.display());
    }
    let entries = (1..).zip(&tests).map(|(number, test)| {
        entry(dialect, test, number)
            .map_err(|cause| bad_input!("{}: test {number}: {cause}", path.display()))
    });
    entries.collect()
}

fn from_json(path: &Path, text: &str, wanted: Option<&str>) -> Result<(Dialect, Vec<Fields>)> {
    let whole: Value = serde_json::from_str(text).map_err(|error| {
        let cause = format!("it is not valid JSON: {error}; correct it");
        bad_input!("{}", at_line(path, error.line().max(1), cause))
    })?;
    let mut top = fields(&whole);
    let mut is_fifty =
        whole.is_array() || top.contains_key("schema") || top.contains_key("assignments");
    let list = |value: Option<&Value>| {
        Vec::from_iter(value.and_then(Value::as_array).into_iter().flatten().map(fields))
    };
    let mut assignments = list(top.get("assignments").or(Some(&whole)));
    assignments.retain(|entry| entry.contains_key("tests"));
    let slug = |entry: &Fields| {
        entry
            .get("slug")
            .or(entry.get("name"))
            .and_then(Value::as_str)
            .unwrap_or_default()
            .to_owned()
    };
    match assignments.iter().find(|entry| assignments.len() == 1 || wanted == Some(&slug(entry))) {
        Some(entry) => top = entry.clone(),
        None if assignments.is_empty() => {}
        None => refuse!(
            "{}: it has the tests of several assignments; give one to --task: {}",
            path.display(),
            text::listed(assignments.iter().map(slug), 20)
        ),
    }
    let mut tests = list(top.get("tests").or(Some(&whole)));
    let defaults = top.get("defaults").or(top.get("test_defaults")).map(fields).unwrap_or_default();
    for test in &mut tests {
        is_fifty |= FIFTYS_KEYS.iter().any(|&key| test.contains_key(key));
        for (key, value) in &defaults {
            test.entry(key).or_insert(value.clone());
        }
    }
    Ok((if is_fifty { Dialect::Fifty } else { Dialect::Json }, tests))
}

fn fields(value: &Value) -> Fields {
    let all = value.as_object().into_iter().flatten();
    all.map(|(key, value)| (key.trim().to_lowercase(), value.clone())).collect()
}

fn entry(dialect: Dialect, fields: &Fields, position: usize) -> Result<ListedTest, String> {
    let name = string(fields, "name")?;
    let (own_keys, output_key, unit, usual_seconds) = match dialect {
        Dialect::Json => (&["output"][..], "output", 60.0, 60.0),
        Dialect::Workflow => (&["output", "type"][..], "output", 60.0, 600.0),
        Dialect::Fifty => (&FIFTYS_KEYS[..], "expected", 1.0, 10.0),
    };
    let known = [&SHARED_KEYS, own_keys, &HARMLESS_KEYS].concat();
    let timeout = number(fields, "timeout")?.filter(|&timeout| timeout > 0.0);
    Ok(ListedTest {
        dialect,
        name: if name.trim().is_empty() { format!("test {position}") } else { name },
        setup: string(fields, "setup")?,
        run: string(fields, "run")?,
        input: string(fields, "input")?,
        input_file: string(fields, "input-file")?,
        output: string(fields, output_key)?,
        output_file: string(fields, "expected-file")?,
        comparison: string(fields, "comparison")?.trim().to_lowercase(),
        kind: string(fields, "type")?.trim().to_lowercase(),
        status: number(fields, "exit-code")?,
        seconds: timeout.map_or(usual_seconds, |timeout| timeout * unit),
        points: number(fields, "points")?,
        is_hidden: matches!(&*string(fields, "failure-details")?, "actual-only" | "none"),
        unknown_keys: fields.keys().filter(|key| !known.contains(&key.as_str())).cloned().collect(),
    })
}

fn string(fields: &Fields, key: &str) -> Result<String, String> {
    match fields.get(key) {
        None | Some(Value::Null) => Ok(String::new()),
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Number(number)) => Ok(number.to_string()),
        Some(_) => Err(format!("`{key}` is not text; write it in quotes")),
    }
}

fn number(fields: &Fields, key: &str) -> Result<Option<f64>, String> {
    let text = string(fields, key).unwrap_or_else(|_| "a list or the like".into());
    match text.trim().parse() {
        _ if text.trim().is_empty() => Ok(None),
        Ok(number) if (0.0..=100_000.0).contains(&number) => Ok(Some(number)),
        _ => Err(format!("`{key}` is {text}; write a number from 0 to 100000, such as 2.5")),
    }
}

impl ListedTest {
    /// The `Err` says why no comparison of c4grade's would do the same.
    pub fn answer(&self) -> Result<Answer, String> {
        if let Some(key) = self.unknown_keys.first() {
            return Err(format!("it has the unknown key `{key}`, which may change what it means"));
        }
        let is_fifty = self.dialect == Dialect::Fifty;
        let mut status = self.status.map(|status| status as i32);
        let whole = self.output.replace("\r\n", "\n");
        let trimmed = whole.trim().to_owned();
        let (matching, text) = match (self.kind.as_str(), self.comparison.as_str()) {
            ("run", _) if whole.is_empty() => {
                status = status.or(is_fifty.then_some(0));
                (Match::Contains, trimmed)
            }
            (kind, _) if !matches!(kind, "" | "io") => {
                return Err(format!("it is of the type `{kind}`"));
            }
            (_, "exact") if !self.is_only_run() => (Match::Whole, trimmed),
            (_, "") if is_fifty => return Err("it does not say what its `comparison` is".into()),
            _ if is_fifty && trimmed.is_empty() => {
                return Err("it expects nothing, so any program would pass".into());
            }
            _ if self.is_only_run() => (Match::Contains, trimmed),
            (_, "included") if is_fifty => (Match::Contains, whole),
            (_, "" | "included" | "contains") => (Match::Contains, trimmed),
            (_, "regex") if is_fifty => (Match::Pattern, line_pattern(&self.output)?),
            (_, "regex") => (Match::Pattern, pattern(&self.output)?),
            (_, other) => {
                return Err(format!("its comparison, `{other}`, is not one of Classroom's"));
            }
        };
        let ignore =
            Vec::from_iter((!is_fifty || matching == Match::Whole).then_some(Ignore::Ends));
        Ok(Answer { text, compare: Compare { matching, ignore, ..Compare::default() }, status })
    }

    /// `autograding.json` looks only at the exit status of a test with no input and no output.
    fn is_only_run(&self) -> bool {
        self.dialect == Dialect::Json && self.input.is_empty() && self.output.is_empty()
    }
}

/// One of Python's, in which `^` and `$` are the ends of any line.
fn line_pattern(source: &str) -> Result<String, String> {
    let pattern = format!("(?m){}", source.replace('\n', r"\n").replace(r"\Z", r"\z"));
    let checked = compare::pattern(pattern.as_bytes());
    checked.map(|_| pattern).map_err(|cause| format!("{UNFIT}: {cause}"))
}

/// A JavaScript regular expression, respelt where c4grade would read it in another way.
fn pattern(source: &str) -> Result<String, String> {
    if source.contains("[[:") || source.contains("[]") || source.contains("[^]") {
        return Err(format!("{UNFIT}: it has a class that means something else in JavaScript"));
    }
    let mut pattern = String::new();
    let mut signs = source.chars();
    while let Some(sign) = signs.next() {
        match sign {
            '\n' => pattern += r"\n",
            '\r' => pattern += r"\r",
            '\\' => match signs.next() {
                Some(plain @ ('<' | '>' | 'A' | 'a' | 'z')) => pattern.push(plain),
                escaped => pattern.extend([sign].into_iter().chain(escaped)),
            },
            _ => pattern.push(sign),
        }
    }
    match compare::pattern(pattern.as_bytes()) {
        Ok(_) => Ok(pattern),
        Err(cause) => Err(format!("{UNFIT}: {cause}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn outputs_pass_as_they_do_in_classroom() {
        for (comparison, expected, passing, failing) in [
            ("included", " 5\r\n6\n", "sum 5\n6.", "5 6"),
            ("exact", "5\r\n6\n", "\n5\r\n6 \n", "5\n6\n7"),
            ("exact", "", " \n", "5"),
            ("regex", "^\\d+$", "42\n", "42\n43\n"),
            ("regex", "a\n", "a\nb", "a\n"),
            ("regex", "\\<b\\>", "<b>", "b"),
        ] {
            let test = json!({ "input": "1", "output": expected, "comparison": comparison });
            let Answer { text, compare, .. } =
                entry(Dialect::Json, &fields(&test), 1).unwrap().answer().unwrap();
            assert!(compare::passes(&compare, text.as_bytes(), passing.as_bytes()), "{passing}");
            assert!(!compare::passes(&compare, text.as_bytes(), failing.as_bytes()), "{failing}");
        }
    }
}
