//! Time and memory when one side of the job is ten times its usual size.

use crate::timing::{Usage, usage};
use crate::workbench::Workbench;

/// Doubles each number that it reads.
const PROGRAM: &str = "#include <stdio.h>
int main(void)
{
    int number;
    while (scanf(\"%d\", &number) == 1)
        printf(\"%d\\n\", number * 2);
    return 0;
}
";

const LAB: &str = "format = 1\nrules = \"custom\"\n[limits]\noutput_kb = 16384\n\
                   [[group]]\nname = \"all\"\nmarks = 100\n";

/// A course's own lab, graded with all feedback. Every fourth student is wrong.
#[derive(Clone, Copy)]
struct Lab {
    students: usize,
    exercises: usize,
    cases: usize,
    /// In each case's input, and in its output.
    lines: usize,
}

impl Lab {
    fn grade(self) -> Usage {
        let bench = Workbench::new();
        bench.write("cases/lab.toml", LAB);
        for exercise in 0..self.exercises {
            self.write_cases(&bench, exercise);
            for student in 0..self.students {
                let program = PROGRAM.replace("* 2", if student % 4 == 3 { "+ 2" } else { "* 2" });
                let source = format!("{program}int student = {student}, exercise = {exercise};\n");
                bench.write(&format!("class/s{student}/ex{exercise}.c"), &source);
            }
        }
        let usage = usage(&mut bench.grade_afresh(&bench.path("class")));
        bench.assert_full_marks((self.students - self.students / 4) * self.exercises);
        usage
    }

    fn write_cases(self, bench: &Workbench, exercise: usize) {
        bench.write(&format!("cases/ex{exercise}/task.toml"), "format = 1\n");
        for case in 0..self.cases {
            let side = if case % 2 == 0 { "public" } else { "hidden" };
            for (ending, factor) in [("in", 1), ("out", 2)] {
                let numbers = (case..case + self.lines).map(|number| (number + 1000) * factor);
                let text: String = numbers.map(|number| format!("{number}\n")).collect();
                bench.write(&format!("cases/ex{exercise}/{side}/all/{case}.{ending}"), &text);
            }
        }
    }
}

pub fn measure(students: usize) {
    let usual = Lab { students, exercises: 2, cases: 40, lines: 1000 };
    let base = usual.grade();
    println!("a lab of {students} students: {:.1} s, {} MB", base.seconds, base.megabytes);
    for (what, larger) in [
        ("students", Lab { students: usual.students * 10, ..usual }),
        ("exercises", Lab { exercises: usual.exercises * 10, ..usual }),
        ("cases", Lab { cases: usual.cases * 10, ..usual }),
        ("case size", Lab { lines: usual.lines * 10, ..usual }),
    ] {
        report(what, &base, &larger.grade());
    }
}

pub fn report(what: &str, usual: &Usage, larger: &Usage) {
    println!(
        "ten times the {what}: {:.1} s, {:.1} times as long; {} MB, {:.1} times as much",
        larger.seconds,
        larger.seconds / usual.seconds,
        larger.megabytes,
        larger.megabytes as f64 / usual.megabytes as f64
    );
}
