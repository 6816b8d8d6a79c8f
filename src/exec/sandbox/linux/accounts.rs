//! What the kernel records of the launcher itself.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

const RESET_PEAK: &[u8] = b"5";

/// Files of `/proc/self`, each absent if the system lacks it.
pub struct Accounts {
    clear_refs: Option<File>,
    io: Option<File>,
}

impl Accounts {
    /// Must come before the launcher drops its privileges, after which the files are root's.
    pub fn open() -> Accounts {
        // Else the allocator learns from one large block to keep the next for itself.
        #[cfg(target_env = "gnu")]
        // SAFETY: this takes plain numbers.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10);
        }
        let clear_refs = File::options().write(true).open("/proc/self/clear_refs");
        let clear_refs = clear_refs.and_then(|mut file| file.write_all(RESET_PEAK).map(|()| file));
        Accounts { clear_refs: if_there(clear_refs), io: if_there(File::open("/proc/self/io")) }
    }

    /// Each child starts with the launcher's peak as its own. This brings it down to what the
    /// launcher holds now.
    pub fn reset_peak_memory(&self) -> io::Result<()> {
        self.clear_refs.as_ref().map_or(Ok(()), |mut file| file.write_all(RESET_PEAK))
    }

    /// The launcher's peak since then, in bytes; 0 if that is not known.
    pub fn peak_memory(&self) -> u64 {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak.and_then(|kilobytes| kilobytes.trim().parse().ok()).unwrap_or(0) * 1024
    }

    /// By the launcher and all the processes that it has reaped; 0 if that is not known.
    pub fn bytes_written(&self) -> io::Result<u64> {
        let Some(file) = &self.io else { return Ok(0) };
        let mut text = [0; 512];
        let length = file.read_at(&mut text, 0)?;
        Ok(parse_bytes_written(&String::from_utf8_lossy(&text[..length])))
    }
}

/// Reads the text of a process's `io` file.
pub fn parse_bytes_written(text: &str) -> u64 {
    text.lines().find_map(|line| line.strip_prefix("wchar: ")?.parse().ok()).unwrap_or(0)
}

fn if_there(file: io::Result<File>) -> Option<File> {
    file.inspect_err(|cause| tracing::debug!("the kernel keeps no such account: {cause}")).ok()
}
