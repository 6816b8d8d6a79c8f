//! c4grade grades C programming assignments. `docs/design.md` has a map of the source.

mod author;
mod c;
mod class;
mod cli;
mod exec;
mod games;
mod grade;
mod report;
mod results;
mod suite;
mod util;

use exec::sandbox;
use std::process::ExitCode;

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == sandbox::LAUNCHER_ARGUMENT) {
        // A launcher's work ends when the harness hangs up, which it sees as an error.
        let _ = sandbox::serve();
        return ExitCode::SUCCESS;
    }
    cli::run().into()
}
