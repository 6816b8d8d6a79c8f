//! Changes to a file's mode or times, which Landlock does not cover. The tracer makes them on the
//! program's behalf, on a file that it holds open and has seen to be the program's.

use super::ptrace::{self, Call};
use libc::*;
use rustix::fs::{self, AtFlags, CWD, Mode, OFlags, Timespec, Timestamps};
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

#[cfg(target_arch = "x86_64")]
pub const CALLS: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_utimensat, SYS_chmod];
#[cfg(not(target_arch = "x86_64"))]
pub const CALLS: &[c_long] = &[SYS_fchmod, SYS_fchmodat, SYS_utimensat];

/// Makes one of [`CALLS`], if its file is under `work`.
pub fn change(thread: pid_t, call: &Call, work: &Path) -> io::Result<()> {
    let [folder, name, value] = match (call.number, call.args) {
        (number, [file, mode, ..]) if number == SYS_fchmod => [file, 0, mode],
        (number, [folder, name, value, ..])
            if number == SYS_fchmodat || number == SYS_utimensat =>
        {
            [folder, name, value]
        }
        (_, [name, mode, ..]) => [AT_FDCWD as u64, name, mode],
    };
    let mut path = PathBuf::from(match folder as c_int {
        AT_FDCWD => format!("/proc/{thread}/cwd"),
        descriptor => format!("/proc/{thread}/fd/{descriptor}"),
    });
    if name != 0 {
        path.push(OsStr::from_bytes(&text_at(thread, name)?));
    }
    let file = File::from(fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?);
    // From here on no change of names can lead to another file.
    let held = format!("/proc/self/fd/{}", file.as_raw_fd());
    let place = std::fs::read_link(&held)?;
    if !place.starts_with(work) || place == work {
        return Err(io::Error::from_raw_os_error(EPERM));
    }
    if call.number == SYS_utimensat {
        return Ok(fs::utimensat(CWD, &held, &times_at(thread, value)?, AtFlags::empty())?);
    }
    // The launcher must be able to count what is in a folder.
    let kept = if file.metadata()?.is_dir() { 0o700 } else { 0 };
    Ok(fs::chmod(&held, Mode::from_raw_mode(value as u32 & 0o777 | kept))?)
}

fn text_at(thread: pid_t, address: u64) -> io::Result<Vec<u8>> {
    let skipped = address % 8;
    let mut text = Vec::new();
    for at in (0..PATH_MAX as u64).step_by(8) {
        let word = ptrace::word_at(thread, (address - skipped).wrapping_add(at))?;
        text.extend(&word[if at == 0 { skipped as usize } else { 0 }..]);
        if let Some(end) = text.iter().position(|&byte| byte == 0) {
            text.truncate(end);
            return Ok(text);
        }
    }
    Err(io::Error::from_raw_os_error(ENAMETOOLONG))
}

fn times_at(thread: pid_t, address: u64) -> io::Result<Timestamps> {
    let number = |at| ptrace::word_at(thread, address.wrapping_add(at)).map(i64::from_ne_bytes);
    let time = |at| -> io::Result<Timespec> {
        Ok(match address {
            0 => Timespec { tv_sec: 0, tv_nsec: fs::UTIME_NOW },
            _ => Timespec { tv_sec: number(at)?, tv_nsec: number(at + 8)? },
        })
    };
    Ok(Timestamps { last_access: time(0)?, last_modification: time(16)? })
}
