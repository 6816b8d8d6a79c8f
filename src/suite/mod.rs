//! One task's settings and cases, validated before anything runs.

mod case;
pub mod case_files;
pub mod compare;
mod course;
pub mod cuts;
mod deliverable;
pub mod dialogue;
pub mod generate;
mod learned;
mod load;
mod origin;
mod programs;
pub mod prompts;
pub mod referee;
#[cfg(test)]
pub mod sample;
pub mod settings;
pub mod shape;
mod slips;
pub mod task;
mod tool;
pub mod unit_tests;

pub use case::{Case, Expected, Files, Input, Stated, Test, Way};
pub use course::Course;
pub use deliverable::Deliverable;
pub use learned::Learned;
pub use load::Inspection;
pub use origin::{LAB_FILE, LARGEST_CASE_FILE, Origin, SETTINGS_FILE};

use crate::c::{Language, NamedBytes, Sources, is_header};
use crate::exec::{Job, Partner};
use crate::results::Marks;
use crate::results::marks::exact;
use crate::util::problem::{refuse, suggestion};
use crate::util::{hash, text};
use anyhow::Result;
use settings::{Compare, Difference, Ignore, Rules, Settings, SettingsFiles};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use task::{Definition, InvalidInput};
use unit_tests::TestFile;

pub struct Suite {
    /// The task's name.
    pub name: String,
    pub origin: Origin,
    pub settings: Settings,
    pub settings_files: SettingsFiles,
    pub definition: Definition,
    /// The files that `[compile] provided` names.
    pub provided: Vec<(String, Vec<u8>)>,
    /// Public before hidden, then in the order of the groups, then by name.
    pub cases: Vec<Case>,
    /// A warning for each.
    unused_files: Vec<String>,
    probes: OnceLock<Result<Vec<Test>, String>>,
    /// From the public cases, and from all.
    learned: [OnceLock<Option<Learned>>; 2],
}

impl Suite {
    pub fn folder(&self) -> PathBuf {
        self.origin.task_folder(&self.name)
    }

    /// In memory only.
    pub fn add_cases(&mut self, cases: impl IntoIterator<Item = Case>) {
        self.cases.extend(cases);
        self.cases.sort_by(|a, b| {
            (a.is_hidden(), a.group, &a.name).cmp(&(b.is_hidden(), b.group, &b.name))
        });
    }

    /// A solution's own files, with those that staff provide.
    pub fn whole_program(&self, own: &Sources) -> Sources {
        let Some(build) = &self.settings.build else {
            return own.clone().with_provided(&self.provided);
        };
        // Staff's own Makefile or command expects their sources where they put them.
        let may_move = self.provided.iter().all(|(name, _)| {
            is_header(name) || Language::is_source(name) && !build.command.contains(name.as_str())
        });
        own.clone().with_provided_in_place(&self.provided, may_move)
    }

    /// What students begin from, each under the name that they know it by.
    pub fn starter_files(&self) -> Result<Vec<NamedBytes>> {
        let each = self.settings.submission.starter.iter().map(|path| {
            let name = path.strip_prefix("starter/").unwrap_or(path);
            Ok((name.into(), crate::util::files::read(&self.folder().join(path))?))
        });
        each.collect()
    }

    /// What students hand in.
    pub fn deliverable(&self) -> Deliverable {
        Deliverable::new(&self.name, &self.settings.submission)
    }

    pub fn public_cases(&self) -> &[Case] {
        &self.cases[..self.cases.partition_point(|case| !case.is_hidden())]
    }

    /// Whether a program of staff's judges stdout, in place of a comparison.
    pub fn has_validator(&self) -> bool {
        self.settings.custom.as_ref().is_some_and(|own| own.validator.is_some())
    }

    /// Whether a program of staff's talks to the student's, and judges it.
    pub fn has_referee(&self) -> bool {
        self.settings.custom.as_ref().is_some_and(|own| own.interactor.is_some())
    }

    /// Each file of unit tests once, the public ones first.
    pub fn test_files(&self) -> Vec<&Arc<TestFile>> {
        let mut seen = HashSet::new();
        let files = self.cases.iter().filter_map(|case| case.test.test_file());
        files.filter(|file| seen.insert(file.program_name())).collect()
    }

    /// Whether any case is other than a unit test.
    pub fn needs_main(&self) -> bool {
        self.cases.is_empty() || self.cases.iter().any(|case| case.test.test_file().is_none())
    }

