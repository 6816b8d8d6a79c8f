use super::*;
use proptest::prelude::*;

const HABITS: &str = include_str!("../../../tests/programs/habits.c");

static HABITS_EXECUTABLE: LazyLock<Vec<u8>> = LazyLock::new(|| executable(HABITS));

fn executable(text: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.c"), text).unwrap();
    let mut cc = std::process::Command::new("cc");
    let status = cc.args(["-w", "-no-pie", "-pthread", "a.c"]).current_dir(&folder).status();
    assert!(status.unwrap().success());
    std::fs::read(folder.path().join("a.out")).unwrap()
}

/// A new runner, which remembers no run.
fn habits() -> Box<dyn Runner> {
    MACHINE.load(HABITS_EXECUTABLE.clone(), Role::Student).unwrap()
}

fn job(habit: &str) -> Job {
    let files = vec![("input".into(), "12345".into())];
    Job { arguments: vec![habit.into()], files, ..Job::default() }
}

#[test]
fn what_could_vary_is_the_same_in_every_run_and_differs_in_a_perturbed_one() {
    let mut varying = vec!["time", "microseconds", "clock", "pid", "fresh"];
    if MACHINE.protections().fixed_addresses {
        varying.extend(["address", "above", "below"]);
    }
    for habit in varying {
        let ordinary = [0; 3].map(|_| stdout(habits().run(&job(habit), Limits::USUAL)));
        let perturbed = [0; 3].map(|_| stdout(habits().run_perturbed(&job(habit), Limits::USUAL)));
        assert!(ordinary.iter().all(|output| *output == ordinary[0]), "{habit}: {ordinary:?}");
        assert!(perturbed.iter().all(|output| *output == perturbed[0]), "{habit}: {perturbed:?}");
        assert_ne!(ordinary[0], perturbed[0], "{habit}");
    }
}

#[test]
fn a_sound_program_is_not_perturbed_and_is_refused_nothing() {
    let limits = Limits { memory: 64 << 20, ..Limits::USUAL };
    for machine in EVERY_COMPILER.iter() {
        let flags = ["-pthread".into()];
        let runner =
            machine.build(&program(HABITS), &flags, Role::Student).unwrap().runner.unwrap();
        for (habit, output) in [("sound", "signal 10 0 0 0 1"), ("temporary", "ab0")] {
            assert_eq!(stdout(runner.run(&job(habit), limits)), output, "{}", version(machine));
            assert_eq!(stdout(runner.run_perturbed(&job(habit), limits)), output);
            assert_eq!(runner.run(&job(habit), limits).unwrap().refused_calls, [""; 0]);
        }
    }
}

#[test]
fn a_programs_own_functions_may_have_the_c_librarys_names() {
    let source = program(
        "int time = 1, unlink = 2, getenv = 3; void memset(void) { time = 9; } void *tmpfile(void);\n\
         int main(void) { return tmpfile() ? time + unlink + getenv : 0; }",
    );
    let run = runner(&MACHINE, &source).run_perturbed(&Job::default(), Limits::USUAL);
    assert_eq!(run.unwrap().end, End::Exited(6));
}

#[test]
fn refused_calls_are_named_once_each_as_a_student_knows_them() {
    let file = "fopen or open, of a file outside its own folder";
    let mut names = habits().run(&job("refused"), Limits::USUAL).unwrap().refused_calls;
    names.sort();
    assert_eq!(names, [file, "fork", "mkdir", "pthread_create", "socket", "system"]);
    let with_folder = Job { files: vec![("given/file".into(), Vec::new())], ..job("look") };
    assert_eq!(habits().run(&with_folder, Limits::USUAL).unwrap().refused_calls, [""; 0]);
}

#[test]
fn a_large_executable_or_input_is_not_charged_to_any_run() {
    let machine = machine(None);
    let limits = Limits { memory: 24 << 20, ..Limits::USUAL };
    let large = executable("char big[28 << 20] = {1}; int main(void) { return 0; }");
    let large = machine.load(large, Role::Student).unwrap();
    let small = machine.load(HABITS_EXECUTABLE.clone(), Role::Student).unwrap();
    let large_input = Job { stdin: vec![b'x'; 28 << 20], ..job("time") };
    assert_eq!(large.run(&Job::default(), limits).unwrap().end, End::Exited(0));
    assert_eq!(small.run(&large_input, limits).unwrap().end, End::Exited(0));
    assert_eq!(small.run(&job("time"), limits).unwrap().end, End::Exited(0));
    assert_eq!(small.run(&job("hoard"), limits).unwrap().end, End::TooMuchMemory);
}

#[test]
fn the_launchers_own_memory_is_not_charged_under_a_small_limit() {
    let limits = Limits { memory: 4 << 20, ..Limits::USUAL };
    assert_eq!(habits().run(&job("time"), limits).unwrap().end, End::Exited(0));
    assert_eq!(habits().run(&job("hoard"), limits).unwrap().end, End::TooMuchMemory);
}

#[test]
fn a_jobs_files_stay_inside_its_directory() {
    let job = Job { files: vec![("../beside".into(), Vec::new())], ..Job::default() };
    let cause = habits().run(&job, Limits::USUAL).unwrap_err().to_string();
    assert!(cause.contains("is not inside"), "{cause}");
}

#[test]
#[ignore = "needs Python, so .ci/run runs it"]
fn staffs_programs_may_be_in_python() {
    let script = "#!/usr/bin/python3\nimport random, subprocess, sys\n\
        print(int(open('input').read()) + len(subprocess.check_output(['echo'])))";
    let runner = MACHINE.load(script.into(), Role::Tool).unwrap();
    let limits = Limits { wait: std::time::Duration::from_secs(120), ..Limits::USUAL };
    let run = runner.run(&job(""), limits).unwrap();
    assert_eq!(String::from_utf8_lossy(&[run.stdout, run.stderr].concat()), "12346\n");
}

proptest! {
    #![proptest_config(crate::util::seeded(25))]

    #[test]
    fn no_program_changes_what_a_later_one_does(
        earlier in prop::collection::vec(
            prop::sample::select(&["litter", "flood", "hoard", "assert", "refused", "temporary"][..]),
            1..4,
        ),
    ) {
        // Its own machine, so that all of these runs go through one launcher.
        static ALONE: LazyLock<Machine> = LazyLock::new(|| machine(None));
        static FIRST_LOOK: LazyLock<Run> = LazyLock::new(|| run_alone("look"));
        fn run_alone(habit: &str) -> Run {
            let runner = ALONE.load(HABITS_EXECUTABLE.clone(), Role::Student).unwrap();
            runner.run(&job(habit), Limits { memory: 32 << 20, ..Limits::USUAL }).unwrap()
        }

        let before = FIRST_LOOK.clone();
        prop_assert!(before.stdout.starts_with(b"-1 -1 5 77 "));
        for habit in earlier {
            run_alone(habit);
        }
        let after = run_alone("look");
        prop_assert_eq!(after.end, End::Exited(0));
        prop_assert_eq!(after.stdout, before.stdout);
        prop_assert_eq!(after.stderr, before.stderr);
    }
}
