//! `task.toml` and `lab.toml`: every setting and its default.

mod compare;
mod files;
mod games;
mod rubric;
mod submission;
mod values;

pub use compare::{CaseSettings, Compare, Difference, Ignore, Match, Stdout};
pub use files::{LAB_KEYS, SettingsFile, SettingsFiles};
pub use games::{PairCount, ReplaySettings, ScoreSettings, TieBreak};
pub use submission::{FilePattern, Submission};
pub use values::{are_arguments, is_plain_name};

use crate::c::Language;
use crate::exec::compile::USUAL_FLAGS;
use crate::exec::sandbox;
use crate::results::{Criterion, Deadline, HintLevel};
use serde::Deserialize;
use std::time::Duration;
use values::*;

pub const MOST_GROUPS: usize = 1000;

/// How the students' flags start that give a program something, and so hold for staff's too.
const ENABLING_FLAGS: [&str; 9] =
    ["-D", "-U", "-I", "-L", "-l", "-O", "-pthread", "-std=c2", "-std=gnu2"];

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Required in the file, and checked before the rest is read.
    #[serde(rename = "format")]
    pub _format: u32,
    /// What marks and adjustments belong to.
    #[serde(default, deserialize_with = "assignment_name")]
    pub name: Option<String>,
    /// Required, but of either file.
    #[serde(default, deserialize_with = "some_keyword")]
    pub rules: Option<Rules>,
    pub model: Option<String>,
    #[serde(default)]
    pub submission: Submission,
    pub build: Option<BuildSettings>,
    #[serde(default)]
    pub limits: LimitSettings,
    #[serde(default)]
    pub compile: CompileSettings,
    #[serde(default)]
    pub compare: Compare,
    #[serde(default)]
    pub marking: MarkingSettings,
    #[serde(default)]
    pub feedback: FeedbackSettings,
    pub deadline: Option<Deadline>,
    pub replay: Option<ReplaySettings>,
    pub score: Option<ScoreSettings>,
    pub custom: Option<Custom>,
    #[serde(default, rename = "group")]
    pub groups: Vec<Group>,
    /// The task's own.
    #[serde(default, deserialize_with = "rubric::criteria")]
    pub rubric: Vec<Criterion>,
    /// That of `lab.toml`, which is for the lab as a whole and no default for its tasks.
    #[serde(skip)]
    pub lab_rubric: Vec<Criterion>,
}

impl Settings {
    pub fn rules(&self) -> Rules {
        self.rules.unwrap_or_default()
    }

    /// Empty for a built-in task.
    pub fn custom(&self) -> Custom {
        self.custom.clone().filter(|_| self.rules() == Rules::Custom).unwrap_or_default()
    }

    /// False where answers cannot be worked out, and must be stored beside the cases.
    pub fn has_reference(&self) -> bool {
        let custom = self.custom.as_ref();
        self.rules() != Rules::Custom
            || custom.is_some_and(|own| own.reference.is_some() && own.interactor.is_none())
    }

    /// The name that the program runs under.
    pub fn executable(&self) -> &str {
        let built = self.build.as_ref().and_then(|build| build.program.as_deref());
        built.unwrap_or(Language::stem(&self.submission.file))
    }

