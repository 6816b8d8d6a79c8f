//! Runs the commands that the README and the docs show, page by page and in order.

use crate::support::*;
use rayon::prelude::*;

/// The files that the pages speak of.
fn furnished() -> Desk {
    let desk = Desk::new();
    let (good, weak) = (REPLAY.as_bytes(), NO_DIAGONALS.as_bytes());
    desk.write("connect.c", REPLAY);
    desk.write("solution.c", REPLAY);
    desk.write("connect1.txt", "3\n4\n");
    desk.write(
        "download.zip",
        zipped(&[
            ("s01_4801_91_connect.c", weak),
            ("s02_4802_92_main.c", good),
            ("s03_LATE_4803_93_connect.c", good),
        ]),
    );
    desk.write("gradebook.csv", "Student,ID,Section,Lab 4 (1),Lab 5 (2)\nPoints Possible,,,5,10\nA,4801,,,\nB,4802,,,\nC,4803,,,\n");
    desk.write("moodle.zip", zipped(&[("A_11_assignsubmission_file/connect.c", good)]));
    desk.write(
        "worksheet.csv",
        "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 11,A,,,10\n",
    );
    desk.shell(&format!("cp -R {} .", project("examples"))).gives(0, &[]);
    // Another test grades the whole sample class.
    desk.shell("rm -r examples/class/s[12]* examples/class/s0[3-9]*").gives(0, &[]);
    desk
}

/// A `toml` block that opens with a comment naming a file is added to that file.
fn run_page(text: &str) -> usize {
    let (desk, mut folder, mut count) = (furnished(), String::from("."), 0);
    let ci = desk.read(&project(".ci/run")) + &desk.read(&project(".ci/install"));
    for block in text.split("```").skip(1).step_by(2) {
        if let Some((file, lines)) =
            block.strip_prefix("toml\n# ").and_then(|rest| rest.split_once('\n'))
        {
            let path = format!("{folder}/{file}");
            desk.write(
                &path,
                std::fs::read_to_string(desk.path(&path)).unwrap_or_default() + "\n" + lines,
            );
        }
        for line in block.strip_prefix("sh\n").unwrap_or_default().lines() {
            let command = line
                .split(" #")
                .next()
                .unwrap()
                .trim()
                .replace("cargo run --release --", "c4grade");
            count += 1;
            match command.strip_prefix("cd ") {
                Some(next) => folder += &format!("/{next}"),
                // Cargo cannot be run from inside its own test, so CI runs these, unoptimised.
                None if command.starts_with("cargo ") => {
                    assert_has(&ci, &[&command.replace(" --release", "")]);
                }
                None if command.contains("--watch") => {
                    drop(desk.shell(&format!("timeout 1 {command}")).gives(124, &[]))
                }
                None => {
                    drop(desk.shell(&format!("cd {folder}; HOME=$PWD; {command}")).gives(0, &[]))
                }
            }
        }
    }
    count
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn every_command_in_the_docs_works() {
    let desk = Desk::new();
    let mut pages = vec![desk.read(&project("README.md"))];
    for (name, bytes) in desk.files(&project("docs")) {
        let text = String::from_utf8_lossy(&bytes);
        match name.as_str() {
            // Each of its sections is for another course.
            "lms.md" => pages.extend(text.split("\n## ").map(String::from)),
            _ if name.ends_with(".md") => pages.push(text.into()),
            _ => {}
        }
    }
    assert!(pages.par_iter().map(|page| run_page(page)).sum::<usize>() > 30);
}
