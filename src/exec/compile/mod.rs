//! Turns C source into an executable, with the compiler confined like any other program.

pub mod executable;
mod hints;
mod toolchain;

pub use toolchain::Compiler;

use crate::c::Sources;
use crate::exec::sandbox::{End, Job, Limits, Run, Sandbox};
use crate::util::text;
use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::time::Duration;

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    wait: Duration::from_secs(120),
    memory: 512 << 20,
    output: 32 << 20,
};
/// What a task is compiled with if it names no flags.
pub const USUAL_FLAGS: [&str; 4] = ["-std=gnu17", "-O0", "-Wall", "-lm"];

const OUTPUT_NAME: &str = "a.out";
const MESSAGE_BYTES: usize = 6000;

/// What the compiler says when the fault is the machine's and not the source's.
const MACHINE_FAULTS: [&str; 4] = [
    "No space left on device",
    "Disk quota exceeded",
    "Resource temporarily unavailable",
    "Killed signal terminated program",
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Build {
    pub executable: Option<ByteBuf>,
    pub messages: String,
    /// Plain words on why it failed.
    pub hints: Vec<String>,
}

impl Build {
    fn refused(hint: String) -> Build {
        Build { executable: None, messages: String::new(), hints: vec![hint] }
    }
}

impl Compiler {
    /// A source that does not compile is a [`Build`] with no executable, not an `Err`.
    pub fn build(&self, sandbox: &Sandbox, source: &Sources, flags: &[String]) -> Result<Build> {
        if let Some(cause) = &source.unfit {
            return Ok(Build::refused(cause.clone()));
        }
        let mut run = self.attempt(sandbox, source, flags, self.fast_linker)?;
        if is_machines_fault(&run) {
            // A source can make the compiler say anything, so the words alone prove nothing.
            let trial = self.attempt(sandbox, &Sources::trial(), flags, false)?;
            ensure!(
                !is_machines_fault(&trial),
                "the compiler cannot work: {}",
                text::excerpt(trial.stderr, 300)
            );
        }
        // The usual linker has the last word on what does not build.
        if run.end != End::Exited(0) && matches!(run.end, End::Exited(_) | End::Signalled(_)) {
            run = self.attempt(sandbox, source, flags, false)?;
        }
        let messages = without_temporary_names(&text::excerpt(&run.stderr, MESSAGE_BYTES));
        let executable = run.collected.pop().flatten().filter(|bytes| !bytes.is_empty());
        Ok(match run.end {
            End::Exited(0) if executable.is_some() => {
                Build { executable, messages, hints: Vec::new() }
            }
            End::Exited(_) | End::Signalled(_) => {
                Build { executable: None, hints: hints::for_failure(source, &messages), messages }
            }
            End::StillWaiting => bail!("the compiler got no time to run; try fewer --jobs"),
            End::StillComputing | End::TooMuchMemory | End::TooMuchOutput => Build::refused(
                "The compiler ran out of time, memory or space on this file. Look for a huge \
                 array with initial values, or an #include or macro that repeats itself."
                    .into(),
            ),
        })
    }

    fn attempt(
        &self,
        sandbox: &Sandbox,
        source: &Sources,
        flags: &[String],
        fast: bool,
    ) -> Result<Run> {
        let mut arguments = self.own_flags();
        arguments.extend(fast.then(|| "-fuse-ld=gold".into()));
        // The task's flags come last: they override ours, and a library must follow its user.
        arguments.extend(["-o", OUTPUT_NAME, source.name()].map(String::from));
        arguments.extend_from_slice(flags);
        let job = Job {
            arguments,
            files: source.files().to_vec(),
            collect: vec![OUTPUT_NAME.into()],
            ..Job::default()
        };
        sandbox.run(&self.program, &job, LIMITS)
    }
}

fn is_machines_fault(run: &Run) -> bool {
    let messages = String::from_utf8_lossy(&run.stderr);
    run.end != End::Exited(0) && MACHINE_FAULTS.iter().any(|fault| messages.contains(fault))
}

/// The linker names the compiler's temporary file, which differs from run to run.
fn without_temporary_names(messages: &str) -> String {
    static NAME: std::sync::LazyLock<regex_lite::Regex> =
        crate::util::pattern!(r"(\./)?(cc\w{6}|\w+-[0-9a-f]{6})\.[os]\b");
    NAME.replace_all(messages, "program.o").into_owned()
}
