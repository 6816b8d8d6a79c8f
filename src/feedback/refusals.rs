//! Names the calls that the sandbox refused, since a program that works elsewhere may fail by them.

use crate::grade::JudgedRun;
use crate::results::Diagnosis;
use crate::suite::Suite;
use crate::util::text::counted;

pub const MISTAKE: &str = "refused-call";

/// On the first of these runs that fails, and shows any.
pub fn diagnose(suite: &Suite, runs: &[JudgedRun]) -> Option<Diagnosis> {
    let calls = runs.iter().find_map(JudgedRun::refused_calls)?;
    let limits = suite.settings.limits;
    let size = match limits.for_sandbox().is_single() {
        true => "be one process that uses".into(),
        false => format!(
            "keep to {} and {} at a time, and use",
            processes(limits.processes),
            counted(limits.threads as usize, "thread")
        ),
    };
    let text = format!(
        "Your program calls {calls}, which the grader refuses. It must {size} only its input, its output and files in its own folder."
    );
    Some(Diagnosis::new(MISTAKE, text))
}

fn processes(count: u32) -> String {
    format!("{count} process{}", if count == 1 { "" } else { "es" })
}
