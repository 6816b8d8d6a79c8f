//! c4grade grades C programming assignments. `docs/design.md` has a map of the source.

mod adjustments;
mod audit;
mod cache;
mod cli;
mod compile;
mod doctor;
mod examiner;
mod export;
mod feedback;
mod files;
mod grading;
mod hash;
mod intake;
mod judge;
mod machine;
mod problem;
mod report;
mod results;
mod sandbox;
mod settings;
mod sheet;
mod shutdown;
mod suite;
mod task;
mod text;
mod time;
mod toml_file;

use std::process::ExitCode;

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($source:expr) => {
        std::sync::LazyLock::new(|| regex_lite::Regex::new($source).expect("a valid pattern"))
    };
}
pub(crate) use pattern;

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == sandbox::LAUNCHER_ARGUMENT) {
        // A launcher's work ends when the harness hangs up, which it sees as an error.
        let _ = sandbox::serve();
        return ExitCode::SUCCESS;
    }
    cli::run().into()
}

/// Makes property tests try the same inputs in every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(4);
    proptest::test_runner::Config {
        cases: 2000,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
