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

    fn grade_quickly(&self, class: &Path) -> Command {
        let mut command = self.grade_afresh(class);
        command.arg("--quick");
        command
    }

    fn baseline(&self, class: &Path) -> Command {
        let cores = std::thread::available_parallelism().unwrap();
        let script = format!(
            "ls -d \"$0\"/* | xargs -P {cores} -n 1 sh \"$1/benches/baseline.sh\" \"$PWD/flat\""
        );
        let mut command = self.command("sh");
        command.args(["-c", &script]).arg(class).arg(PROJECT);
        command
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

struct Usage {
    seconds: f64,
    /// The process's peak resident memory, where `/proc` tells it.
    megabytes: u64,
}

fn peak_kilobytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    peak.split_whitespace().next()?.parse().ok()
}

fn usage(command: &mut Command) -> Usage {
    let start = Instant::now();
    let mut child = command.spawn().unwrap();
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        peak = peak_kilobytes(child.id()).unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(10));
    }
    Usage { seconds: start.elapsed().as_secs_f64(), megabytes: peak / 1024 }
}

/// Each round takes all its measurements in turn, so that the machine's moods touch them alike.
fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let mut all: Vec<[f64; N]> = (0..rounds).map(|_| round()).collect();
    std::array::from_fn(|index| {
        all.sort_by(|a, b| a[index].total_cmp(&b[index]));
        all[rounds / 2][index]
    })
}

fn measure_class(bench: &Bench, size: usize, rounds: usize) {
    let class = bench.class(size);
    let [baseline, quick, full, again] = medians(rounds, || {
        [
            seconds(&mut bench.baseline(&class)),
            seconds(&mut bench.grade_quickly(&class)),
            seconds(&mut bench.grade_afresh(&class)),
            seconds(&mut bench.c4grade("grade", &class)),
        ]
    });
    bench.assert_full_marks(size);
    println!("{size} students: baseline {baseline:.2} s");
    println!("with --quick: {quick:.2} s, {:.1} times as fast", baseline / quick);
    println!("with all feedback: {full:.2} s, {:.1} times as fast", baseline / full);
    println!("regrading them: {again:.2} s, {:.1}% of that", again / full * 100.0);
}

fn measure_check(bench: &Bench, rounds: usize) {
    let source = bench.class(1).join("s0000/connect.c");
    let [compile, quick, full] = medians(rounds, || {
        let mut gcc = bench.command("gcc");
        [
            seconds(gcc.args(["-std=gnu17", "-O0", "-Wall"]).arg(&source).arg("-lm")),
            seconds(bench.c4grade("check", &source).arg("--quick")),
            seconds(&mut bench.c4grade("check", &source)),
        ]
    });
    println!("the compile alone: {:.0} ms", compile * 1e3);
    println!("one check --quick: {:.0} ms, {:.1} times that", quick * 1e3, quick / compile);
    println!("one check: {:.0} ms, {:.1} times that", full * 1e3, full / compile);
}

fn measure_endless(bench: &Bench) {
    for (what, body) in [("spins", "for (;;);"), ("sleeps", "sleep(60);")] {
        bench.write(format!("{what}/s/connect.c"), &format!("int main(void) {{ {body} }}"));
        let taken = seconds(bench.grade_afresh(Path::new(what)).args(["--jobs", "1"]));
        println!("a program that {what} on every case: {taken:.1} s of one worker");
    }
}

fn measure_growth(bench: &Bench, size: usize) {
    let [small, large] = [size, size * 10].map(|size| {
        let usage = usage(&mut bench.grade_quickly(&bench.class(size)));
        bench.assert_full_marks(size);
        println!("{size} students with --quick: {:.1} s, {} MB", usage.seconds, usage.megabytes);
        usage
    });
    println!("ten times the students: {:.1} times as long", large.seconds / small.seconds);
}

fn scaled(count: usize, scale: f64) -> usize {
    (count as f64 * scale).ceil() as usize
}

fn main() {
    let scale = std::env::var("C4GRADE_BENCH_SCALE").map_or(1.0, |scale| scale.parse().unwrap());
    // The smallest scales only show that the benchmark runs.
    let is_trial = scale < 0.1;
    let rounds = if is_trial { 1 } else { ROUNDS };
    let bench = Bench(tempfile::tempdir().unwrap());
    bench.write_answers();
    println!("{} cores", std::thread::available_parallelism().unwrap());

    measure_class(&bench, scaled(100, scale), rounds);
    measure_check(&bench, rounds * 5);
    if !is_trial {
        measure_endless(&bench);
    }
    measure_growth(&bench, scaled(300, scale));
}
