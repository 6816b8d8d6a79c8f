//! Other builds of a program, each made when it is first needed.

use super::machine::Shared;
use super::runner::CachedRunner;
use super::{Job, Limits, Pause, Role, Runner};
use crate::c::{Sources, locals};
use anyhow::{Result, anyhow};
use std::sync::{Arc, OnceLock};

const LISTENER_OBJECT: &str = "c4grade-listener.o";
/// As `listener.c` has it.
const PAUSES_FILE: &str = ".c4grade-pauses";

/// The `Err` is the machine's fault, and `None` is a program that does not build in this way.
type Variant = OnceLock<Result<Option<Box<CachedRunner>>, String>>;

pub struct Variants {
    pub sources: Sources,
    flags: Vec<String>,
    role: Role,
    unzeroed: Variant,
    listening: Variant,
}

impl Variants {
    pub fn new(sources: &Sources, flags: &[String], role: Role) -> Variants {
        let (unzeroed, listening) = Default::default();
        Variants { sources: sources.clone(), flags: flags.into(), role, unzeroed, listening }
    }

    /// With its variables left unset, if setting them could take any time to speak of.
    pub fn unzeroed(&self, machine: &Arc<Shared>) -> Result<Option<&CachedRunner>> {
        made(&self.unzeroed, || {
            let flag = machine.compiler()?.unzeroing_flag();
            let Some(flag) = flag.filter(|_| locals::may_be_large(self.sources.files())) else {
                return Ok(None);
            };
            machine.runner(&self.sources, &[&self.flags[..], &[flag]].concat(), self.role)
        })
    }

    /// None unless the build that listens prints this `stdout` too.
    pub fn pauses(
        &self,
        machine: &Arc<Shared>,
        job: &Job,
        limits: Limits,
        stdout: &[u8],
    ) -> Result<Vec<Pause>> {
        let listening = made(&self.listening, || {
            let listener = Sources::of_text("listener.c", include_str!("listener.c"));
            let sources = self
                .sources
                .with_file(LISTENER_OBJECT, &machine.own_object("the listener", &listener)?);
            // The object is not in the language that a flag may have named.
            let flags = [&self.flags[..], &["-xnone".into(), LISTENER_OBJECT.into()]].concat();
            machine.runner(&sources, &flags, self.role)
        })?;
        let Some(listening) = listening else { return Ok(Vec::new()) };
        let mut job = job.clone();
        job.collect.push(PAUSES_FILE.into());
        let mut run = listening.run_in_full(&job, Limits { cpu: limits.cpu * 4, ..limits })?;
        let notes =
            run.collected.pop().flatten().filter(|_| run.stdout == stdout).unwrap_or_default();
        let notes = String::from_utf8_lossy(&notes);
        let pauses = Vec::from_iter(notes.lines().filter_map(|line| {
            let (printed, read) = line.split_once(' ')?;
            Some(Pause { printed: printed.parse().ok()?, read: read.parse().ok()? })
        }));
        // The program could have written these itself.
        let is_sound = pauses.is_sorted_by_key(|pause| pause.printed)
            && pauses
                .iter()
                .all(|pause| pause.printed <= stdout.len() && pause.read <= job.stdin.len());
        Ok(if is_sound { pauses } else { Vec::new() })
    }
}

fn made(
    variant: &Variant,
    make: impl FnOnce() -> Result<Option<CachedRunner>>,
) -> Result<Option<&CachedRunner>> {
    let made =
        variant.get_or_init(|| Ok(make().map_err(|cause| format!("{cause:#}"))?.map(Box::new)));
    made.as_ref().map(Option::as_deref).map_err(|cause| anyhow!("{cause}"))
}
