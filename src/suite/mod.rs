//! One task's settings and cases, validated before anything runs.

pub mod compare;
mod course;
mod custom;
pub mod generate;
mod load;
mod origin;
pub mod settings;
pub mod task;

pub use course::Course;
pub use origin::{Assignment, Origin, SETTINGS_FILE};

use crate::c::Sources;
use crate::results;
use crate::results::Marks;
use crate::results::marks::exact;
use crate::suite::settings::Settings;
use crate::suite::task::Task;
use crate::util::problem::refuse;
use crate::util::{hash, text};
use anyhow::Result;
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::OnceLock;

const PROBE_SEED: u64 = 0xC4;

pub struct Suite {
    /// The task's name.
    pub name: String,
    pub origin: Origin,
    pub settings: Settings,
    pub settings_text: String,
    pub task: Box<dyn Task>,
    /// Public before hidden, then in the order of the groups, then by name.
    pub cases: Vec<Case>,
    probes: OnceLock<Vec<Question>>,
}

pub struct Case {
    /// `public/<group>/<name>` or `hidden/<group>/<name>`.
    pub name: String,
    /// An index into the settings' groups.
    pub group: usize,
    pub path: PathBuf,
    pub question: Question,
}

impl Case {
    pub fn is_hidden(&self) -> bool {
        results::is_hidden(&self.name)
    }
}

/// A valid input, with its answers worked out when they are first needed.
#[derive(Clone)]
pub struct Question {
    pub input: String,
    answers: OnceLock<Result<Vec<String>, String>>,
}

impl Question {
    pub fn new(input: String) -> Question {
        Question { input, answers: OnceLock::new() }
    }

    /// How much there is to read, once the answer has been worked out.
    pub fn size(&self) -> usize {
        let answer = self.answers.get().and_then(|answers| answers.as_ref().ok()?.first());
        self.input.len() + answer.map_or(0, String::len)
    }

    /// The reference's own first, and never none.
    pub fn answers(&self, task: &dyn Task) -> Result<&[String], &str> {
        let work_out = || task.answers(&self.input).map_err(|error| format!("{error:#}"));
        self.answers.get_or_init(work_out).as_deref().map_err(String::as_str)
    }
}

impl Suite {
    pub fn folder(&self) -> PathBuf {
        self.origin.task_folder(&self.name)
    }

    pub fn sort_cases(&mut self) {
        self.cases.sort_by_cached_key(|case| (case.is_hidden(), case.group, case.name.clone()));
    }

    pub fn settings_path(&self) -> PathBuf {
        self.folder().join(SETTINGS_FILE)
    }

    pub fn max_score(&self) -> Marks {
        Marks::rounded(&self.settings.groups.iter().map(|group| exact(group.marks)).sum())
    }

    /// What each group is worth, rounded so that together they make the maximum.
    pub fn group_marks(&self) -> Vec<Marks> {
        let typed: Vec<_> = self.settings.groups.iter().map(|group| exact(group.marks)).collect();
        Marks::apportion(self.max_score(), &typed, |_, _| false)
    }

    pub fn group_name(&self, case: &Case) -> &str {
        &self.settings.groups[case.group].name
    }

    /// Covers the settings, the cases, any stored answers and a task's own programs.
    pub fn hash(&self) -> String {
        let of_case = |case: &Case| {
            let stored = (!self.task.has_reference()).then(|| case.question.answers(&*self.task));
            *hash::of(&(&case.name, &case.question.input, stored)).as_bytes()
        };
        let of_program = |(_, path): (&str, PathBuf)| {
            let bytes = std::fs::read(&path).unwrap_or_default();
            (Sources::on_disk("", &path, &bytes), bytes)
        };
        let cases: Vec<_> = self.cases.iter().map(of_case).collect();
        let programs: Vec<_> = self.task.programs().into_iter().map(of_program).collect();
        hash::of(&(&self.settings_text, cases, programs)).to_string()
    }

    /// The case whose name is this, or ends in it.
    pub fn case(&self, wanted: &str) -> Result<&Case> {
        let wanted = wanted.trim_end_matches(".txt");
        let is_meant = |case: &&Case| {
            let (ends, is_inside) = (format!("/{}", case.name), format!("/{wanted}"));
            ends.ends_with(&is_inside) || is_inside.ends_with(&ends)
        };
        match self.cases.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [case] => Ok(case),
            [] => {
                let public = self.cases.iter().filter(|case| !case.is_hidden());
                let close = crate::util::problem::suggestion(
                    wanted,
                    public.filter_map(|c| c.name.rsplit('/').next()),
                );
                refuse!(
                    "`{}` has no case `{wanted}` (`c4grade case list` shows them){close}",
                    self.name
                )
            }
            ref several => {
                let names = text::listed(several.iter().map(|case| &case.name), 5);
                refuse!("`{wanted}` could be {names}; give more of the name")
            }
        }
    }

    /// Groups whose marks nobody could earn.
    pub fn empty_groups(&self) -> Vec<String> {
        let groups = self.settings.groups.iter().enumerate();
        let empty = groups
            .filter(|(at, group)| group.marks > 0.0 && !self.cases.iter().any(|c| c.group == *at));
        let fault = |name: &str| {
            let line = crate::util::toml_file::line_of(&self.settings_text, &format!("\"{name}\""));
            let cause =
                format!("group `{name}` has marks but no cases; add a case, or set its marks to 0");
            crate::util::problem::at_line(&self.settings_path(), line, cause)
        };
        empty.map(|(_, group)| fault(&group.name)).collect()
    }

    /// The hidden cases that anyone can read, because they are in the built-in suite too.
    pub fn published_hidden(&self) -> Vec<&Case> {
        let tasks = Origin::BuiltIn.tasks().into_iter();
        let files = tasks.flat_map(|task| Origin::BuiltIn.case_files(&task).unwrap_or_default());
        let published: HashSet<Vec<u8>> = files.map(|(_, bytes)| bytes).collect();
        let is_published = |case: &&Case| published.contains(case.question.input.as_bytes());
        self.cases.iter().filter(|case| case.is_hidden()).filter(is_published).collect()
    }

    /// Whether a student may be shown this input.
    pub fn may_show(&self, input: &str) -> bool {
        !self.cases.iter().any(|case| case.is_hidden() && case.question.input == input)
    }

    /// Generated inputs for finding out what a failing program does. The same in every run.
    pub fn probes(&self) -> &[Question] {
        self.probes.get_or_init(|| {
            let mut random = task::seeded(PROBE_SEED);
            let make = |order: Vec<String>| self.generated(&mut random, &order);
            self.task.probe_orders().into_iter().filter_map(make).collect()
        })
    }

    /// A random input that a student may be shown, if the task can make and answer one.
    pub fn generated(&self, random: &mut task::Random, wanted: &[String]) -> Option<Question> {
        let made =
            task::generate(&*self.task, random, wanted, 20_000, &|input| self.may_show(input));
        made.ok().flatten().filter(|_| self.task.has_reference()).map(Question::new)
    }
}
