//! Finds out which protections are in force by running a program that tries to get past them.

use crate::c::Sources;
use crate::exec::Executor;
use crate::exec::compile::USUAL_FLAGS;
use crate::exec::machine::Machine;
use crate::exec::sandbox::{End, Job, Limits, Role};
use anyhow::{Context, Result};
use std::time::Duration;

pub struct Finding {
    pub claim: &'static str,
    pub holds: bool,
    /// Whether `grade` insists on it.
    pub is_needed: bool,
}

pub fn examine(machine: &Machine) -> Result<Vec<Finding>> {
    let flags = USUAL_FLAGS.map(String::from);
    machine.prove_compiler(&flags)?;
    let source = Sources::of_text("probe.c", include_str!("probe.c"));
    let built = machine.build(&source, &flags, Role::Student)?;
    let probe =
        built.runner.with_context(|| format!("cannot build the probe:\n{}", built.messages))?;

    let usual = Limits::USUAL;
    let job = |what: &str, target: &str| Job {
        arguments: vec![what.into(), target.into()],
        ..Job::default()
    };
    let run = |what: &str, target: &str, limits| probe.run(&job(what, target), limits);
    let is_blocked =
        |what: &str, target: &str| anyhow::Ok(run(what, target, usual)?.end == End::Exited(1));
    let bait = tempfile::NamedTempFile::new()?;
    let bait = bait.path().to_str().context("TMPDIR is not UTF-8")?;
    let includer = Sources::of_text(
        "probe.c",
        &format!("#include \"{bait}\"\nint main(void) {{ return 0; }}\n"),
    );
    let sanitized =
        machine.build(&source, &["-fsanitize=address,undefined".into()], Role::Sanitized)?.runner;

    let needed = [
        ("Programs cannot read your files", is_blocked("read", bait)?),
        (
            "Programs cannot write or change the mode of your files",
            is_blocked("write", bait)? && is_blocked("chmod", bait)?,
        ),
        (
            "The compiler cannot read your files",
            machine.build(&includer, &flags, Role::Student)?.runner.is_none(),
        ),
        ("Programs cannot use the network", is_blocked("socket", "")?),
        (
            "Programs cannot signal other processes",
            is_blocked("signal", &std::process::id().to_string())?,
        ),
        ("Programs cannot start other processes", is_blocked("fork", "")?),
        (
            "CPU time is limited",
            run("spin", "", Limits { cpu: Duration::from_millis(20), ..usual })?
                .end
                .is_out_of_time(),
        ),
        (
            "Memory is limited",
            run("allocate", "", Limits { memory: 32 << 20, ..usual })?.end == End::TooMuchMemory,
        ),
    ];
    let optional = [
        (
            "Programs see the same addresses in every run",
            run("address", "a", usual)?.stdout == run("address", "b", usual)?.stdout,
        ),
        ("Programs see the same directory in every run", !is_blocked("path", "")?),
        (
            "Sanitizers can explain crashes",
            sanitized.is_some_and(|probe| {
                probe.run(&job("address", ""), usual).is_ok_and(|run| run.end == End::Exited(0))
            }),
        ),
    ];
    let finding = |is_needed| move |(claim, holds)| Finding { claim, holds, is_needed };
    Ok(needed.map(finding(true)).into_iter().chain(optional.map(finding(false))).collect())
}
