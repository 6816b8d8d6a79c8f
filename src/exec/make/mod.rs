//! Builds a program by a command, such as `make`. What that runs is a student's code, and is confined
//! as any is.

mod calls;

use calls::Compilation;

use super::compile::{Build, Compiler, Messages, is_for_linker};
use super::machine::Shared;
use super::sandbox::{End, Executable, Job, Limits, Program, Role, Run};
use super::{Built, Recipe, commands, compile::executable};
use crate::c::{NamedBytes, Sources};
use crate::util::{hash, text};
use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wait: Duration::from_secs(10),
    memory: 1 << 30,
    output: 32 << 20,
    processes: 256,
    threads: 16,
};
/// Holds a `cc` that is the task's compiler with c4grade's own flags, and that notes each call.
const OWN_FOLDER: &str = ".c4grade";
const CALLS_FILE: &str = ".c4grade/calls";

#[derive(Clone, Copy, serde::Serialize)]
pub struct Make<'a> {
    pub command: &'a str,
    /// The executable that it must leave, if any case runs one.
    pub program: Option<&'a str>,
}

impl Shared {
    pub(super) fn make(self: &Arc<Self>, sources: &Sources, make: Make) -> Result<Built> {
        if let Some(cause) = &sources.unfit {
            return Ok(Build::refused(cause).into());
        }
        let compiler = self.compiler()?;
        let key = hash::digest(&(self.build_key(compiler, sources, &[]).as_bytes(), make));
        let (build, seen): (Build, Compilation) = match self.cache.get(key) {
            Some(known) => known,
            None => {
                self.builds_made.fetch_add(1, Relaxed);
                let made = self.run_build(compiler, sources, make)?;
                if !made.0.may_be_chance {
                    self.cache.put(key, &made);
                }
                made
            }
        };
        let recipe = Recipe { sources: sources.with_units(&seen.units), flags: seen.flags };
        let built = self.loaded(build, &recipe.sources, &recipe.flags, Role::Student)?;
        let doubt = (seen.has_shared_library && make.program.is_some())
            .then(|| "its build makes a shared library, and cases get the program alone".into());
        Ok(Built { seen: (!seen.units.is_empty()).then_some(recipe), doubt, ..built })
    }

    fn run_build(
        &self,
        compiler: &Compiler,
        sources: &Sources,
        make: Make,
    ) -> Result<(Build, Compilation)> {
        let mut job = Job { files: sources.staged(), keeps_stderr: true, ..Job::default() };
        job.files.extend(wrappers(compiler, sources));
        job.collect.extend([CALLS_FILE].into_iter().chain(make.program).map(String::from));
        job.command = Some(format!(
            "export C4GRADE_ROOT=\"$PWD\" PATH=\"$PWD/{OWN_FOLDER}:$PATH\" TMPDIR=\"$PWD/{OWN_FOLDER}\"\n{}",
            make.command
        ));
        // `make` goes on past a unit that fails, so that the others' flags are seen.
        let environment =
            ["SOURCE_DATE_EPOCH=0", "CCACHE_DISABLE=1", "MAKEFLAGS=k"].map(String::from).into();
        let shell =
            Program::new(Role::Student, Executable::Bytes(Vec::new()), Vec::new(), environment);
        let mut run = self.sandbox_for(&job, LIMITS).run(&shell, &job, LIMITS)?;
        let mut collected = std::mem::take(&mut run.collected).into_iter();
        let calls = collected.next().flatten().unwrap_or_default();
        let seen = Compilation::from_calls(&calls, sources, make.program);
        let messages = Messages::parse(&run.stderr);
        let executable = collected.next().flatten();
        let fault = match (run.end, make.program, &executable) {
            (End::Exited(0), Some(name), None) => {
                Some(format!("leaves no program called `{name}`"))
            }
            (End::Exited(0), Some(name), Some(bytes)) => executable::format(bytes)
                .err()
                .map(|cause| format!("leaves a `{name}` that cannot be run: {cause}")),
            (End::Exited(0), None, _) => None,
            _ => {
                commands::check_tools(make.command, &run)?;
                Some(failure_in_words(&run))
            }
        };
        let Some(fault) = fault else {
            let forbidden = compiler.check_forbidden(
                &self.sandbox,
                &sources.with_units(&seen.units),
                &seen.flags,
            )?;
            // Commands need something to be run beside.
            let executable = executable.or(Some(b"#!/bin/sh\nexit 127\n".to_vec().into()));
            let build = Build { executable, messages: messages.shown(), ..Build::default() };
            return Ok((forbidden.unwrap_or(build), seen));
        };
        // An error of the compiler's says more than that the command failed.
        let refusal = messages.errors().next().is_none().then(|| {
            format!(
                "{} {fault}{}",
                text::code(make.command),
                if fault.ends_with(".`") { "" } else { "." }
            )
        });
        let may_be_chance = compiler.may_have_failed_by_chance(&self.sandbox, &messages)?;
        Ok((Build { may_be_chance, ..Build::failed(&messages, refusal) }, seen))
    }
}

/// `cc` and `gcc` are the task's compiler. A Makefile that asks for clang gets it, for the sake of
/// flags that only clang knows.
fn wrappers(compiler: &Compiler, sources: &Sources) -> Vec<NamedBytes> {
    let flags = compiler.own_flags().into_iter().filter(|flag| !is_for_linker(flag));
    let words = [compiler.path()].into_iter().chain(flags).map(|word| text::shell_word(&word));
    let own = Vec::from_iter(words).join(" ");
    let mut commands = BTreeMap::new();
    commands.extend(
        commands::locate("clang").map(|path| ("clang", text::shell_word(&path.to_string_lossy()))),
    );
    commands.extend(["cc", "gcc", compiler.family()].map(|name| (name, own.clone())));
    // So that staff's headers can be included in <>.
    let folders = sources.provided_header_folders().into_iter();
    let headers = String::from_iter(folders.map(|folder| {
        format!(" -idirafter \"$C4GRADE_ROOT\"/{}", text::shell_word(&format!("./{folder}")))
    }));
    let each = commands.into_iter().map(|(name, command)| {
        let script = format!(
            "#!/bin/sh\nprintf '%s\\0' \".${{PWD#\"$C4GRADE_ROOT\"}}\" \"$@\" '' >>\"$C4GRADE_ROOT/{CALLS_FILE}\"\nexec {command}{headers} \"$@\"\n"
        );
        (format!("{OWN_FOLDER}/{name}"), script.into())
    });
    each.collect()
}

fn failure_in_words(run: &Run) -> String {
    match run.end {
        End::StillComputing => {
            format!("was still going after {} s of CPU time", LIMITS.cpu.as_secs())
        }
        End::StillWaiting => "waits for something that does not come".into(),
        End::TooMuchMemory => "needs more than 1 GB of memory".into(),
        End::TooMuchOutput => "writes a file of over 32 MB, or over 2,000 files".into(),
        _ => {
            let stderr = text::printable(&run.stderr);
            let line = stderr.lines().find(|line| line.contains("***")).or(stderr.lines().last());
            let words = line.map(|line| format!(": {}", text::code(&text::shortened(line, 200))));
            format!("fails{}", words.unwrap_or_default())
        }
    }
}
