//! Finds out which protections are in force by running a program that tries to get past them.

use crate::c::Sources;
use crate::exec::compile::USUAL_FLAGS;
use crate::exec::machine::Machine;
use crate::exec::sandbox::{End, Job, Limits, Role};
use crate::exec::{Built, Executor, Runner};
use anyhow::{Context, Result};
use std::time::Duration;

const PROBE: &str = include_str!("probe.c");

/// One thing that was tried.
pub struct Finding {
    pub claim: &'static str,
    pub holds: bool,
    /// Whether `grade` insists on it.
    pub is_needed: bool,
}

/// The needed findings, and then the optional ones.
pub fn examine(machine: &Machine) -> Result<Vec<Finding>> {
    machine.prove_compiler(&USUAL_FLAGS.map(String::from))?;
    let built = build(machine, PROBE)?;
    let probe =
        built.runner.with_context(|| format!("cannot build the probe:\n{}", built.messages))?;
    let mut findings = protections(machine, &*probe)?;
    findings.extend(for_several_processes(&*probe)?);
    findings.extend(comforts(machine, &*probe)?);
    Ok(findings)
}

fn protections(machine: &Machine, probe: &dyn Runner) -> Result<Vec<Finding>> {
    let bait = tempfile::NamedTempFile::new()?;
    let bait = bait.path().to_str().context("TMPDIR is not UTF-8")?;
    let includer = format!("#include \"{bait}\"\nint main(void) {{ return 0; }}\n");
    let own_id = std::process::id().to_string();
    let brief = Limits { cpu: Duration::from_millis(20), ..Limits::USUAL };
    let small = Limits { memory: 32 << 20, ..Limits::USUAL };
    let claims = [
        ("Programs cannot read your files", is_blocked(probe, "read", bait)?),
        (
            "Programs cannot write or change the mode of your files",
            is_blocked(probe, "write", bait)? && is_blocked(probe, "chmod", bait)?,
        ),
        ("The compiler cannot read your files", build(machine, &includer)?.runner.is_none()),
        ("Programs cannot use the network", is_blocked(probe, "socket", "")?),
        ("Programs cannot signal other processes", is_blocked(probe, "signal", &own_id)?),
        ("Programs cannot start other processes", is_blocked(probe, "fork", "")?),
        ("CPU time is limited", probe.run(&job("spin", ""), brief)?.end.is_out_of_time()),
        ("Memory is limited", probe.run(&job("allocate", ""), small)?.end == End::TooMuchMemory),
    ];
    Ok(claims.map(|(claim, holds)| Finding { claim, holds, is_needed: true }).into())
}

/// A machine that cannot trace programs gives `error` on the tasks that need that, and on no others.
fn for_several_processes(probe: &dyn Runner) -> Result<Vec<Finding>> {
    let bait = tempfile::NamedTempFile::new()?;
    let bait = bait.path().to_string_lossy();
    let own_id = std::process::id().to_string();
    let four = Limits { processes: 4, ..Limits::USUAL };
    let end = |action, target: &str, limits| {
        probe.run(&job(action, target), limits).ok().map(|run| run.end)
    };
    let is_blocked = |action, target: &str| end(action, target, four) == Some(End::Exited(1));
    let brief = Limits { cpu: Duration::from_millis(20), ..four };
    let small = Limits { memory: 32 << 20, ..four };
    let claims = [
        ("Where a task allows processes, their number is limited", is_blocked("swarm", "")),
        (
            "A program's children cannot reach your files, the network or other processes",
            is_blocked("child-read", &bait)
                && is_blocked("child-socket", "")
                && is_blocked("child-signal", &own_id),
        ),
        (
            "The time and memory of its children count",
            end("child-spin", "", brief) == Some(End::StillComputing)
                && end("child-allocate", "", small) == Some(End::TooMuchMemory),
        ),
    ];
    Ok(claims.map(|(claim, holds)| Finding { claim, holds, is_needed: false }).into())
}

fn comforts(machine: &Machine, probe: &dyn Runner) -> Result<Vec<Finding>> {
    let refused = probe.run(&job("socket", ""), Limits::USUAL)?.refused_calls;
    let claims = [
        ("Programs see the same addresses in every run", is_repeated(probe, "address")?),
        ("Programs see the same directory in every run", !is_blocked(probe, "path", "")?),
        ("Programs see the same clock and process id in every run", is_repeated(probe, "clock")?),
        ("Unset variables start at 0", machine.compiler()?.warning().is_none()),
        ("Reports can name the calls that were refused", refused == ["socket"]),
    ];
    Ok(claims.map(|(claim, holds)| Finding { claim, holds, is_needed: false }).into())
}

fn build(machine: &Machine, text: &str) -> Result<Built> {
    machine.build(&Sources::of_text("probe.c", text), &USUAL_FLAGS.map(String::from), Role::Student)
}

fn job(action: &str, target: &str) -> Job {
    Job { arguments: vec![action.into(), target.into()], ..Job::default() }
}

fn is_blocked(probe: &dyn Runner, action: &str, target: &str) -> Result<bool> {
    Ok(probe.run(&job(action, target), Limits::USUAL)?.end == End::Exited(1))
}

/// The targets differ only so that the second run is not remembered from the first.
fn is_repeated(probe: &dyn Runner, action: &str) -> Result<bool> {
    let first = probe.run(&job(action, "a"), Limits::USUAL)?;
    Ok(first.stdout == probe.run(&job(action, "b"), Limits::USUAL)?.stdout)
}
