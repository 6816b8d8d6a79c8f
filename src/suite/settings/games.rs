//! `[replay]` and `[score]`.

use super::values::{some_keyword, spellings};
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ReplaySettings {
    /// Absent, the reference's own spelling is the only one.
    #[serde(deserialize_with = "spellings")]
    pub draw_spellings: Option<Vec<String>>,
}

/// An absent setting keeps the reference's default.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScoreSettings {
    pub centre: Option<Points>,
    pub side: Option<Points>,
    pub pair: Option<Points>,
    pub triple: Option<Points>,
    pub pwp: Option<Points>,
    pub four: Option<Points>,
    #[serde(default, deserialize_with = "some_keyword")]
    pub pair_count: Option<PairCount>,
    #[serde(default, deserialize_with = "some_keyword")]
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
