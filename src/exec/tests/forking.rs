//! A forked run has nothing that a run started by `execve` would not have.

use super::*;
use std::time::Duration;

const FORKED: &str = include_str!("../../../tests/programs/forked.c");

/// Runs are remembered, so the count, which the program does not read, makes this one new.
fn job(wish: &str, count: u8) -> Job {
    Job { stdin: wish.into(), files: vec![("count".into(), vec![count])], ..Job::default() }
}

fn origin(runner: &dyn Runner) -> String {
    stdout(runner.run(&job("origin", 0), Limits::USUAL))
}

#[test]
fn a_forked_run_has_no_key_no_further_descriptor_and_no_way_to_the_server() {
    let runner = runner(&MACHINE, &program(FORKED));
    assert_eq!(origin(&*runner), "../dormant");
    let answers =
        [("key", "0"), ("descriptors", "0:100000:0 1:100002:0 2:100002:0 "), ("neighbours", "0 0")];
    for (wish, answer) in answers {
        assert_eq!(stdout(runner.run(&job(wish, 0), Limits::USUAL)), answer, "{wish}");
    }
}

#[test]
fn every_forked_run_does_what_one_started_by_execve_does() {
    let runner = runner(&machine(None), &program(FORKED));
    let limits =
        Limits { cpu: Duration::from_millis(50), wait: Duration::from_millis(50), ..Limits::USUAL };
    // A job with an argument is not forked.
    let unforked = |wish| Job { arguments: vec!["b".into()], ..job(wish, 0) };
    assert_eq!(stdout(runner.run(&unforked("origin"), limits)), "../program");
    for wish in ["litter", "descriptors", "abort", "spin", "sleep"] {
        let wanted = runner.run(&unforked(wish), limits).unwrap();
        for count in 0..3 {
            let run = runner.run(&job(wish, count), limits).unwrap();
            assert_eq!(run.end, wanted.end, "{wish}");
            assert_eq!(run.stdout, wanted.stdout, "{wish}");
            assert_eq!(run.stderr, wanted.stderr, "{wish}");
        }
    }
}

#[test]
fn stray_reads_find_the_same_under_every_server() {
    let runner = runner(&MACHINE, &program(FORKED));
    // Other limits take another server, which is alike only where addresses can be fixed.
    let spans = if MACHINE.protections().fixed_addresses { [1, 1, 2, 3] } else { [1; 4] };
    let seen = spans.into_iter().zip(0..).map(|(seconds, count)| {
        let limits = Limits { cpu: Duration::from_secs(seconds), ..Limits::USUAL };
        stdout(runner.run(&job("stack", count), limits))
    });
    let seen: Vec<String> = seen.collect();
    assert!(seen.iter().all(|each| *each == seen[0]), "{seen:?}");
    assert_ne!(stdout(runner.run_perturbed(&job("stack", 0), Limits::USUAL)), seen[0]);
    assert_eq!(stdout(runner.run(&job("stack", 9), Limits::USUAL)), seen[0]);
}

#[test]
fn a_program_whose_code_could_run_in_a_server_gets_none() {
    let early_code = [
        r#"static void early(void) {} __attribute__((section(".preinit_array"), used)) void (*hook)(void) = early;"#,
        r#"static void real(void) {} static void (*pick(void))(void) { return real; }
           void chosen(void) __attribute__((ifunc("pick"))); void use(void) { chosen(); }"#,
        "void *__libc_malloc(size_t); void *malloc(size_t size) { return __libc_malloc(size); }",
    ];
    for machine in EVERY_COMPILER.iter() {
        assert_eq!(origin(&*runner(machine, &program(FORKED))), "../dormant");
        for code in early_code {
            let runner = runner(machine, &program(&format!("{FORKED}\n{code}\n")));
            assert_eq!(origin(&*runner), "../program", "{}: {code}", version(machine));
            assert_eq!(stdout(runner.run(&job("key", 0), Limits::USUAL)), "0");
        }
    }
}

/// Or else the tests of confinement would try only `execve`.
#[test]
fn the_program_that_tries_every_guard_is_forked() {
    let tells = "#include <sys/auxv.h>\n__attribute__((constructor)) static void tell(void) \
                 { printf(\"%s\", (char *)getauxval(AT_EXECFN)); fflush(stdout); _exit(0); }";
    let source = format!("{}{tells}", include_str!("../../../tests/programs/trespass.c"));
    assert_eq!(origin(&*runner(&MACHINE, &program(&source))), "../dormant");
}
