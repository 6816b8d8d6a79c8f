//! Gradebooks, feedback zips and Gradescope's results. Each takes its marks from [`gate`].

mod column;
pub mod feedback;
mod gate;
pub mod gradebook;
pub mod gradescope;

use crate::util::text::one_line;
use std::collections::BTreeMap;

/// Whom an export lists for staff, by the reason.
#[derive(Default)]
pub struct Listed(BTreeMap<String, Vec<String>>);

impl Listed {
    fn add(&mut self, reason: impl ToString, who: impl AsRef<[u8]>) {
        self.0.entry(reason.to_string()).or_default().push(one_line(who));
    }

    /// Each reason over its students.
    pub fn paragraphs(&self) -> Vec<String> {
        self.0.iter().map(|(reason, all)| format!("{reason}:\n  {}", all.join("\n  "))).collect()
    }
}
