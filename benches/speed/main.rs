//! Measures c4grade side by side with a shell script, on the whole `replay` suite, and as jobs grow.
//!
//! `C4GRADE_BENCH_SCALE=0.1` makes every class a tenth of its size. Names after `--` choose parts.

mod classes;
mod curriculum;
mod growth;
mod marking;
mod timing;
mod workbench;

use classes::Class;
use timing::{medians, seconds, usage};
use workbench::Workbench;

const ROUNDS: usize = 5;

fn measure_class(bench: &Workbench, name: &str, class: &Class, rounds: usize) {
    let graded = |mut command| {
        let taken = seconds(&mut command);
        bench.assert_full_marks(class.right);
        taken
    };
    let [baseline, quick, full, again] = medians(rounds, || {
        [
            seconds(&mut bench.baseline(&class.path)),
            graded(bench.grade_quickly(&class.path)),
            graded(bench.grade_afresh(&class.path)),
            graded(bench.c4grade("grade", &class.path)),
        ]
    });
    println!("{name}: baseline {baseline:.2} s");
    println!("with --quick: {quick:.2} s, {:.1} times as fast", baseline / quick);
    println!("with all feedback: {full:.2} s, {:.1} times as fast", baseline / full);
    println!("regrading them: {again:.2} s, {:.1}% of that", again / full * 100.0);
}

fn measure_check(bench: &Workbench, rounds: usize) {
    bench.write("connect.c", include_str!("../../reference/c/replay/connect.c"));
    let source = bench.path("connect.c");
    let [compile, quick, full, first] = medians(rounds, || {
        let mut gcc = bench.command("gcc");
        let empty = tempfile::tempdir().unwrap();
        [
            seconds(gcc.args(["-std=gnu17", "-O0", "-Wall"]).arg(&source).arg("-lm")),
            seconds(bench.c4grade("check", &source).arg("--quick")),
            seconds(&mut bench.c4grade("check", &source)),
            seconds(bench.c4grade("check", &source).env("XDG_CACHE_HOME", empty.path())),
        ]
    });
    println!("the compile alone: {:.0} ms", compile * 1e3);
    for (what, taken) in
        [("check --quick", quick), ("check", full), ("a user's first check", first)]
    {
        println!("{what}: {:.0} ms, {:.1} times that", taken * 1e3, taken / compile);
    }
}

/// Only the first can be proved endless.
fn measure_endless(bench: &Workbench) {
    for (what, body) in [("spins", "for (;;);"), ("counts", "for (long n = 0;; n++);")] {
        bench.write(&format!("{what}/s/connect.c"), &format!("int main(void) {{ {body} }}"));
        let taken = seconds(bench.grade_afresh(&bench.path(what)).args(["--jobs", "1"]));
        println!("a program that {what}: {taken:.1} s of one worker");
    }
}

fn measure_large_class(bench: &Workbench, size: usize) {
    let [usual, large] = [size, size * 10].map(|size| {
        let class = classes::all_ending(bench, size);
        let usage = usage(&mut bench.grade_quickly(&class.path));
        bench.assert_full_marks(class.right);
        usage
    });
    println!("{size} students with --quick: {:.1} s, {} MB", usual.seconds, usual.megabytes);
    growth::report("students", &usual, &large);
}

fn main() {
    let scale = std::env::var("C4GRADE_BENCH_SCALE").map_or(1.0, |scale| scale.parse().unwrap());
    let scaled = |count: usize| (count as f64 * scale).ceil() as usize;
    // The smallest scales only show that the benchmark runs.
    let is_trial = scale < 0.1;
    let rounds = if is_trial { 1 } else { ROUNDS };
    let chosen: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |part: &str| chosen.is_empty() || chosen.iter().any(|name| name == part);
    let bench = Workbench::new();
    bench.write_answers();
    println!("{} cores", std::thread::available_parallelism().unwrap());

    if is_wanted("right") {
        measure_class(&bench, "a right class", &classes::all_right(&bench, scaled(100)), rounds);
    }
    if is_wanted("mixed") {
        measure_class(&bench, "a mixed class", &classes::mixed(&bench, scaled(100)), 1);
    }
    if is_wanted("check") {
        measure_check(&bench, rounds * 5);
    }
    if is_wanted("endless") && !is_trial {
        measure_endless(&bench);
    }
    if is_wanted("large") {
        measure_large_class(&bench, scaled(300));
    }
    if is_wanted("unit-tests") {
        curriculum::unit_tests(scaled(30), rounds);
    }
    if is_wanted("exchanges") {
        curriculum::exchanges(scaled(1000), rounds);
    }
    if is_wanted("audit") {
        curriculum::audit(scaled(100), scaled(1000).max(100));
    }
    if is_wanted("term") {
        curriculum::term_export(scaled(100), scaled(2));
    }
    if is_wanted("marking") {
        marking::measure(scaled(300));
    }
    if is_wanted("growth") {
        growth::measure(scaled(20));
    }
}
