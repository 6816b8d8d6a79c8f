use super::*;

fn gathered(units: &[&str], files: &[(&str, &str)]) -> Sources {
    let units: Vec<String> = units.iter().map(|&path| path.into()).collect();
    let paths: Vec<String> = files.iter().map(|&(path, _)| path.into()).collect();
    Sources::gather(&units, &paths, &|wanted| {
        files.iter().find(|(path, _)| *path == wanted).map(|&(_, text)| text.into())
    })
}

fn paths<'a>(files: impl IntoIterator<Item = &'a NamedBytes>) -> Vec<&'a str> {
    files.into_iter().map(|(path, _)| path.as_str()).collect()
}

fn provided(files: &[(&str, &str)]) -> Vec<NamedBytes> {
    files.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

#[test]
fn paths_start_at_the_innermost_folder_that_the_program_needs() {
    let header = ("me/lab/x.h", "int x;");
    let above = gathered(&["me/lab/src/a.c"], &[("me/lab/src/a.c", "#include \"../x.h\""), header]);
    assert_eq!(paths(above.files()), ["src/a.c", "x.h"]);
    let beside = gathered(&["me/lab/a.c"], &[("me/lab/a.c", "#include \"x.h\""), header]);
    assert_eq!(paths(beside.files()), ["a.c", "x.h"]);
    let around = gathered(&["me/lab/a.c"], &[("me/lab/a.c", "#include \"../lab/x.h\""), header]);
    assert_eq!(paths(around.files()), ["lab/a.c", "lab/x.h"]);
}

#[test]
fn nothing_above_the_root_is_asked_for() {
    let sources = Sources::new("a.c", b"#include \"../x.h\"\n#include \"/y.h\"", &|path| {
        panic!("{path} was asked for")
    });
    assert_eq!(paths(sources.files()), ["a.c"]);
}

#[test]
fn a_file_that_another_includes_is_not_compiled_twice() {
    let files = [("a.c", "int a;"), ("b.c", "int b;"), ("main.c", "#include \"A.c\"")];
    assert_eq!(gathered(&["a.c", "b.c", "main.c"], &files).units(), ["b.c", "main.c"]);
}

#[test]
fn provided_files_win_and_can_include_the_students_headers() {
    let files = [
        ("driver.c", "mine"),
        ("list.c", "#include \"inc/List.h\""),
        ("inc/List.h", "mine"),
        ("own.h", "mine"),
        ("unused.h", "mine"),
    ];
    let staff = provided(&[("driver.c", "#include \"own.h\"\nint main() {}"), ("list.h", "staff")]);
    let sources = gathered(&["driver.c", "list.c"], &files).with_provided(&staff);
    assert_eq!(sources.units(), ["driver.c", "list.c"]);
    assert_eq!(paths(sources.own_files()), ["list.c", "own.h"]);
    assert!(sources.staged().contains(&("inc/List.h".into(), "#include \"../list.h\"\n".into())));
    assert!(sources.is_main_provided());
}

#[test]
fn every_file_and_rule_is_in_the_hash() {
    let program = |second: &str| gathered(&["a.c", "b.c"], &[("a.c", "int a;"), ("b.c", second)]);
    let variants = [
        program("int b;"),
        program("int c;"),
        program("int b;").forbidding(&["qsort".into()]),
        program("int b;").with_provided(&provided(&[("b.c", "int b;")])),
    ];
    let hashes: std::collections::HashSet<_> =
        variants.iter().map(crate::util::hash::digest).collect();
    assert_eq!(hashes.len(), variants.len());
}

#[test]
fn too_many_files_are_refused_in_words() {
    let endless =
        Sources::new("a.c", b"#include \"a/a.h\"", &|_| Some("#include \"a/a.h\"".into()));
    assert!(endless.unfit.unwrap().contains("over 200 files"));
}
