//! Who is paired with whom, in classes made of the sample programs.

use super::in_task;
use crate::c::fingerprints::tests::{disguised, original};
use crate::results::{
    Archived, Outcome, Scorecard, SimilarPair, SourceFile, SourceRecord, Student, TaskResult, Team,
};

/// Seven programs that were written apart, for two tasks.
const UNRELATED: [&str; 7] = [
    include_str!("../../examples/class/s01-tidy/replay/connect.c"),
    include_str!("../../examples/class/s02-other-end/replay/connect.c"),
    include_str!("../../examples/class/s03-old-style/replay/connect.c"),
    include_str!("../../examples/class/s01-tidy/score/connect.c"),
    include_str!("../../examples/class/s02-other-end/score/connect.c"),
    include_str!("../../examples/custom/cases/pair-sum/validator.c"),
    include_str!("../../reference/c/replay/connect.c"),
];

/// Their ids are `0`, `1` and so on.
fn class(texts: &[&str]) -> Vec<Scorecard> {
    let students = texts.iter().enumerate().map(|(number, &text)| {
        let source = Some(SourceRecord { text: Some(text.into()), ..SourceRecord::default() });
        let outcome = Outcome { task: "lab".into(), source, ..Outcome::default() };
        let student = Student { id: number.to_string(), ..Student::default() };
        Scorecard {
            student,
            tasks: vec![TaskResult::unscored(outcome.into())],
            ..Scorecard::default()
        }
    });
    students.collect()
}

fn found(students: &[Scorecard]) -> Vec<SimilarPair> {
    in_task(students, "lab", &[], &[])
}

fn ids(pairs: &[SimilarPair]) -> Vec<String> {
    pairs.iter().map(|pair| pair.students.join("+")).collect()
}

#[test]
fn a_disguised_copy_is_the_only_pair_in_a_small_class() {
    for others in [0, 1, 3, 7] {
        let pairs = found(&class(&[&[&*original(), &disguised()], &UNRELATED[..others]].concat()));
        assert_eq!(ids(&pairs), ["0+1"]);
        assert!(pairs[0].similarity > 0.7, "{pairs:?}");
    }
}

#[test]
fn padding_that_runs_does_not_hide_a_copy_and_a_closer_pair_comes_first() {
    let padding: String = (0..80).map(|n| format!("if (sum == -{n}) putchar({n});\n")).collect();
    let padded = original().replace("return 0;", &padding).replace("% 2", "% 3");
    let pairs = found(&class(&[&original(), &padded, UNRELATED[0], UNRELATED[0]]));
    assert_eq!(ids(&pairs), ["2+3", "0+1"]);
    assert!((0.7..1.0).contains(&pairs[1].similarity), "{pairs:?}");
}

#[test]
fn short_programs_are_listed_only_if_identical_and_not_common() {
    let short = r#"int main(void) { int n, sum = 0; scanf("%d", &n);
        for (int i = 1; i <= n; i++) sum += i;
        printf("%d\n", sum); return 0; }"#;
    assert_eq!(found(&class(&[short, &short.replace("sum", "total"), UNRELATED[0]])), []);
    let pairs = found(&class(&[short, &short.replace('\n', "\r\n"), UNRELATED[0]]));
    assert_eq!((ids(&pairs), pairs[0].is_identical), (vec!["0+1".into()], true));
    assert_eq!(found(&class(&[short, short, short, UNRELATED[0]])), []);
}

#[test]
fn the_archive_is_compared_with_and_makes_nothing_common() {
    let archived = |number: usize, text: String| Archived {
        task: "lab".into(),
        path: format!("old/{number}.c"),
        files: vec![SourceFile { name: "a.c".into(), hash: String::new(), text }],
    };
    let archive =
        Vec::from_iter((0..6).map(|number| archived(number, format!("{}// {number}", original()))));
    let students = class(&[&original(), &disguised(), UNRELATED[0]]);
    let (old, own): (Vec<_>, Vec<_>) = in_task(&students, "lab", &[], &archive)
        .into_iter()
        .partition(|pair| pair.archived.is_some());
    assert_eq!(own, found(&students));
    assert!(
        ids(&old).contains(&"0+old/5.c".into()) && old.iter().all(|pair| pair.students[0] != "2")
    );
}

#[test]
fn copies_with_a_main_that_is_never_used_are_listed() {
    let library = UNRELATED[0].replace("int main(", "int play(") + "int main(void) { return 0; }";
    let copy = library.replace("board", "grid");
    assert_eq!(ids(&found(&class(&[&library, &copy, UNRELATED[1]]))), ["0+1"]);
}

#[test]
fn what_staff_provide_or_most_of_the_class_shares_is_left_out() {
    let given = original();
    assert_eq!(in_task(&class(&[&given, &given, UNRELATED[0]]), "lab", &[&given], &[]), []);
    let on_one_skeleton: Vec<String> =
        UNRELATED[..3].iter().map(|own| format!("{given}{own}")).collect();
    let texts = [&given, &on_one_skeleton[0], &on_one_skeleton[1], &on_one_skeleton[2]];
    assert_eq!(found(&class(&texts.map(String::as_str))), []);
}

#[test]
fn team_mates_are_no_pair_and_do_not_make_their_work_common() {
    let work = original();
    let mut students = class(&[&work, &work, &work, &disguised(), UNRELATED[0]]);
    for student in &mut students[..3] {
        student.student.team = Some(Team { name: "A".into(), lms_id: None });
    }
    assert_eq!(ids(&found(&students)), ["0+3"]);
    students[3].student.team = students[0].team.clone();
    assert_eq!(found(&students), []);
}

#[test]
fn every_one_of_a_ring_is_listed_without_every_pair() {
    let copy = UNRELATED[0];
    let others: Vec<String> = (0..40).map(|n| format!("int main() {{ return {n}; }}")).collect();
    let texts: Vec<&str> =
        [copy; 16].into_iter().chain(others.iter().map(|text| &**text)).collect();
    let pairs = found(&class(&texts));
    assert!((96..16 * 15 / 2).contains(&pairs.len()));
    assert!((0..16).all(|id| pairs.iter().any(|pair| pair.students.contains(&id.to_string()))));
    assert_eq!(pairs, found(&class(&texts)));
}

#[test]
fn matches_follow_functions_that_were_moved() {
    let copy = disguised();
    let pairs = found(&class(&[&original(), &copy, UNRELATED[0]]));
    let line_of = |text: &str, words| 1 + text.lines().position(|l| l.contains(words)).unwrap();
    for words in ["scanf", "% 2 == 0"] {
        let lines = [line_of(&original(), words), line_of(&copy, words)];
        let is_marked = pairs[0].matches.iter().any(|both| {
            both.iter().zip(lines).all(|(it, line)| (it.first_line..=it.last_line).contains(&line))
        });
        assert!(is_marked, "{words}: {pairs:?}");
    }
    let unused = line_of(&copy, "idle");
    assert!(pairs[0].matches.iter().all(|[_, right]| right.first_line > unused));
}