    /// For staff's own programs, which need not meet the students' standard or warnings.
    pub fn staff_flags(&self) -> Vec<String> {
        if let Some(flags) = self.custom().flags {
            return flags;
        }
        let mut flags = Vec::from(USUAL_FLAGS.map(String::from));
        let mut students = self.compile.flags.iter().cloned();
        while let Some(flag) = students.next() {
            if ENABLING_FLAGS.iter().any(|start| flag.starts_with(start)) && !flags.contains(&flag)
            {
                let is_split = flag.len() == 2 && flag != "-O";
                flags.push(flag);
                flags.extend(students.by_ref().take(usize::from(is_split)));
            }
        }
        flags
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rules {
    Replay,
    Score,
    #[default]
    Custom,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct BuildSettings {
    #[serde(deserialize_with = "command")]
    pub command: String,
    /// What it must leave, by its path from the program's folder.
    #[serde(deserialize_with = "some_inner_path")]
    pub program: Option<String>,
}

impl Default for BuildSettings {
    fn default() -> Self {
        BuildSettings { command: "make".into(), program: None }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct LimitSettings {
    #[serde(deserialize_with = "seconds")]
    pub cpu_seconds: f64,
    #[serde(deserialize_with = "seconds")]
    pub wait_seconds: f64,
    #[serde(deserialize_with = "size")]
    pub memory_mb: f64,
    #[serde(deserialize_with = "size")]
    pub output_kb: f64,
    #[serde(deserialize_with = "head_count")]
    pub processes: u32,
    #[serde(deserialize_with = "head_count")]
    pub threads: u32,
    /// Stored suites have it. Every case now gets its full limit.
    #[serde(rename = "stop_early")]
    _stop_early: bool,
}

impl Default for LimitSettings {
    fn default() -> Self {
        let usual = sandbox::Limits::USUAL;
        LimitSettings {
            cpu_seconds: usual.cpu.as_secs_f64(),
            wait_seconds: usual.wait.as_millis() as f64 / 1000.0,
            memory_mb: (usual.memory >> 20) as f64,
            output_kb: (usual.output >> 10) as f64,
            processes: usual.processes,
            threads: usual.threads,
            _stop_early: false,
        }
    }
}

impl LimitSettings {
    pub fn for_sandbox(&self) -> sandbox::Limits {
        sandbox::Limits {
            cpu: Duration::from_secs_f64(self.cpu_seconds),
            wait: Duration::from_secs_f64(self.wait_seconds),
            memory: (self.memory_mb * 1024.0 * 1024.0) as u64,
            output: (self.output_kb * 1024.0) as u64,
            processes: self.processes,
            threads: self.threads,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct CompileSettings {
    pub flags: Vec<String>,
    /// Staff's files that are built into every program, by their paths from the task's folder.
    #[serde(deserialize_with = "inner_paths")]
    pub provided: Vec<String>,
    /// Functions that a student's own files may not use.
    #[serde(deserialize_with = "function_names")]
    pub forbid: Vec<String>,
    /// Its command or, in a kit, the line that gives its version.
    pub compiler: Option<String>,
}

impl Default for CompileSettings {
    fn default() -> Self {
        CompileSettings {
            flags: USUAL_FLAGS.map(String::from).into(),
            provided: Vec::new(),
            forbid: Vec::new(),
            compiler: None,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct MarkingSettings {
    #[serde(deserialize_with = "share")]
    pub format_credit: f64,
    /// Absent, it is what cannot be seen, or in a built-in task every kind.
    #[serde(deserialize_with = "some_keywords")]
    pub format_differences: Option<Vec<Difference>>,
    pub require_exit_zero: bool,
    /// The share lost for a memory error, a leak or an unset variable.
    #[serde(deserialize_with = "share")]
    pub memory_penalty: f64,
}

impl Default for MarkingSettings {
    fn default() -> Self {
        MarkingSettings {
            format_credit: 0.8,
            format_differences: None,
            require_exit_zero: false,
            memory_penalty: 0.0,
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct FeedbackSettings {
    #[serde(deserialize_with = "crate::util::toml_file::keyword")]
    pub hints: HintLevel,
}

/// Paths are relative to the task's folder.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Custom {
    pub reference: Option<String>,
    #[serde(default, deserialize_with = "some_file_name")]
    pub input_file: Option<String>,
    pub validator: Option<String>,
    pub interactor: Option<String>,
    pub input_validator: Option<String>,
    pub generator: Option<String>,
    pub handout: Option<String>,
    /// For these programs and the model.
    pub flags: Option<Vec<String>>,
}

/// One of the programs that define a task.
pub struct StaffProgram {
    /// The key that names it under `[custom]`.
    pub setting: &'static str,
    pub file: String,
}

impl Custom {
    pub fn programs(&self) -> Vec<StaffProgram> {
        let all = [
            ("reference", &self.reference),
            ("validator", &self.validator),
            ("interactor", &self.interactor),
            ("generator", &self.generator),
            ("input_validator", &self.input_validator),
        ];
        all.into_iter()
            .filter_map(|(setting, file)| Some(StaffProgram { setting, file: file.clone()? }))
            .collect()
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    #[serde(deserialize_with = "file_name")]
    pub name: String,
    #[serde(deserialize_with = "marks")]
    pub marks: f64,
    #[serde(default)]
    pub hint: String,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::toml_file::parse;
    use proptest::prelude::*;
    use std::path::Path;

    proptest! {
        #![proptest_config(crate::util::seeded(2000))]

        #[test]
        fn damaged_settings_are_read_or_refused_at_a_line(damage: Vec<(prop::sample::Index, u8)>) {
            let mut bytes = include_str!("../../../cases/score/task.toml").replace("\n# due", "\n[deadline]\ndue").replace("# time_", "time_").into_bytes();
            for (index, byte) in damage.into_iter().take(6) {
                *index.get_mut(&mut bytes) = byte;
            }
            if let Err(faults) = parse::<Settings>(Path::new("t"), &crate::util::text::decode(&bytes)) {
                prop_assert!(!faults.is_empty() && faults.iter().all(|fault| fault.starts_with("t:")));
            }
        }
    }
}