    /// What the task's `[build]` must leave, if it names a program or any case runs one.
    pub fn built_program(&self) -> Option<&str> {
        let name = self.settings.executable();
        let runs_it = |case: &Case| match &case.test.input.way {
            Way::Command(command) => command.contains(&format!("./{name}")),
            Way::UnitTest(_) => false,
            Way::Program | Way::Dialogue(_) => true,
        };
        let is_named = self.settings.build.as_ref()?.program.is_some();
        (is_named || self.cases.iter().any(runs_it)).then_some(name)
    }

    pub fn max_score(&self) -> Marks {
        Marks::rounded(&self.settings.groups.iter().map(|group| exact(group.marks)).sum())
    }

    /// What each group is worth, rounded so that together they make the maximum.
    pub fn group_marks(&self) -> Vec<Marks> {
        let typed: Vec<_> = self.settings.groups.iter().map(|group| exact(group.marks)).collect();
        Marks::apportion(self.max_score(), &typed, |_, _| false)
    }

    /// What programs get for these bytes: the same if they are exact, and otherwise clean text.
    pub fn stdin_from(&self, bytes: Vec<u8>, is_exact: bool) -> Result<Vec<u8>, InvalidInput> {
        let task = &self.definition.task;
        if !is_exact {
            return Ok(task.clean(&text::decode(&bytes))?.into());
        }
        task.clean(&String::from_utf8_lossy(&bytes))?;
        Ok(bytes)
    }

    /// Whether this would change if it were stored or read as text.
    pub fn needs_exact_bytes(&self, stdin: &[u8]) -> bool {
        !self.stdin_from(stdin.into(), false).is_ok_and(|clean| clean == stdin)
    }

