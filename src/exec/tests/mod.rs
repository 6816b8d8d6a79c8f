//! The real compiler and sandbox, without a suite around them.

mod building;
#[cfg(all(target_arch = "x86_64", target_env = "gnu"))]
mod forking;
mod running;

use super::cache::Cache;
use super::compile::USUAL_FLAGS;
use super::machine::Machine;
use super::*;
use std::sync::LazyLock;

static MACHINE: LazyLock<Machine> = LazyLock::new(|| machine(None));

/// `cc`, clang, and any more that `C4GRADE_TEST_COMPILERS` names, with spaces between them.
pub static EVERY_COMPILER: LazyLock<Vec<Machine>> = LazyLock::new(|| {
    let more = std::env::var("C4GRADE_TEST_COMPILERS").unwrap_or_default();
    let usual = ["cc", "clang"].into_iter().filter(|name| which::which(name).is_ok());
    usual.chain(more.split_whitespace()).map(|name| machine(Some(name))).collect()
});

fn machine(cc: Option<&str>) -> Machine {
    Machine::new(cc, &[], None, Cache::default()).unwrap()
}

fn build(machine: &Machine, sources: &Sources) -> Built {
    machine.build(sources, &USUAL_FLAGS.map(String::from), Role::Student).unwrap()
}

#[track_caller]
fn runner(machine: &Machine, sources: &Sources) -> Box<dyn Runner> {
    let built = build(machine, sources);
    let account = built.account();
    built.runner.unwrap_or_else(|| panic!("{}: {account}", version(machine)))
}

fn version(machine: &Machine) -> &str {
    &machine.compiler().unwrap().version
}

fn program(text: &str) -> Sources {
    Sources::of_text("a.c", text)
}

fn stdout(run: Result<Run>) -> String {
    String::from_utf8(run.unwrap().stdout).unwrap()
}
