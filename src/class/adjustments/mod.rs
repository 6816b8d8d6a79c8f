//! `adjustments.toml`: the TA's extensions, choices of file, score changes and comments.

mod append;
mod apply;

pub use append::{NewAdjustment, appended};
pub use apply::{apply, decisions, settles};

use crate::class::intake::Person;
use crate::results::{Identity, Marks, folded, loosely, rubric_marks};
use crate::suite::{LAB_FILE, SETTINGS_FILE, Suite};
use crate::util::problem::{at_line, bad_input, suggestion};
use crate::util::time::Time;
use crate::util::toml_file::number_in;
use crate::util::{files, text, toml_file};
use anyhow::Result;
use serde::{Deserialize, Deserializer};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use toml::Spanned;

/// Read from the current folder, if no other is named.
pub const USUAL_FILE: &str = "adjustments.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    adjustment: Vec<Spanned<Adjustment>>,
}

/// One decision about one student and task.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adjustment {
    #[serde(deserialize_with = "text_or_number")]
    student: String,
    task: Option<String>,
    #[serde(default)]
    pub reason: String,
    /// This student's own deadline.
    pub extension: Option<Time>,
    /// Days late, where the LMS gives no time or its time is not to count.
    pub days_late: Option<u32>,
    /// The path of the file to grade, among those handed in.
    pub file: Option<String>,
    /// A file to grade in their place. Stored relative to the adjustments file.
    pub replacement: Option<PathBuf>,
    #[serde(default, deserialize_with = "marks")]
    pub add: Option<f64>,
    #[serde(default, deserialize_with = "marks")]
    pub score: Option<f64>,
    pub comment: Option<String>,
    /// `file:line`, for a fault that shows only when it is applied.
    #[serde(skip)]
    pub place: String,
}

/// Those for the tasks of one run.
#[derive(Default)]
pub struct Adjustments {
    /// Of the file, if there is one.
    pub hash: Option<String>,
    /// By student id and task, in the order of the file.
    listed: HashMap<(String, String), Vec<Adjustment>>,
    /// Those for a lab as a whole, by student id.
    for_lab: HashMap<String, Vec<Adjustment>>,
}

/// Of the file's text, so that saving it another way is no change.
pub fn hash_of(path: &Path) -> Result<String> {
    Ok(blake3::hash(files::read_text(path)?.as_bytes()).to_string())
}

impl Adjustments {
    /// Keeps those that are for these suites.
    pub fn read(path: &Path, people: &[Person], suites: &[Suite]) -> Result<Adjustments> {
        let text = toml_file::read(path)?;
        let stored: Stored =
            toml_file::parse(path, &text).map_err(|faults| bad_input!("{}", faults.join("\n")))?;
        let known = suites.first().map(|suite| suite.origin.tasks()).unwrap_or_default();
        let aliases = Aliases::new(people);
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let mut adjustments = Adjustments { hash: Some(hash_of(path)?), ..Adjustments::default() };
        for spanned in stored.adjustment {
            let line = line_ends.partition_point(|&end| end < spanned.span().start) + 1;
            let mut adjustment = spanned.into_inner();
            adjustment.place = format!("{}:{line}", path.display());
            adjustment.replacement =
                adjustment.replacement.map(|file| files::folder_of(path).join(file));
            adjustments
                .add(adjustment, &known, suites, &aliases)
                .map_err(|cause| bad_input!("{}", at_line(path, line, cause)))?;
        }
        Ok(adjustments)
    }

    fn add(
        &mut self,
        adjustment: Adjustment,
        known_tasks: &[String],
        suites: &[Suite],
        aliases: &Aliases,
    ) -> Result<(), String> {
        let names_work = adjustment.file.is_some() || adjustment.replacement.is_some();
        if let Some(suite) = suites
            .first()
            .filter(|suite| suite.origin.is_lab() && adjustment.task.is_none() && !names_work)
        {
            // There is a total, and so a maximum, only if all the exercises are graded.
            let total: Marks =
                rubric_marks(&suite.settings.lab_rubric) + suites.iter().map(with_rubric).sum();
            adjustment.check(
                suite,
                if suites.len() == known_tasks.len() { total.into() } else { f64::MAX },
            )?;
            let person = aliases.identify(&adjustment.student)?;
            self.for_lab.entry(person.id.clone()).or_default().push(adjustment);
            return Ok(());
        }
        let task = adjustment.task_among(known_tasks)?;
        if let Some(suite) = suites.iter().find(|suite| suite.name == task) {
            adjustment.check(suite, with_rubric(suite).into())?;
            let person = aliases.identify(&adjustment.student)?;
            self.listed.entry((person.id.clone(), task)).or_default().push(adjustment);
        }
        Ok(())
    }

