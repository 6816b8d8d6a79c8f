//! `c4grade mark`: the marking page, served to this machine alone.

mod change;
mod guard;
mod page;
pub mod publish;
mod routes;
mod session;
mod settle;

use super::{Exit, output};
use crate::class::marking;
use crate::util::problem::bad_input;
use crate::util::shutdown::{self, lock};
use anyhow::{Result, anyhow};
use clap::Args;
use guard::Guard;
use session::Session;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;

/// Mark by hand, comment on lines and settle what needs a look, in a browser
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade mark
  c4grade mark --results lab5-reports --marker ta2")]
pub struct Mark {
    /// The folder that `grade` wrote
    #[arg(long, default_value = "reports", value_name = "DIR")]
    results: PathBuf,
    /// Your work is saved as marks/NAME.toml [default: your login]
    #[arg(long, value_name = "NAME")]
    marker: Option<String>,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

/// What the threads share.
struct Server {
    guard: Guard,
    /// Held while the reports are written, and taken before `session`.
    writing: Mutex<()>,
    session: Mutex<Session>,
}

impl Mark {
    pub fn run(self) -> Result<Exit> {
        let marker = self.marker.unwrap_or_else(login);
        marking::check_name(&marker)?;
        let session = Session::open(&self.results, marker)?;
        let port = self.port.unwrap_or(0);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            bad_input!("cannot listen on port {port}: {error}; choose another, or leave out --port")
        })?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        let http =
            tiny_http::Server::from_listener(listener, None).map_err(|error| anyhow!(error))?;
        let server = Arc::new(Server { guard, writing: Mutex::new(()), session: session.into() });

        let at_the_end = server.clone();
        shutdown::finish_with(move || publish::catch_up(&at_the_end));
        let watched = server.clone();
        thread::spawn(move || publish::keep_up(&watched));
        output::say(server.guard.address());
        output::say(format!(
            "Open that in a browser, and keep it to yourself. Each change is saved in {}. Ctrl-C stops.",
            lock(&server.session).own_file().display()
        ));
        loop {
            let request = http.recv()?;
            let server = server.clone();
            // A client that stalls must not hold up the others.
            thread::spawn(move || routes::answer(&server, request));
        }
    }
}

fn login() -> String {
    let mut known = ["USER", "LOGNAME"].into_iter().flat_map(std::env::var);
    known.find(|name| marking::check_name(name).is_ok()).unwrap_or("marker".into())
}
