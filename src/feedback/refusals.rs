//! Names the calls that the sandbox refused, since a program that works elsewhere may fail by them.

use crate::grade::JudgedRun;
use crate::results::Diagnosis;

pub const MISTAKE: &str = "refused-call";

/// On the first of these runs that fails, and shows any.
pub fn diagnose(runs: &[JudgedRun]) -> Option<Diagnosis> {
    let calls = runs.iter().find_map(JudgedRun::refused_calls)?;
    let text = format!(
        "Your program calls {calls}, which the grader refuses. It must be one process that uses only its input, its output and files in its own folder."
    );
    Some(Diagnosis::new(MISTAKE, text))
}
