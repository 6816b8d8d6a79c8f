//! The time and memory that a command takes.

use crate::workbench::Workbench;
use std::process::Command;
use std::time::{Duration, Instant};

pub fn seconds(command: &mut Command) -> f64 {
    let start = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?}");
    start.elapsed().as_secs_f64()
}

/// Of c4grade with these arguments, and all that it starts.
pub fn cpu_seconds(bench: &Workbench, arguments: &str) -> f64 {
    let script = format!("TIMEFORMAT='%U %S'; time \"$0\" {arguments}");
    let ran = bench
        .command("bash")
        .args(["-c", &script, env!("CARGO_BIN_EXE_c4grade")])
        .output()
        .unwrap();
    assert!(ran.status.success(), "{ran:?}");
    String::from_utf8_lossy(&ran.stderr)
        .split_whitespace()
        .map(|own| own.parse::<f64>().unwrap())
        .sum()
}

pub struct Usage {
    pub seconds: f64,
    /// The process's peak resident memory, where `/proc` tells it.
    pub megabytes: u64,
}

pub fn usage(command: &mut Command) -> Usage {
    let start = Instant::now();
    let mut child = command.spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = peak_kilobytes(child.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(child.wait().unwrap().success(), "{command:?}");
    Usage { seconds: start.elapsed().as_secs_f64(), megabytes: peak / 1024 }
}

fn peak_kilobytes(process: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    peak.split_whitespace().next()?.parse().ok()
}

/// Each round takes all its measurements in turn, so that the machine's moods touch them alike.
pub fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let mut all: Vec<[f64; N]> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|index| {
        all.sort_by(|a, b| a[index].total_cmp(&b[index]));
        all[rounds / 2][index]
    })
}
