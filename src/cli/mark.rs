//! `c4grade mark`: the marking page, served to this machine alone.

use super::{Exit, output};
use crate::class::{self, decisions};
use crate::desk::Server;
use crate::report::style;
use anyhow::Result;
use clap::Args;
use std::path::PathBuf;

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

impl Mark {
    pub fn run(self) -> Result<Exit> {
        let marker = self.marker.unwrap_or_else(login);
        decisions::check_name(&marker)?;
        let warn = |words: &str| output::remark(style::warning(words));
        let port = self.port.unwrap_or(0);
        let server = Server::new(&self.results, marker.clone(), port, class::machine, warn)?;
        output::say(server.address());
        output::say(format!(
            "Open that in a browser, and keep it to yourself. Each change is saved in {}. Ctrl-C stops.",
            server.marks_folder().join(format!("{marker}.toml")).display()
        ));
        server.serve().map(|()| Exit::Done)
    }
}

fn login() -> String {
    let mut known = ["USER", "LOGNAME"].into_iter().flat_map(std::env::var);
    known.find(|name| decisions::check_name(name).is_ok()).unwrap_or("marker".into())
}
