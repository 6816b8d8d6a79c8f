//! `autograding.json`, and how Classroom compares an output.

use crate::author::import::folder::check_size;
use crate::suite::compare;
use crate::suite::settings::{Compare, Ignore, MOST_GROUPS, Match};
use crate::util::files;
use crate::util::problem::{at_line, bad_input, refuse};
use anyhow::Result;
use serde_json::{Map, Value};
use std::path::Path;

const MOST_BYTES: u64 = 16 << 20;
const KEYS: [&str; 8] =
    ["name", "setup", "run", "input", "output", "comparison", "timeout", "points"];

/// One of `tests`. What is absent or null is empty.
pub struct ListedTest {
    pub name: String,
    pub setup: String,
    pub run: String,
    pub input: String,
    output: String,
    comparison: String,
    pub minutes: Option<f64>,
    pub points: Option<f64>,
    pub unknown_keys: Vec<String>,
}

/// An expected output, and how it is to be compared.
pub struct Answer {
    pub text: String,
    pub compare: Compare,
}

/// The tests, in order.
pub fn read(path: &Path) -> Result<Vec<ListedTest>> {
    check_size(path, path.metadata()?.len(), MOST_BYTES)?;
    let whole: Value = serde_json::from_str(&files::read_text(path)?).map_err(|error| {
        let cause = format!("it is not valid JSON: {error}; correct it");
        bad_input!("{}", at_line(path, error.line().max(1), cause))
    })?;
    let tests = match fields(&whole).remove("tests") {
        Some(Value::Array(tests)) if !tests.is_empty() => tests,
        _ => refuse!("{}: it lists no `tests`; name Classroom's autograding.json", path.display()),
    };
    if tests.len() > MOST_GROUPS {
        refuse!("{}: it has more than the limit of {MOST_GROUPS} tests; split it", path.display());
    }
    let mut entries = Vec::new();
    for (number, test) in (1..).zip(&tests) {
        let entry = entry(&fields(test), number)
            .map_err(|cause| bad_input!("{}: test {number}: {cause}", path.display()))?;
        entries.push(entry);
    }
    Ok(entries)
}

fn fields(value: &Value) -> Map<String, Value> {
    let all = value.as_object().into_iter().flatten();
    all.map(|(key, value)| (key.trim().to_lowercase(), value.clone())).collect()
}

fn entry(fields: &Map<String, Value>, position: usize) -> Result<ListedTest, String> {
    let name = string(fields, "name")?;
    Ok(ListedTest {
        name: if name.trim().is_empty() { format!("test {position}") } else { name },
        setup: string(fields, "setup")?,
        run: string(fields, "run")?,
        input: string(fields, "input")?,
        output: string(fields, "output")?,
        comparison: string(fields, "comparison")?,
        minutes: number(fields, "timeout")?.filter(|&minutes| minutes > 0.0),
        points: number(fields, "points")?,
        unknown_keys: fields.keys().filter(|key| !KEYS.contains(&key.as_str())).cloned().collect(),
    })
}

fn string(fields: &Map<String, Value>, key: &str) -> Result<String, String> {
    match fields.get(key) {
        None | Some(Value::Null) => Ok(String::new()),
        Some(Value::String(text)) => Ok(text.clone()),
        Some(Value::Number(number)) => Ok(number.to_string()),
        Some(_) => Err(format!("`{key}` is not text; write it in quotes")),
    }
}

fn number(fields: &Map<String, Value>, key: &str) -> Result<Option<f64>, String> {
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
        let trimmed = self.output.replace("\r\n", "\n").trim().to_owned();
        let (matching, text) = match self.comparison.trim().to_lowercase().as_str() {
            // Classroom looks only at the exit status of such a test.
            _ if self.input.is_empty() && self.output.is_empty() => (Match::Contains, trimmed),
            "" | "included" => (Match::Contains, trimmed),
            "exact" => (Match::Whole, trimmed),
            "regex" => (Match::Pattern, pattern(&self.output)?),
            other => return Err(format!("its comparison, `{other}`, is not one of Classroom's")),
        };
        let compare = Compare { matching, ignore: vec![Ignore::Ends], ..Compare::default() };
        Ok(Answer { text, compare })
    }
}

/// A JavaScript regular expression, respelt where c4grade would read it in another way.
fn pattern(source: &str) -> Result<String, String> {
    const UNFIT: &str = "its regular expression is not one that c4grade takes";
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
            let Answer { text, compare } = entry(&fields(&test), 1).unwrap().answer().unwrap();
            assert!(compare::passes(&compare, text.as_bytes(), passing.as_bytes()), "{passing}");
            assert!(!compare::passes(&compare, text.as_bytes(), failing.as_bytes()), "{failing}");
        }
    }
}
