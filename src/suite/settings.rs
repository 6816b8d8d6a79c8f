//! `task.toml`: every setting, its default and its range.

use crate::exec::compile::USUAL_FLAGS;
use crate::exec::sandbox;
use crate::util::time::Time;
use crate::util::toml_file::number_in;
use jiff::tz::TimeZone;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use std::time::Duration;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// Required in the file, and checked before the rest is read.
    #[serde(rename = "format")]
    pub _format: u32,
    pub rules: Rules,
    pub model: Option<String>,
    #[serde(default)]
    pub submission: Submission,
    #[serde(default)]
    pub limits: Limits,
    #[serde(default)]
    pub compile: Compile,
    #[serde(default)]
    pub marking: Marking,
    pub deadline: Option<Deadline>,
    pub replay: Option<Replay>,
    pub score: Option<Score>,
    pub custom: Option<Custom>,
    #[serde(rename = "group")]
    pub groups: Vec<Group>,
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
pub struct Submission {
    #[serde(deserialize_with = "c_file_name")]
    pub file: String,
    pub accept_wrong_name: bool,
}

impl Default for Submission {
    fn default() -> Self {
        Submission { file: "connect.c".into(), accept_wrong_name: false }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Limits {
    #[serde(deserialize_with = "seconds")]
    pub cpu_seconds: f64,
    #[serde(deserialize_with = "seconds")]
    pub wait_seconds: f64,
    #[serde(deserialize_with = "size")]
    pub memory_mb: f64,
    #[serde(deserialize_with = "size")]
    pub output_kb: f64,
    pub stop_early: bool,
}

impl Default for Limits {
    fn default() -> Self {
        let usual = sandbox::Limits::USUAL;
        Limits {
            cpu_seconds: usual.cpu.as_secs_f64(),
            wait_seconds: usual.wait.as_millis() as f64 / 1000.0,
            memory_mb: (usual.memory >> 20) as f64,
            output_kb: (usual.output >> 10) as f64,
            stop_early: true,
        }
    }
}

impl Limits {
    pub fn for_sandbox(&self) -> sandbox::Limits {
        sandbox::Limits {
            cpu: Duration::from_secs_f64(self.cpu_seconds),
            wait: Duration::from_secs_f64(self.wait_seconds),
            memory: (self.memory_mb * 1024.0 * 1024.0) as u64,
            output: (self.output_kb * 1024.0) as u64,
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Compile {
    pub flags: Vec<String>,
}

impl Default for Compile {
    fn default() -> Self {
        Compile { flags: USUAL_FLAGS.map(String::from).into() }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Marking {
    #[serde(deserialize_with = "share")]
    pub format_credit: f64,
    pub require_exit_zero: bool,
}

impl Default for Marking {
    fn default() -> Self {
        Marking { format_credit: 0.8, require_exit_zero: false }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deadline {
    pub due: Time,
    #[serde(deserialize_with = "time_zone")]
    pub time_zone: TimeZone,
    /// The share of the score lost for each day or part of one. Absent, late work is refused.
    #[serde(default, deserialize_with = "some_share")]
    pub penalty_per_day: Option<f64>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Replay {
    /// Absent, the reference's own spelling is the only one.
    #[serde(deserialize_with = "spellings")]
    pub draw_spellings: Option<Vec<String>>,
}

/// An absent setting keeps the reference's default.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Score {
    pub centre: Option<Points>,
    pub side: Option<Points>,
    pub pair: Option<Points>,
    pub triple: Option<Points>,
    pub pwp: Option<Points>,
    pub four: Option<Points>,
    pub pair_count: Option<PairCount>,
    pub tie_break: Option<TieBreak>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "i64")]
pub struct Points(pub i64);

impl TryFrom<i64> for Points {
    type Error = String;

    /// Small enough that any board's score fits a student's `int`.
    fn try_from(points: i64) -> Result<Points, String> {
        match points {
            0..=1_000_000 => Ok(Points(points)),
            _ => Err(format!("{points} is out of range; write 0 to 1000000")),
        }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PairCount {
    EachEnd,
    Once,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TieBreak {
    Lowest,
    Highest,
}

/// Paths are relative to the task's folder.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Custom {
    pub reference: Option<String>,
    #[serde(default, deserialize_with = "some_file_name")]
    pub input_file: Option<String>,
    pub validator: Option<String>,
    pub generator: Option<String>,
    pub handout: Option<String>,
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

/// Whether this can name a file in one folder, and cannot be taken for a flag.
pub fn is_plain_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_. ".contains(c);
    name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed) && name.len() <= 200
}

fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
    is_valid: impl Fn(&T) -> bool,
    advice: &str,
) -> Result<T, D::Error> {
    Some(T::deserialize(from)?).filter(is_valid).ok_or_else(|| D::Error::custom(advice))
}

fn file_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let advice = "write a name of letters, digits, `-`, `_` and `.`, with no folder";
    checked(from, |name: &String| is_plain_name(name), advice)
}

fn some_file_name<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    file_name(from).map(Some)
}

fn c_file_name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let advice = "write the name of a C file with no folder, such as \"connect.c\"";
    checked(from, |name: &String| is_plain_name(name) && name.ends_with(".c"), advice)
}

fn spellings<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Vec<String>>, D::Error> {
    let is_line = |text: &String| !text.trim().is_empty() && !text.contains(char::is_control);
    let advice = "write at least one spelling, each of one line, such as [\"Draw result\"]";
    checked(from, |all: &Vec<String>| !all.is_empty() && all.iter().all(is_line), advice).map(Some)
}

fn time_zone<'de, D: Deserializer<'de>>(from: D) -> Result<TimeZone, D::Error> {
    let name = String::deserialize(from)?;
    let cause = format!("`{name}` is not a time zone; write one such as \"Asia/Singapore\"");
    TimeZone::get(&name).map_err(|_| D::Error::custom(cause))
}

fn seconds<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    number_in(from, 0.05..=600.0)
}

fn size<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    number_in(from, 16.0..=16384.0)
}

fn marks<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    number_in(from, 0.0..=100_000.0)
}

fn share<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    number_in(from, 0.0..=1.0)
}

fn some_share<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    share(from).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::toml_file::parse;
    use proptest::prelude::*;
    use std::path::Path;

    proptest! {
        #![proptest_config(crate::util::seeded())]

        #[test]
        fn damaged_settings_are_read_or_refused_at_a_line(damage: Vec<(prop::sample::Index, u8)>) {
            let mut bytes = include_str!("../../cases/score/task.toml").replace("\n# due", "\n[deadline]\ndue").replace("# time_", "time_").into_bytes();
            for (index, byte) in damage.into_iter().take(6) {
                *index.get_mut(&mut bytes) = byte;
            }
            if let Err(faults) = parse::<Settings>(Path::new("t"), &crate::util::text::decode(&bytes)) {
                prop_assert!(!faults.is_empty() && faults.iter().all(|fault| fault.starts_with("t:")));
            }
        }
    }
}
