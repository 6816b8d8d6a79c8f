//! The kernel's limits on a process. A program gets exactly the sandbox's, or is not run: one that
//! failed under a lower limit from the user's shell would seem to be at fault.

use super::job::{Limits, Role};
use super::wire::{Profile, UNTOUCHED_BYTES};
use anyhow::{Result, bail};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::io;

const STACK_BYTES: u64 = 8 << 20;
const OPEN_FILES: u64 = 128;

/// A limit that a program needs.
struct Needed {
    resource: Resource,
    /// `None` for no limit.
    amount: Option<u64>,
    /// For a message: what it limits, and its flag for `ulimit`.
    name: &'static str,
}

fn needed(profile: Profile, limits: Limits) -> [Needed; 6] {
    // Few programs use the room for what is never touched, so a shell that lacks it is not refused.
    let space = |resource| match (profile.role, profile.address_space, getrlimit(resource).maximum)
    {
        (Role::Student, Some(wanted), Some(granted)) => {
            Some(granted.clamp(wanted - UNTOUCHED_BYTES + (64 << 20), wanted))
        }
        (_, wanted, _) => wanted,
    };
    [
        // Backstops: the watchdog stops a student's program well before these.
        Needed {
            resource: Resource::Cpu,
            amount: Some(limits.cpu.as_secs() + 2),
            name: "seconds of CPU (ulimit -t)",
        },
        Needed {
            resource: Resource::As,
            amount: space(Resource::As),
            name: "bytes of address space (ulimit -v)",
        },
        Needed {
            resource: Resource::Data,
            amount: space(Resource::Data),
            name: "bytes of data (ulimit -d)",
        },
        // One byte more, to tell output that fits exactly from output that was cut off.
        Needed {
            resource: Resource::Fsize,
            amount: Some(limits.output + 1),
            name: "bytes in a file (ulimit -f)",
        },
        Needed {
            resource: Resource::Stack,
            amount: Some(STACK_BYTES),
            name: "bytes of stack (ulimit -s)",
        },
        Needed {
            resource: Resource::Nofile,
            amount: Some(OPEN_FILES),
            name: "open files (ulimit -n)",
        },
    ]
}

/// Raises the launcher's own soft limits as far as they go.
pub fn lift_own() -> io::Result<()> {
    for resource in [Resource::Cpu, Resource::As, Resource::Data, Resource::Fsize, Resource::Nproc]
    {
        let maximum = getrlimit(resource).maximum;
        tolerated_off_linux(setrlimit(resource, Rlimit { current: maximum, maximum }))?;
    }
    Ok(())
}

/// Fails if a hard limit of the user's is below what the program must have.
pub fn check_granted(profile: Profile, limits: Limits) -> Result<()> {
    for Needed { resource, amount, name } in needed(profile, limits) {
        let Some(granted) = getrlimit(resource).maximum else { continue };
        if amount.is_none_or(|amount| amount > granted) {
            let who = if profile.role == Role::Tool {
                "the compiler and staff's programs"
            } else {
                "programs"
            };
            let amount = amount.map_or("no limit".into(), |amount| amount.to_string());
            bail!(
                "this shell has a hard limit of {granted} {name}, and {who} need {amount}; \
                 run c4grade where that limit is higher"
            );
        }
    }
    Ok(())
}

/// Binds the calling process. It does not allocate.
pub fn enter(profile: Profile, limits: Limits) -> io::Result<()> {
    for Needed { resource, amount, .. } in needed(profile, limits) {
        tolerated_off_linux(setrlimit(resource, Rlimit { current: amount, maximum: amount }))?;
    }
    // Linux ignores 0 when it pipes core dumps to a crash reporter, but not 1.
    let core = getrlimit(Resource::Core).maximum.unwrap_or(1).min(1);
    Ok(setrlimit(Resource::Core, Rlimit { current: Some(core), maximum: Some(core) })?)
}

/// macOS refuses most limits on memory, which is checked after the run there.
fn tolerated_off_linux(outcome: rustix::io::Result<()>) -> io::Result<()> {
    if cfg!(target_os = "linux") { Ok(outcome?) } else { Ok(()) }
}
