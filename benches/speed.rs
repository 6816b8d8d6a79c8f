//! Measures c4grade side by side with a shell script, on the whole `replay` suite.
//!
//! `C4GRADE_BENCH_SCALE=0.1` makes every class a tenth of its size.

use c4grade_reference::replay;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
const ROUNDS: usize = 5;

/// Right solutions in five styles.
const STYLES: [&str; 5] = [
    include_str!("../reference/c/replay/connect.c"),
    include_str!("../tests/mistakes/replay/flat.c"),
    include_str!("../tests/mistakes/replay/outward.c"),
    include_str!("../tests/mistakes/replay/runs.c"),
    include_str!("../tests/mistakes/replay/scan.c"),
];

struct Bench(tempfile::TempDir);

impl Bench {
    fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }

    /// No two sources or executables are the same, so the cache cannot help.
    fn class(&self, size: usize) -> PathBuf {
        for student in 0..size {
            let source = format!("{}\nint student = {student};\n", STYLES[student % STYLES.len()]);
            self.write(format!("class-{size}/s{student:04}/connect.c"), &source);
        }
        self.0.path().join(format!("class-{size}"))
    }

    fn write_answers(&self) {
        let files =
            walkdir::WalkDir::new(format!("{PROJECT}/cases/replay")).min_depth(3).into_iter();
        for (number, file) in files.flatten().enumerate() {
            let input = fs::read_to_string(file.path()).unwrap();
            let outputs =
                replay::Game::replay(&replay::parse(&input).unwrap()).outputs(&[replay::DRAW]);
            self.write(format!("flat/{number}.txt"), &input);
            self.write(format!("flat/{number}.ans"), &outputs[0]);
        }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdout(Stdio::null());
        command
    }

    fn c4grade(&self, action: &str, path: &Path) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_c4grade"));
        command.arg(action).arg(path);
        command
    }

    fn grade_afresh(&self, class: &Path) -> Command {
        let _ = fs::remove_dir_all(self.0.path().join("reports"));
        self.c4grade("grade", class)
    }

    fn assert_full_marks(&self, size: usize) {
        let grades = fs::read_to_string(self.0.path().join("reports/grades.csv")).unwrap();
        assert_eq!(grades.matches(",graded,100,").count(), size);
    }
}

fn seconds(command: &mut Command) -> f64 {
    let start = Instant::now();
    assert!(command.status().unwrap().success(), "{command:?}");
    start.elapsed().as_secs_f64()
}

/// With the process's peak resident memory in MB, where `/proc` tells it.
fn seconds_and_memory(command: &mut Command) -> (f64, u64) {
    let (start, mut child, mut peak) = (Instant::now(), command.spawn().unwrap(), 0);
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kilobytes =
            |line: &str| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok();
        peak = status.lines().find_map(kilobytes).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(10));
    }
    (start.elapsed().as_secs_f64(), peak / 1024)
}

/// Each round takes all its measurements in turn, so that the machine's moods touch them alike.
fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let mut all: Vec<[f64; N]> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|index| {
        all.sort_by(|a, b| a[index].total_cmp(&b[index]));
        all[rounds / 2][index]
    })
}

fn main() {
    let scale = std::env::var("C4GRADE_BENCH_SCALE").map_or(1.0, |scale| scale.parse().unwrap());
    let [usual, medium, large] =
        [100.0, 300.0, 3000.0].map(|size: f64| (size * scale).ceil() as usize);
    let cores = std::thread::available_parallelism().unwrap();
    let bench = Bench(tempfile::tempdir().unwrap());
    bench.write_answers();
    let class = bench.class(usual);
    println!("{cores} cores");

    let script = format!(
        "ls -d \"$0\"/* | xargs -P {cores} -n 1 sh \"$1/benches/baseline.sh\" \"$PWD/flat\""
    );
    let [baseline, fresh, again] = medians(ROUNDS, || {
        let baseline = seconds(bench.command("sh").args(["-c", &script]).arg(&class).arg(PROJECT));
        [
            baseline,
            seconds(&mut bench.grade_afresh(&class)),
            seconds(&mut bench.c4grade("grade", &class)),
        ]
    });
    bench.assert_full_marks(usual);
    println!(
        "{usual} students: baseline {baseline:.2} s, c4grade {fresh:.2} s, {:.1} times as fast",
        baseline / fresh
    );
    println!("regrading them: {again:.2} s, {:.1}% of that", again / fresh * 100.0);

    let source = class.join("s0000/connect.c");
    let [compile, check] = medians(ROUNDS * 5, || {
        let mut gcc = bench.command("gcc");
        [
            seconds(gcc.args(["-std=gnu17", "-O0", "-Wall"]).arg(&source).arg("-lm")),
            seconds(&mut bench.c4grade("check", &source)),
        ]
    });
    println!(
        "one check: {:.0} ms, {:.1} times the compile alone ({:.0} ms)",
        check * 1e3,
        check / compile,
        compile * 1e3
    );

    let hangers = [("spins", "for (;;);"), ("sleeps", "sleep(60);")];
    for (what, body) in hangers.into_iter().filter(|_| scale >= 1.0) {
        bench.write(format!("{what}/s/connect.c"), &format!("int main(void) {{ {body} }}"));
        let taken = seconds(bench.grade_afresh(Path::new(what)).args(["--jobs", "1"]));
        println!("a program that {what} on every case: {taken:.1} s of one worker");
    }

    let [(short, _), (long, memory)] = [medium, large].map(|size| {
        let measured = seconds_and_memory(&mut bench.grade_afresh(&bench.class(size)));
        bench.assert_full_marks(size);
        measured
    });
    println!(
        "{large} students: {long:.1} s, {:.1} times {medium} students ({short:.1} s); {memory} MB",
        long / short
    );
}