    /// In the order of the file.
    pub fn for_student(&self, person: &Person, suite: &Suite) -> Vec<&Adjustment> {
        self.listed.get(&(person.id.clone(), suite.name.clone())).into_iter().flatten().collect()
    }

    /// Those that name no exercise of a lab, in the order of the file.
    pub fn for_whole_lab(&self, person: &Person) -> Vec<&Adjustment> {
        self.for_lab.get(&person.id).into_iter().flatten().collect()
    }
}

impl Adjustment {
    fn task_among(&self, known: &[String]) -> Result<String, String> {
        let choices = known.iter().map(|task| format!("`task = \"{task}\"`"));
        let choices = choices.collect::<Vec<_>>().join(" or ");
        match (&self.task, known) {
            (Some(task), _) if known.contains(task) => Ok(task.clone()),
            (Some(task), _) => {
                (known.iter().find(|name| folded(name) == folded(task.trim())).cloned())
                    .ok_or_else(|| format!("there is no task `{task}`; write {choices}"))
            }
            (None, [only]) => Ok(only.clone()),
            // Otherwise one assignment's appeal would carry over to the next.
            (None, _) => Err(format!("it does not say which task it is for; add {choices}")),
        }
    }

    /// `most` is the highest score that it may set.
    fn check(&self, suite: &Suite, most: f64) -> Result<(), String> {
        let changes_time = self.extension.is_some() || self.days_late.is_some();
        let changes_work = self.file.is_some()
            || self.replacement.is_some()
            || self.add.is_some()
            || self.score.is_some();
        let needs_deadline = self.extension.is_some() || self.days_late > Some(0);
        Err(match self {
            _ if !changes_time && !changes_work && self.comment.is_none() => {
                "it changes nothing; add extension, days_late, file, replacement, add, score or comment".into()
            }
            _ if (changes_time || changes_work) && self.reason.trim().is_empty() => {
                "it has no `reason`; add one, which the student will see".into()
            }
            _ if needs_deadline && suite.settings.deadline.is_none() => {
                format!("there is no deadline to be late for; add [deadline] to {}", if suite.origin.is_lab() { LAB_FILE } else { SETTINGS_FILE })
            }
            Adjustment { file: Some(_), replacement: Some(_), .. } => "write `file` or `replacement`, not both".into(),
            Adjustment { replacement: Some(path), .. } if !path.is_file() => {
                format!("there is no file {}; give its path from this file's folder", path.display())
            }
            Adjustment { score: Some(score), .. } if !(0.0..=most).contains(score) => {
                format!("a score of {score} is out of range; write 0 to {most}")
            }
            _ => return Ok(()),
        })
    }
}

fn with_rubric(suite: &Suite) -> Marks {
    suite.max_score() + rubric_marks(&suite.settings.rubric)
}

/// The students under every id and name that they have.
struct Aliases<'a> {
    people: &'a [Person],
    by_alias: HashMap<String, Vec<&'a Person>>,
}

impl<'a> Aliases<'a> {
    fn new(people: &'a [Person]) -> Self {
        let mut by_alias = HashMap::<_, Vec<_>>::new();
        for person in people {
            let Identity { ids, name, .. } = person.identity();
            let aliases: HashSet<String> = ids.iter().chain(&name).map(|id| loosely(id)).collect();
            aliases.into_iter().for_each(|alias| by_alias.entry(alias).or_default().push(person));
        }
        Aliases { people, by_alias }
    }

    /// By id, or else by any other id or the name, if that fits only one student.
    fn identify(&self, wanted: &str) -> Result<&'a Person, String> {
        let fitting = self.by_alias.get(&loosely(wanted)).map_or(&[][..], Vec::as_slice);
        match (fitting.iter().find(|person| person.id == wanted), fitting) {
            (Some(person), _) | (None, [person]) => Ok(person),
            (None, []) => {
                let close = suggestion(wanted, self.people.iter().map(|person| person.id.as_str()));
                Err(format!(
                    "there is no student `{wanted}`; write an id from grades.csv, or if this file is another class's, pass --adjustments{close}"
                ))
            }
            (None, several) => {
                let ids = text::listed(several.iter().map(|person| &person.id), 5);
                Err(format!("`{wanted}` fits several students; write one of the ids {ids}"))
            }
        }
    }
}

/// A student's id, with or without quotes.
pub(super) fn text_or_number<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    Ok(match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text.trim().into(),
        other => other.to_string(),
    })
}

fn marks<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    number_in(from, -100_000.0..=100_000.0).map(Some)
}
