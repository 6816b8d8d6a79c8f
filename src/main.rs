//! c4grade grades C programming assignments. `docs/design.md` has a map of the source.

mod author;
mod c;
mod class;
mod cli;
mod desk;
mod exec;
mod feedback;
mod games;
mod grade;
mod lms;
mod report;
mod results;
mod score;
mod similar;
mod suite;
mod util;

use std::process::ExitCode;

fn main() -> ExitCode {
    exec::sandbox::serve_if_asked();
    cli::run().into()
}
