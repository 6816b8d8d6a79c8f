//! `check --watch`.

use super::program::CheckTarget;
use crate::cli::{Exit, complain, output};
use crate::report::style::{FAINT, paint};
use crate::util::hash;
use anyhow::Result;
use std::io::IsTerminal;
use std::thread::sleep;
use std::time::Duration;

const INTERVAL: Duration = Duration::from_millis(150);

/// Ends only with a signal, or when nothing can be printed.
pub fn forever(programs: &[CheckTarget]) -> Result<Exit> {
    loop {
        let checked = contents(programs);
        if std::io::stdout().is_terminal() && !programs[0].prints_json {
            output::bytes(b"\x1b[2J\x1b[H")?;
        }
        super::check_once(programs).unwrap_or_else(|error| complain(&error));
        output::remark(paint(FAINT, "Watching for changes; Ctrl-C stops."));
        while contents(programs) == checked {
            sleep(INTERVAL);
        }
        // A save may take more than one write.
        sleep(INTERVAL / 3);
    }
}

/// Some editors save by replacing a file, so its contents are watched and not its inode.
fn contents(programs: &[CheckTarget]) -> blake3::Hash {
    let works = programs.iter().map(|program| {
        program.read().map(|work| (work.source, work.bytes)).map_err(|error| error.to_string())
    });
    hash::digest(&works.collect::<Vec<_>>())
}
