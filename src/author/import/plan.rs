//! What every kind of source is read into, before anything is written.

use super::names::{self, Taken};
use crate::suite::settings::{BuildSettings, Compare, LimitSettings, MOST_GROUPS};
use crate::suite::{Input, Stated, Test};
use crate::util::problem::refuse;
use crate::util::text;
use anyhow::Result;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// What a task is worth where its source gives no marks.
pub const USUAL_MARKS: f64 = 10.0;
/// Of processes and of threads, where the source's own runner sets no limit.
pub const ROOMY_COUNT: u32 = 64;
/// What `[limits]` takes.
const SECONDS: RangeInclusive<f64> = 0.05..=600.0;
const SIZES: RangeInclusive<f64> = 16.0..=16384.0;

/// A whole import.
#[derive(Default)]
pub struct Plan {
    /// Never empty.
    pub tasks: Vec<ImportedTask>,
    pub is_lab: bool,
    /// Those that belong to no one task.
    pub omissions: Omissions,
    pub notes: Vec<String>,
}

/// What was not carried over: for each reason, the names.
#[derive(Default)]
pub struct Omissions(BTreeMap<String, Vec<String>>);

impl Omissions {
    pub fn add(&mut self, name: impl AsRef<str>, reason: impl AsRef<str>) {
        let names = self.0.entry(text::one_line(reason.as_ref())).or_default();
        let name = text::shortened(&text::one_line(name.as_ref()), 300);
        if names.last() != Some(&name) {
            names.push(name);
        }
    }

