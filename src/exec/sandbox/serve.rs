//! The life of a launcher process: it runs one job after another until the harness goes.

use super::launcher::Launcher;
use super::wire::Step;
use super::{child, wire};
use anyhow::Result;
use std::fs::File;
use std::io::{self, BufReader};
use std::os::fd::AsFd;

/// The first argument that makes this executable a launcher.
pub const ARGUMENT: &str = "--launcher";

/// Does not return if this process was started as a launcher.
pub fn serve_if_asked() {
    if std::env::args_os().nth(1).is_none_or(|argument| argument != ARGUMENT) {
        return;
    }
    match serve() {
        Err(cause) if !is_hang_up(&cause) => {
            anstream::eprintln!("the sandbox failed: {cause:#}");
            std::process::exit(3)
        }
        _ => std::process::exit(0),
    }
}

#[cfg(all(test, target_os = "linux"))]
#[used]
#[unsafe(link_section = ".init_array")]
/// The executable of the unit tests has another `main`, and must be its own launcher too.
static SERVE_BEFORE_TESTS: extern "C" fn() = {
    extern "C" fn start() {
        serve_if_asked();
    }
    start
};

fn is_hang_up(cause: &anyhow::Error) -> bool {
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    let kind = cause.downcast_ref().map(io::Error::kind);
    matches!(kind, Some(UnexpectedEof | BrokenPipe | ConnectionReset))
}

fn serve() -> Result<()> {
    // SAFETY: nothing has run in this process yet.
    unsafe { child::shed_inheritance() };
    let mut channel = BufReader::new(File::from(io::stdin().as_fd().try_clone_to_owned()?));
    let mut launcher = match Launcher::new(wire::receive(&mut channel)?) {
        Ok(launcher) => launcher,
        Err(cause) => return wire::send(channel.get_mut(), &Err::<(), _>(format!("{cause:#}"))),
    };
    wire::send(channel.get_mut(), &Ok::<_, String>(launcher.protections))?;
    loop {
        let reply = launcher.run(wire::receive(&mut channel)?, &mut |printed| {
            wire::send(channel.get_mut(), &Ok::<_, String>(Step::Waiting(printed.into())))?;
            wire::receive(&mut channel)
        });
        let reply = reply.map(Step::Ended);
        wire::send(channel.get_mut(), &reply.map_err(|cause| format!("{cause:#}")))?;
    }
}
