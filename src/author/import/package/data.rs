//! A package's `data/`: its cases, and the settings that they inherit from their folders.

use super::config::Config;
use crate::author::import::folder::Folder;
use crate::author::import::names;
use crate::author::import::plan::{self, ImportedCase, ImportedTask, Omissions};
use crate::suite::Input;
use crate::suite::settings::{Compare, Ignore};
use crate::util::problem::{bad_input, refuse};
use anyhow::Result;
use std::collections::BTreeMap;

/// The folder of the public cases.
pub const SAMPLE: &str = "data/sample";
/// The folder of the hidden cases.
pub const SECRET: &str = "data/secret";

const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];
const OUTPUT_ARGS: [&str; 2] = ["output_validator_args", "output_validator_flags"];
const INPUT_ARGS: [&str; 2] = ["input_validator_args", "input_validator_flags"];
const OTHER_KEYS: [&str; 7] = [
    "args",
    "max_score",
    "score_aggregation",
    "accept_score",
    "grader_flags",
    "on_reject",
    "range",
];

/// The settings of each folder and case, by its path without any ending.
pub struct Data(BTreeMap<String, Config>);

/// Where one of the task's cases was.
pub struct CaseOrigin {
    /// Without any ending.
    pub path: String,
    pub has_input_validator_args: bool,
}

impl Data {
    pub fn take(folder: &mut Folder, omissions: &mut Omissions) -> Result<Data> {
        folder.check_sizes(&[folder.names_under(SAMPLE), folder.names_under(SECRET)].concat())?;
        let mut configs = BTreeMap::new();
        for path in folder.names_under("data") {
            let Some(stem) = path.strip_suffix(".yaml").filter(|_| !is_given(&path)) else {
                continue;
            };
            let is_for_group = GROUP_FILES.contains(&names::base(&path));
            let owner = if is_for_group { names::parent(&path) } else { stem };
            if is_for_group || folder.has(&format!("{stem}.in")) {
                let config = Config::take(folder, &path)?;
                config.omit_all_but(
                    &[&OUTPUT_ARGS[..], &INPUT_ARGS, &OTHER_KEYS].concat(),
                    omissions,
                );
                configs.insert(owner.to_owned(), config);
            }
        }
        Ok(Data(configs))
    }

    /// Whether it scores in the legacy way, as some drafts of later versions do.
    pub fn has_graders(&self) -> bool {
        self.0.values().any(|config| config.has("accept_score") || config.has("grader_flags"))
    }

    /// The settings that a folder states itself.
    pub fn own(&self, path: &str) -> Option<&Config> {
        self.0.get(path)
    }

    /// The nearest settings, at this path or above, that have the key.
    pub fn stating(&self, mut path: &str, key: &str) -> Option<&Config> {
        while !path.is_empty() {
            if let Some(config) = self.own(path).filter(|config| config.has(key)) {
                return Some(config);
            }
            path = names::parent(path);
        }
        None
    }

    /// The words of an inherited key.
    pub fn words(&self, path: &str, key: &str) -> Result<Vec<String>> {
        let words = self.stating(path, key).map(|config| config.words(key)).transpose()?;
        Ok(words.flatten().unwrap_or_default())
    }

    /// Adds the cases to the task, all in group 0, and says where each was.
    pub fn take_cases(
        &self,
        folder: &mut Folder,
        problem: &Config,
        task: &mut ImportedTask,
    ) -> Result<Vec<CaseOrigin>> {
        let mut places = Vec::new();
        for file in [folder.names_under(SAMPLE), folder.names_under(SECRET)].concat() {
            let Some(path) = file.strip_suffix(".in").filter(|_| !is_given(&file)) else {
                continue;
            };
            let answer = format!("{path}.ans");
            if !folder.has(&answer) {
                folder.omit(&file, "an input with no .ans", &mut task.omissions);
                continue;
            }
            let compare = self.compare(path, problem, task, folder)?;
            let input = self.take_input(path, folder)?;
            task.cases.push(ImportedCase {
                name: names::base(path).into(),
                group: 0,
                is_hidden: path.starts_with(SECRET),
                test: plan::test(input, Some(folder.take(&answer)?), compare),
            });
            let has_input_validator_args =
                INPUT_ARGS.iter().any(|key| self.stating(path, key).is_some());
            places.push(CaseOrigin { path: path.into(), has_input_validator_args });
        }
        Ok(places)
    }