    pub fn append(&mut self, other: Omissions) {
        for (reason, names) in other.0 {
            self.0.entry(reason).or_default().extend(names);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each reason, and under it at most this many names.
    pub fn lines(&self, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (reason, names) in &self.0 {
            lines.push(format!("{}:", text::capitalised(reason)));
            lines.extend(names.iter().take(most).map(|name| format!("  {name}")));
            if names.len() > most {
                lines.push(format!("  and {} more", names.len() - most));
            }
        }
        lines
    }

    /// To follow an error that says there is nothing to import.
    pub fn explanation(&self) -> String {
        self.lines(5).iter().map(|line| format!("\n  {line}")).collect()
    }
}

/// One task's folder, in memory.
#[derive(Default)]
pub struct ImportedTask {
    pub name: String,
    /// The kind of source, such as "paired files".
    pub kind: &'static str,
    /// The names or patterns of the students' files. Empty means `<task>.c`.
    pub handed_in: Vec<String>,
    pub cases: Vec<ImportedCase>,
    pub groups: Vec<ImportedGroup>,
    pub compare: Compare,
    /// Whether the source says how outputs are compared, and so gives nothing for a near miss.
    pub has_own_rule: bool,
    pub requires_exit_zero: bool,
    pub limits: StatedLimits,
    pub flags: Option<Vec<String>>,
    pub build: Option<BuildSettings>,
    pub provided: Vec<String>,
    pub starter: Vec<String>,
    pub model: Option<String>,
    /// The keys of `[custom]`, each with its path.
    pub custom: BTreeMap<&'static str, String>,
    /// Staff's own files, by path from the task's folder.
    pub files: BTreeMap<String, Vec<u8>>,
    pub omissions: Omissions,
    /// What the instructor should know about what was carried over.
    pub notes: Vec<String>,
}

/// Each is absent where the usual one holds.
#[derive(Default)]
pub struct StatedLimits {
    pub cpu_seconds: Option<f64>,
    pub memory_mb: Option<f64>,
    pub output_kb: Option<f64>,
    /// Of threads too.
    pub processes: Option<u32>,
}

/// A group under the source's name for it, until [`ImportedTask::finish`].
pub struct ImportedGroup {
    pub name: String,
    pub marks: f64,
}

/// A case under the source's name for it, until [`ImportedTask::finish`].
pub struct ImportedCase {
    pub name: String,
    /// An index into the task's groups.
    pub group: usize,
    pub is_hidden: bool,
    pub test: Test,
}

/// A test that is compared as its task's others are, unless it says how.
pub fn test(input: Input, answer: Option<Vec<u8>>, compare: Option<Compare>) -> Test {
    Test::new(input, Stated { stdout: answer, compare, ..Stated::default() })
}

impl ImportedTask {
    /// The index of the group of this name, which is added with no marks if it is new.
    pub fn group(&mut self, name: &str) -> Result<usize> {
        if let Some(index) = self.groups.iter().position(|group| group.name == name) {
            return Ok(index);
        }
        if self.groups.len() == MOST_GROUPS {
            refuse!("`{}` has more than the limit of {MOST_GROUPS} groups; merge some", self.name);
        }
        self.groups.push(ImportedGroup { name: name.into(), marks: 0.0 });
        Ok(self.groups.len() - 1)
    }

    /// Whether a program of staff's takes the place of a comparison.
    pub fn has_judge(&self) -> bool {
        self.custom.contains_key("validator") || self.custom.contains_key("interactor")
    }

    pub fn marks(&self) -> f64 {
        self.groups.iter().map(|group| group.marks).sum()
    }

    /// Adds a public case to the one group.
    pub fn add_public(&mut self, name: &str, test: Test) -> Result<()> {
        let group = self.group("tests")?;
        self.cases.push(ImportedCase { name: name.into(), group, is_hidden: false, test });
        Ok(())
    }

    /// Shares out the usual marks so that every case weighs the same.
    pub fn weigh_cases_equally(&mut self) {
        self.groups.iter_mut().for_each(|group| group.marks = 0.0);
        for case in &self.cases {
            self.groups[case.group].marks += 1.0;
        }
        self.scale_to_usual_marks();
    }

    /// Keeps the groups' shares.
    pub fn scale_to_usual_marks(&mut self) {
        let total = self.marks();
        for group in &mut self.groups {
            // Enough decimals for the most groups that there can be to add up again.
            group.marks = (group.marks / total * USUAL_MARKS * 1e6).round() / 1e6;
        }
    }

    /// Settles the names, the limits and the task's way of comparing.
    pub(super) fn finish(&mut self) -> Result<()> {
        if self.handed_in.is_empty() && self.build.is_none() {
            self.handed_in.push(format!("{}.c", self.name));
        }
        if self.cases.iter().all(|case| case.is_hidden) {
            self.notes.push("Every case is hidden, so `check` has none to run.".into());
        }
        self.settle_line_ends();
        self.settle_names();
        self.settle_compare();
        self.settle_limits()
    }

    /// A program on Windows reads and prints `\n` where its files have `\r\n`.
    fn settle_line_ends(&mut self) {
        let plain = |bytes: &[u8]| text::from_windows(bytes).unwrap_or(bytes.into());
        let mut pairs = self
            .cases
            .iter()
            .map(|case| (&case.test.input.stdin, case.test.stated.stdout.as_ref()));
        let restates = pairs
            .clone()
            .all(|(input, answer)| answer.is_some_and(|answer| plain(answer) == plain(input)));
        if restates && pairs.any(|(input, answer)| answer != Some(input)) {
            let note = "Each answer is its input but for line ends, so those are kept as they are.";
            return self.notes.push(note.into());
        }
        let mut count = 0;
        for Test { input, stated, .. } in self.cases.iter_mut().map(|case| &mut case.test) {
            let given = input.files.values_mut().chain([&mut input.stdin]);
            for bytes in given
                .chain(&mut stated.stdout)
                .chain(&mut stated.stderr)
                .chain(stated.files.values_mut().flatten())
            {
                if let Some(plain) = text::from_windows(bytes) {
                    (*bytes, count) = (plain, count + 1);
                }
            }
        }
        if count > 0 {
            let files = text::counted(count, "text file");
            self.notes.push(format!("Saved on Windows, and now with plain line ends: {files}."));
        }
    }

    fn settle_names(&mut self) {
        let mut groups = Taken::default();
        for group in &mut self.groups {
            group.name = groups.claim(&names::plain(&group.name, "tests"));
        }
        let mut cases = Taken::default();
        let mut last_file = None;
        for case in &mut self.cases {
            let file = case.test.test_file().cloned();
            if let Some((_, name)) =
                last_file.as_ref().filter(|(last, _)| file.as_ref() == Some(last))
            {
                case.name = String::clone(name);
                continue;
            }
            let side = if case.is_hidden { "hidden" } else { "public" };
            let group = &self.groups[case.group].name;
            case.name = cases.claim(&format!("{side}/{group}/{}", names::plain(&case.name, "1")));
            last_file = file.map(|file| (file, case.name.clone()));
        }
    }

    /// The first case's way becomes the task's, and only those that differ keep their own.
    fn settle_compare(&mut self) {
        let Some(first) = self.cases.iter().find_map(|case| case.test.stated.compare.clone())
        else {
            return;
        };
        for case in &mut self.cases {
            case.test.stated.compare.take_if(|compare| *compare == first);
        }
        self.compare = first;
    }

    fn settle_limits(&mut self) -> Result<()> {
        let limits = &mut self.limits;
        for case in &self.cases {
            let answer_kb = case.test.stated.stdout.as_ref().map_or(0, Vec::len).div_ceil(1024);
            let answer_kb = answer_kb as f64;
            if answer_kb > *SIZES.end() {
                refuse!(
                    "{}: its answer is over the limit of 16 MB for an output; make it smaller",
                    case.name
                );
            }
            let needed = (answer_kb * 2.0).min(*SIZES.end());
            if answer_kb > limits.output_kb.unwrap_or(LimitSettings::default().output_kb / 2.0) {
                limits.output_kb = Some(needed);
            }
        }
        for (name, limit, range) in [
            ("cpu_seconds", &mut limits.cpu_seconds, SECONDS),
            ("memory_mb", &mut limits.memory_mb, SIZES),
            ("output_kb", &mut limits.output_kb, SIZES),
        ] {
            if let Some(stated) = limit.filter(|stated| !range.contains(stated)) {
                let nearest = stated.clamp(*range.start(), *range.end());
                let reason = format!("out of c4grade's range, so it is {nearest}");
                self.omissions.add(format!("{name} = {stated}"), reason);
                *limit = Some(nearest);
            }
        }
        Ok(())
    }
}
