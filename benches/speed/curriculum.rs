//! Unit tests, dialogues, the audit and a term of assignments.

use crate::growth::report;
use crate::timing::{Usage, cpu_seconds, medians, seconds, usage};
use crate::workbench::Workbench;

const SETTINGS: &str = "format = 1\nrules = \"custom\"\n[[group]]\nname = \"all\"\nmarks = 100\n";
const TESTS_IN_A_FILE: usize = 20;

/// As a course would write it, with its tests and their runner built for each student.
const MAKEFILE: &str =
    "test:\n\tcc -std=gnu17 -Wall -o tests connect.c ../../tests/*.c\n\t./tests\n";

const LARGEST: &str = "#include <stdio.h>
int main(void)
{
    int count, value, most = 0;
    scanf(\"%d\", &count);
    for (int at = 0; at < count; at++) {
        scanf(\"%d\", &value);
        if (at == 0 || value > most)
            most = value;
    }
    printf(\"%d\\n\", most);
    return 0;
}
";

const DOUBLER: &str = "#include <stdio.h>
int main(void) { int n; while (scanf(\"%d\", &n) == 1) printf(\"%d\\n\", n * 2); return 0; }
";

const REFEREE: &str = "#include <stdio.h>
int main(int count, char **words) {
    int turns, got;
    fscanf(fopen(words[1], \"r\"), \"%d\", &turns);
    for (int n = 0; n < turns; n++) {
        printf(\"%d\\n\", n);
        fflush(stdout);
        if (scanf(\"%d\", &got) != 1 || got != n * 2) return 43;
    }
    return 42;
}
";

fn with_unit_tests(students: usize, tests: usize) -> Workbench {
    let bench = Workbench::new();
    bench.write("cases/t/task.toml", SETTINGS);
    let mut calls = String::new();
    for file in 0..tests.div_ceil(TESTS_IN_A_FILE) {
        let mut text =
            "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\nint twice(int);\n"
                .to_owned();
        for n in (file * TESTS_IN_A_FILE..tests).take(TESTS_IN_A_FILE) {
            text += &format!(
                "void test_{n}(void) {{ for (int n = 0; n < {n}; n++) assert(twice(n) == n + n); }}\n"
            );
            calls += &format!("void test_{n}(void); test_{n}(); puts(\"ok\");\n");
        }
        bench.write(&format!("cases/t/public/all/{file}.c"), &text);
        bench.write(&format!("tests/{file}.c"), &text);
    }
    bench.write("tests/main.c", &format!("#include <stdio.h>\nint main(void) {{\n{calls}}}\n"));
    for student in 0..students {
        let source = format!("int student = {student};\nint twice(int n) {{ return n * 2; }}\n");
        bench.write(&format!("class/s{student}/connect.c"), &source);
        bench.write(&format!("class/s{student}/Makefile"), MAKEFILE);
    }
    bench
}

pub fn unit_tests(students: usize, rounds: usize) {
    let bench = with_unit_tests(students, TESTS_IN_A_FILE);
    bench.write(
        "own.sh",
        "cp -R class own; for each in own/*; do make -s -C $each test; done; rm -r own",
    );
    let [baseline, quick] = medians(rounds, || {
        [
            seconds(bench.command("sh").args(["-e", "own.sh"])),
            seconds(&mut bench.grade_quickly(&bench.path("class"))),
        ]
    });
    bench.assert_full_marks(students);
    println!(
        "unit tests of {students} students: `make test` {baseline:.2} s; --quick {quick:.2} s, {:.1} times as fast",
        baseline / quick
    );
    let [usual, larger] = [1, 10].map(|files| {
        let bench = with_unit_tests(students, TESTS_IN_A_FILE * files);
        usage(&mut bench.grade_quickly(&bench.path("class")))
    });
    report("unit tests", &usual, &larger);
}

/// With a referee, where the compiling and the starting cancel out.
pub fn exchanges(turns: usize, rounds: usize) {
    let bench = Workbench::new();
    bench.write(
        "cases/t/task.toml",
        &format!("{SETTINGS}[limits]\ncpu_seconds = 10\n[custom]\ninteractor = \"referee.c\"\n"),
    );
    bench.write("cases/t/referee.c", REFEREE);
    bench.write("class/s/connect.c", DOUBLER);
    let graded = |turns: usize| -> Usage {
        bench.write("cases/t/public/all/1.in", &turns.to_string());
        let usage = usage(&mut bench.grade_quickly(&bench.path("class")));
        bench.assert_full_marks(1);
        usage
    };
    let [one, many] = medians(rounds, || [graded(1).seconds, graded(turns * 10 + 1).seconds]);
    println!("{turns} exchanges: {:.0} ms, with the two programs' own time", (many - one) * 100.0);
    report("turns", &graded(turns), &graded(turns * 10));
}

/// One in ten is wrong where every value is negative, which no case shows.
pub fn audit(students: usize, inputs: usize) {
    let bench = Workbench::new();
    bench.write("cases/t/task.toml", &format!("{SETTINGS}[custom]\nreference = \"right.c\"\n"));
    bench.write("cases/t/right.c", LARGEST);
    for (case, input) in ["1\n7\n", "3\n-50 2 9\n", "8\n1 5 99 3 3 0 12 4\n"].iter().enumerate() {
        bench.write(&format!("cases/t/public/all/{case}.txt"), input);
    }
    for student in 0..students {
        let source =
            if student % 10 == 0 { LARGEST.replace("at == 0 || ", "") } else { LARGEST.into() };
        bench.write(
            &format!("class/s{student}/connect.c"),
            &format!("{source}int student = {student};\n"),
        );
    }
    let taken = cpu_seconds(&bench, &format!("case audit --against class --add --search {inputs}"));
    assert!(bench.path("cases/t/hidden").exists());
    println!("an audit of {students} programs: {taken:.1} s of CPU");
}

/// Of a term with slip days, whose every assignment is graded.
pub fn term_export(students: usize, assignments: usize) {
    let [usual, larger] = [assignments, assignments * 10].map(|count| {
        let bench = Workbench::new();
        let names = Vec::from_iter((0..count).map(|number| format!("lab{number}")));
        let each = |row: &dyn Fn(usize) -> String| String::from_iter((0..students).map(row));
        bench.write(
            "roster.csv",
            &format!("id,submitted\n{}", each(&|id| format!("s{id},2026-03-02 10:00\n"))),
        );
        for name in &names {
            let deadline = "[deadline]\ndue = \"2026-03-01 23:59\"\ntime_zone = \"UTC\"\n";
            bench.write(&format!("{name}/cases/t/task.toml"), &format!("{SETTINGS}{deadline}"));
            bench.write(&format!("{name}/cases/t/public/all/1.in"), "1");
            bench.write(&format!("{name}/cases/t/public/all/1.out"), "2\n");
            (0..students)
                .for_each(|id| bench.write(&format!("{name}/class/s{id}/connect.c"), DOUBLER));
            let mut grade = bench.c4grade("grade", "class".as_ref());
            seconds(
                grade.args(["--quick", "--roster", "../roster.csv"]).current_dir(bench.path(name)),
            );
        }
        bench
            .write("course.toml", &format!("format = 1\nassignments = {names:?}\nslip_days = 1\n"));
        let titles = String::from_iter(names.iter().map(|name| format!(",{name} (1)")));
        let rows = each(&|id| format!("S,s{id},\n"));
        bench.write(
            "sheet.csv",
            &format!(
                "Student,ID,Section{titles}\nPoints Possible,,{}\n{rows}",
                ",10".repeat(count)
            ),
        );
        let mut export = bench.c4grade("export", "canvas".as_ref());
        usage(export.arg("sheet.csv").stderr(std::process::Stdio::null()))
    });
    report("assignments in one export", &usual, &larger);
}