    /// The `Err` says how the reference failed.
    pub fn expected<'a>(&self, test: &'a Test) -> Result<&'a Expected, &'a str> {
        let may_have_prompts =
            self.settings.has_reference() && self.compare(test).ignores(Ignore::Prompts);
        test.expected(&*self.definition.task, may_have_prompts)
    }

    /// Whether an answer is stored with the test, or can be worked out.
    pub fn can_answer(&self, test: &Test) -> bool {
        test.stated.stdout.is_some() || self.settings.has_reference()
    }

    pub fn job(&self, test: &Test) -> Job {
        let job = test.job(self.settings.executable(), self.definition.input_file.as_deref());
        match self.definition.task.referee(test).filter(|_| test.test_file().is_none()) {
            Some(referee) => {
                Job { stdin: Vec::new(), partner: Some(Partner::Referee(referee)), ..job }
            }
            None => job,
        }
    }

    pub fn compare<'a>(&'a self, test: &'a Test) -> &'a Compare {
        test.stated.compare.as_ref().unwrap_or(&self.settings.compare)
    }

    /// The kinds of difference that earn the verdict `format`.
    pub fn format_differences(&self) -> &[Difference] {
        match &self.settings.marking.format_differences {
            Some(named) => named,
            None if self.settings.rules() == Rules::Custom => &Difference::UNSEEN,
            None => &Difference::ALL,
        }
    }

    /// Why no program could print this.
    pub fn overlong(&self, answer: &[u8]) -> Option<String> {
        (answer.len() as u64 > self.settings.limits.for_sandbox().output)
            .then(|| "its answer is longer than `output_kb`; raise that".into())
    }

    /// What staff should know, though the suite can be graded with.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.unused_files.clone();
        warnings.extend(slips::warnings(self));
        if let Some(Err(cause)) = self.probes.get() {
            warnings.push(format!(
                "{}: the generator fails, so feedback has only the cases to go on: {cause}",
                self.name
            ));
        }
        warnings
    }

    /// Covers the settings, the cases, any stored answers and a task's own programs.
    pub fn hash(&self) -> String {
        let cases: Vec<_> = self.cases.iter().map(hash_of_case).collect();
        let mut programs = Vec::new();
        for program in self.settings.custom().programs() {
            let path = self.folder().join(program.file);
            // One that cannot be read gives `error` wherever it is needed.
            let bytes = std::fs::read(&path).unwrap_or_default();
            programs.push((Sources::on_disk("", &path, &bytes), bytes));
        }
        for (name, bytes) in &self.provided {
            programs.push((Sources::of_text(name, ""), bytes.clone()));
        }
        let mut settings = self.settings_files.task.text.clone();
        settings.extend(self.settings_files.lab.as_ref().map(|lab| lab.text.as_str()));
        hash::digest(&(settings, cases, programs)).to_string()
    }

    /// Short, and of the cases alone. It is stored, so it must be the same in every release.
    pub fn cases_hash(&self) -> String {
        hash::digest(&Vec::from_iter(self.cases.iter().map(hash_of_case))).to_hex()[..8].into()
    }

    /// The case whose name is this, or ends in it.
    pub fn case(&self, wanted: &str) -> Result<&Case> {
        if let Some(case) = self.cases.iter().find(|case| case.name == wanted) {
            return Ok(case);
        }
        let wanted = wanted.trim_end_matches(".txt").trim_end_matches(".in");
        let meant: Vec<&Case> =
            self.cases.iter().filter(|case| ends_alike(&case.name, wanted)).collect();
        match meant[..] {
            [case] => Ok(case),
            [] => {
                let public = self.cases.iter().filter(|case| !case.is_hidden());
                let close =
                    suggestion(wanted, public.filter_map(|case| case.name.rsplit('/').next()));
                refuse!(
                    "`{}` has no case `{wanted}` (`c4grade case list` shows them){close}",
                    self.name
                )
            }
            _ => {
                let names = text::listed(meant.iter().map(|case| &case.name), 5);
                refuse!("`{wanted}` could be {names}; give more of the name")
            }
        }
    }

    pub fn case_with(&self, input: &Input) -> Option<&Case> {
        self.cases.iter().find(|case| case.test.input == *input)
    }

    /// A public case that is the same as this test in all but stdin, if there is more to it than that.
    pub fn public_case_like(&self, test: &Test) -> Option<&Case> {
        self.public_cases().iter().find(|case| !test.is_plain() && case.test.is_set_up_as(test))
    }

    /// What is unfair about having this test in this group, if anything.
    pub fn unfair_case(&self, group: usize, test: &Test) -> Option<String> {
        self.definition
            .rulebook
            .as_ref()?
            .unfair_case(&self.settings.groups[group].name, &test.input.text())
    }

    /// Groups whose marks nobody could earn.
    pub fn empty_groups(&self) -> Vec<String> {
        let used: HashSet<usize> = self.cases.iter().map(|case| case.group).collect();
        let mut faults = Vec::new();
        for (index, settings::Group { name, marks, .. }) in self.settings.groups.iter().enumerate()
        {
            if *marks > 0.0 && !used.contains(&index) {
                let cause = format!(
                    "group `{name}` has marks but no cases; add a case, or set its marks to 0"
                );
                faults.push(self.settings_files.fault_near(&format!("\"{name}\""), cause));
            }
        }
        faults
    }

    /// The hidden cases that anyone can read, because they are in the built-in suite too.
    pub fn published_hidden(&self) -> Vec<&Case> {
        if self.settings.rules() == Rules::Custom {
            return Vec::new();
        }
        let published = origin::built_in_inputs();
        let hidden = self.cases.iter().filter(|case| case.is_hidden());
        hidden.filter(|case| published.contains(&case.test.input.stdin)).collect()
    }

    /// Says so, and what to do, if there are any.
    pub fn published_hidden_in_words(&self) -> Option<String> {
        let count = self.published_hidden().len();
        (count > 0).then(|| {
            format!(
                "{} uses {} that anyone can read in c4grade's repository. For a private set, run \
                 `c4grade init .` and then `c4grade case generate --replace-hidden`.",
                self.name,
                text::counted(count, "hidden case")
            )
        })
    }

    /// Whether a student may be shown this input.
    pub fn may_show(&self, input: &Input) -> bool {
        !self.cases.iter().any(|case| case.is_hidden() && case.test.input == *input)
    }
}

/// A plain case hashes as it does in format 1, so that an unchanged suite keeps its hash.
fn hash_of_case(case: &Case) -> [u8; 32] {
    let Test { input, stated, .. } = &case.test;
    if !case.test.is_plain() {
        return hash::digest(&(&case.name, input, stated)).into();
    }
    let answers = stated.stdout.as_ref().map(|answer| Ok::<_, ()>(vec![answer]));
    hash::digest(&(&case.name, &input.stdin, answers)).into()
}

/// Whether one path is the end of the other.
fn ends_alike(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|path| format!("/{path}"));
    one.ends_with(&other) || other.ends_with(&one)
}
