//! Measures the diagnoses on the programs in `tests/mistakes`, whose mistakes are switched on by
//! macros. Run with `--include-ignored --nocapture` for the figures.

use crate::support::*;
use std::collections::BTreeSet;

/// Each set of macros to build this program with: none, each one, and the pairs that it names.
fn seeded_mistakes(source: &str) -> Vec<Vec<&str>> {
    let macros = |text| {
        str::split(text, |c: char| !c.is_ascii_alphanumeric() && c != '_')
            .filter(|word| word.starts_with("M_"))
    };
    let singles = macros(source).collect::<BTreeSet<_>>().into_iter().map(|name| vec![name]);
    let pairs = source
        .lines()
        .filter(|line| line.starts_with("// pair:"))
        .map(|line| macros(line).collect());
    [Vec::new()].into_iter().chain(singles).chain(pairs).collect()
}

/// Which of the programs to grade.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    /// Each sound one, and each mistake or pair in one of the styles that have it.
    EachMistakeOnce,
    All,
}

fn measure(task: &str, extent: Extent) {
    let desk = Desk::new();
    // With no hints, an edit is sought only where no known mistake is named, which keeps this quick.
    desk.run("init .").gives(0, &[]);
    let settings = format!("cases/{task}/task.toml");
    desk.write(&settings, desk.read(&settings) + "\n[feedback]\nhints = \"off\"\n");
    let mut truths = Vec::new();
    let styles = desk.files(&project(&format!("tests/mistakes/{task}")));
    let styles: Vec<_> =
        styles.into_iter().map(|(file, bytes)| (file, String::from_utf8(bytes).unwrap())).collect();
    for (file, source) in &styles {
        for macros in seeded_mistakes(source) {
            let having: Vec<_> = styles
                .iter()
                .filter(|(_, other)| seeded_mistakes(other).contains(&macros))
                .collect();
            let chosen = &having[macros.concat().len() % having.len()].0;
            if extent == Extent::EachMistakeOnce && !macros.is_empty() && chosen != file {
                continue;
            }
            let id = format!("{file}+{}", macros.join("+"));
            let defines: String = macros.iter().map(|name| format!("#define {name}\n")).collect();
            desk.hand_in(&id, defines + source);
            let listed = macros.iter().filter(|name| !name.starts_with("M_UNLISTED"));
            truths.push((
                id,
                listed
                    .map(|name| name[2..].to_lowercase().replace('_', "-"))
                    .collect::<BTreeSet<_>>(),
            ));
        }
    }
    let graded = desk.grade(&format!("class --task {task}"));
    let (mut unnamed, mut misnamed, mut uncaught) = (Vec::new(), Vec::new(), Vec::new());
    for (id, truth) in &truths {
        let mut said: BTreeSet<String> = strings(&graded.task_of(id)["diagnoses"], "mistake")
            .into_iter()
            .map(String::from)
            .collect();
        if !id.ends_with('+') {
            // It says where the output goes wrong, and names no mistake.
            said.remove("first-wrong-output");
        }
        if truth.is_empty() && !id.ends_with('+') {
            // These rest on an edit that was tried, and name no mistake.
            said.remove("small-edit");
            said.remove("likely-line");
        }
        if !said.is_subset(truth) {
            misnamed.push(format!("{id}: {said:?}"));
        } else if said != *truth {
            unnamed.push(id);
        }
        if id.ends_with('+') != (verdicts(graded.task_of(id)) == ["pass"]) {
            uncaught.push(id);
        }
    }
    let listed = truths.iter().filter(|(_, truth)| !truth.is_empty()).count();
    let named = listed - unnamed.len();
    println!(
        "{task}: {named} of {listed} named in full, {} of {} misnamed; not named: {unnamed:?}",
        misnamed.len(),
        truths.len()
    );
    assert!(misnamed.is_empty(), "{misnamed:#?}");
    assert!(uncaught.is_empty(), "the suite passes {uncaught:?}");
    assert!(named * 10 >= listed * 9);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn replay_mistakes_are_named_and_none_wrongly() {
    measure("replay", Extent::EachMistakeOnce);
}

#[test]
#[ignore = "long, so .ci/run runs it"]
fn score_mistakes_are_named_and_none_wrongly() {
    measure("score", Extent::EachMistakeOnce);
}

#[test]
#[ignore = "a long measurement, for docs/feedback.md"]
fn nine_in_ten_mistakes_are_named_in_every_style() {
    measure("replay", Extent::All);
    measure("score", Extent::All);
}
