//! Landlock: a program reads what it is given, and writes only in its own directory.

use crate::exec::sandbox::child::check;
use crate::exec::sandbox::job::{Program, Role};
use crate::exec::sandbox::scratch::Scratch;
use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

/// The newest version whose rights these rules were written for. An older kernel enforces the
/// rights that it knows, and the system call filter stands in for the rest.
const WRITTEN_FOR: ABI = ABI::V6;

/// What one program may do with files, ready for each of its runs to enter.
pub struct FileRules {
    ruleset: OwnedFd,
    may_read_itself: bool,
}

impl AsRawFd for FileRules {
    fn as_raw_fd(&self) -> RawFd {
        self.ruleset.as_raw_fd()
    }
}

/// The kernel's version of Landlock, or a negative number if it has none.
fn version() -> libc::c_long {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION) }
}

/// Whether Landlock keeps a program's signals to itself, as it does from Linux 6.12.
pub fn are_signals_scoped() -> bool {
    version() >= 6
}

impl FileRules {
    pub fn are_available() -> bool {
        version() >= 1
    }

    pub fn new(program: &Program, scratch: &Scratch, is_traced: bool) -> Result<FileRules> {
        let read = AccessFs::from_read(WRITTEN_FOR);
        let write = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
        let mut own = write | AccessFs::ReadDir | AccessFs::MakeReg | AccessFs::RemoveFile;
        // Only a tracer can keep count of these.
        if is_traced {
            own |= AccessFs::MakeDir | AccessFs::RemoveDir | AccessFs::MakeSym | AccessFs::MakeFifo;
            own |= AccessFs::Refer | AccessFs::Execute;
        }
        let [stdin, stdout, stderr] = scratch.stream_paths();
        let ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(WRITTEN_FOR))?
            .scope(Scope::Signal)?
            .create()?
            .add_rules(path_beneath_rules(&program.reach, read))?
            .add_rules(path_beneath_rules(scratch.code_paths(), read))?
            .add_rules(path_beneath_rules([stdin], read))?
            .add_rules(path_beneath_rules(["/dev/zero", "/dev/random", "/dev/urandom"], read))?
            .add_rules(path_beneath_rules([stdout, stderr, "/dev/null".into()], write))?
            .add_rules(path_beneath_rules([scratch.work()], own))?;
        let ruleset = Option::from(ruleset).context("Landlock made no rules")?;
        Ok(FileRules { ruleset, may_read_itself: program.role == Role::Sanitized })
    }

    /// Confines the calling process. Each run gets a domain of its own, apart from its launcher.
    pub fn enter(&self) -> io::Result<()> {
        if self.may_read_itself {
            self.allow_own_proc_entry()?;
        }
        // SAFETY: this takes a descriptor and flags only.
        check(unsafe {
            libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0)
        } as _)
    }

    /// The entry exists only once the child does, and the crate's way of adding it allocates.
    fn allow_own_proc_entry(&self) -> io::Result<()> {
        #[repr(C, packed)]
        struct PathBeneath {
            access: u64,
            folder: i32,
        }
        const PATH_BENEATH: u32 = 1;
        let entry = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let access = (AccessFs::ReadFile | AccessFs::ReadDir).bits();
        let rule = PathBeneath { access, folder: entry.as_raw_fd() };
        let ruleset = self.ruleset.as_raw_fd();
        // SAFETY: `rule` has the layout of the kernel's `landlock_path_beneath_attr`.
        check(unsafe {
            libc::syscall(libc::SYS_landlock_add_rule, ruleset, PATH_BENEATH, &raw const rule, 0)
        } as _)
    }
}