    fn take_input(&self, path: &str, folder: &mut Folder) -> Result<Input> {
        let stdin = folder.take(&format!("{path}.in"))?;
        let mut input = Input { args: self.words(path, "args")?, stdin, ..Input::default() };
        let mut given = folder.split_off(&format!("{path}.files"));
        for name in given.names() {
            // Such a name has been respelt for showing, so a program would not find the file.
            if name.contains('\\') {
                let shown = given.path.join(name);
                refuse!(
                    "{}: its name has a character that is not plain; rename it",
                    shown.display()
                );
            }
            input.files.insert(name.clone(), given.take(&name)?);
        }
        Ok(input)
    }

    /// Absent where a validator judges.
    fn compare(
        &self,
        path: &str,
        problem: &Config,
        task: &ImportedTask,
        folder: &Folder,
    ) -> Result<Option<Compare>> {
        let mut flags = problem.words("validator_flags")?.unwrap_or_default();
        for key in OUTPUT_ARGS {
            flags.extend(self.words(path, key)?);
        }
        let compare = match task.has_judge() {
            true if flags.is_empty() => return Ok(None),
            true => {
                Err("c4grade passes none to a package's own validator; build them into it".into())
            }
            false => default_compare(&flags),
        };
        compare.map(Some).map_err(|cause| {
            let shown = folder.path.join(path);
            bad_input!(
                "{}.in: its validator flags are `{}`: {cause}",
                shown.display(),
                flags.join(" ")
            )
        })
    }
}

fn is_given(path: &str) -> bool {
    path.contains(".files/")
}

/// What the format's default validator does under these flags.
fn default_compare(flags: &[String]) -> Result<Compare, String> {
    let ignore = vec![Ignore::LetterCase, Ignore::WhiteSpace];
    let mut compare = Compare { ignore, ..Compare::default() };
    let mut flags = flags.iter().map(|flag| flag.to_lowercase());
    while let Some(flag) = flags.next() {
        match flag.as_str() {
            "case_sensitive" => compare.ignore.retain(|&kind| kind != Ignore::LetterCase),
            "space_change_sensitive" => compare.ignore.retain(|&kind| kind != Ignore::WhiteSpace),
            "float_absolute_tolerance" => compare.absolute_tolerance = tolerance(flags.next())?,
            "float_relative_tolerance" => compare.relative_tolerance = tolerance(flags.next())?,
            "float_tolerance" => {
                compare.tolerance = tolerance(flags.next())?;
                compare.absolute_tolerance = None;
                compare.relative_tolerance = None;
            }
            _ => return Err(format!("the default validator has no flag `{flag}`; correct it")),
        }
    }
    compare.tolerate_whole_numbers = compare.has_tolerance();
    Ok(compare)
}

fn tolerance(word: Option<String>) -> Result<Option<f64>, String> {
    match word.unwrap_or_default().parse() {
        Ok(number) if (0.0..=1e9).contains(&number) => Ok(Some(number)),
        _ => Err("a tolerance needs a number after it, such as 1e-6".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::suite::compare::passes;

    #[test]
    fn flags_mean_what_they_do_to_the_default_validator() {
        for (flags, answer, passing, failing) in [
            ("", "Yes 1\n", " yes\n1", "Yes 1.0\n"),
            ("case_sensitive", "Yes 1\n", "Yes\t1", "yes 1\n"),
            ("space_change_sensitive", "Yes 1\n", "YES 1\n", "Yes 1"),
            ("float_tolerance 1e-2", "200 0\n", "2.01E2 0.01", "203 0"),
            ("float_absolute_tolerance 0.5", "200\n", "200.5", "201"),
            ("float_relative_tolerance 0.5", "2 0\n", "3 0", "2 0.1"),
        ] {
            let words: Vec<String> = flags.split_whitespace().map(String::from).collect();
            let compare = default_compare(&words).unwrap();
            assert!(passes(&compare, answer.as_bytes(), passing.as_bytes()), "{flags}");
            assert!(!passes(&compare, answer.as_bytes(), failing.as_bytes()), "{flags}");
        }
        assert!(default_compare(&["float_tolerance".into()]).is_err());
        assert!(default_compare(&["sorted".into()]).is_err());
    }
}
