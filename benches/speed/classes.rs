//! Classes for `replay`. No two sources or executables are the same, so the cache cannot help.

use crate::workbench::Workbench;
use std::path::PathBuf;

const MODEL: &str = include_str!("../../reference/c/replay/connect.c");

/// Right solutions, in which a macro switches a mistake on.
const STYLES: [&str; 4] = [
    include_str!("../../tests/mistakes/replay/flat.c"),
    include_str!("../../tests/mistakes/replay/outward.c"),
    include_str!("../../tests/mistakes/replay/runs.c"),
    include_str!("../../tests/mistakes/replay/scan.c"),
];

const OFF_IN_FORMAT: [&str; 3] = ["M_TRAILING_SPACES", "M_NO_LAST_NEWLINE", "M_LETTER_CASE"];
const WRONG: [&str; 9] = [
    "M_NO_DIAGONALS",
    "M_MISSES_TOP_EDGE",
    "M_PLAYS_ON",
    "M_COORDINATES_SWAPPED",
    "M_EXTRA_TEXT",
    "M_THREE_WINS",
    "M_NO_VERTICAL",
    "M_BLACK_FIRST",
    "M_UPSIDE_DOWN",
];
const ENDLESS: &str = "int main(void) { for (;;); }";

pub struct Class {
    pub path: PathBuf,
    pub right: usize,
}

/// In five styles.
pub fn all_right(bench: &Workbench, size: usize) -> Class {
    let styles = || STYLES.into_iter().chain([MODEL]).cycle();
    let path = write(bench, &format!("right-{size}"), styles().map(String::from).take(size));
    Class { path, right: size }
}

/// Of each hundred, 50 are right, 14 are off in format, 34 are wrong and 2 never end.
pub fn mixed(bench: &Workbench, size: usize) -> Class {
    // Scattered, as in a real class.
    let share = |student: usize| student * 37 % 100;
    let sources = (0..size).map(|student| {
        let style = STYLES[student % STYLES.len()];
        match share(student) {
            0..50 => style.into(),
            50..64 => format!("#define {}\n{style}", OFF_IN_FORMAT[student % OFF_IN_FORMAT.len()]),
            64..98 => format!("#define {}\n{style}", WRONG[student % WRONG.len()]),
            _ => ENDLESS.into(),
        }
    });
    let path = write(bench, &format!("mixed-{size}"), sources);
    Class { path, right: (0..size).filter(|&student| share(student) < 50).count() }
}

/// Two in three fail many cases, and none hangs.
pub fn all_ending(bench: &Workbench, size: usize) -> Class {
    let sources = (0..size).map(|student| {
        let mistake = if student % 3 == 0 { "RIGHT" } else { WRONG[student / 3 % WRONG.len()] };
        format!("#define {mistake}\n{}", STYLES[student % STYLES.len()])
    });
    Class { path: write(bench, &format!("ending-{size}"), sources), right: size.div_ceil(3) }
}

fn write(bench: &Workbench, name: &str, sources: impl Iterator<Item = String>) -> PathBuf {
    for (student, source) in sources.enumerate() {
        let own = format!("{source}\nint student = {student};\n");
        bench.write(&format!("{name}/s{student:04}/connect.c"), &own);
    }
    bench.path(name)
}
