//! The account that root has programs run under.

use crate::util::problem::{bad_input, refuse};
use anyhow::Result;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct User {
    pub uid: u32,
    pub gid: u32,
}

impl User {
    /// For `--run-as`.
    pub fn named(name: &str) -> Result<User> {
        if !rustix::process::geteuid().is_root() {
            refuse!("--run-as works only for root; leave it out");
        }
        let user = id("-u", name).zip(id("-g", name)).map(|(uid, gid)| User { uid, gid });
        user.ok_or_else(|| bad_input!("--run-as: there is no user `{name}`; try `nobody`"))
    }
}

/// What the system's `id` says of a user, if it knows them.
fn id(flag: &str, name: &str) -> Option<u32> {
    let output = std::process::Command::new("id").args([flag, "--", name]).output();
    let output = output.inspect_err(|error| tracing::debug!("cannot run `id`: {error}")).ok()?;
    String::from_utf8_lossy(&output.stdout).trim().parse().ok()
}
