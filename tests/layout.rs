//! The modules import one way, as the table in `docs/design.md` says.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// What each module may import, besides `util`.
const ALLOWED: [(&str, &[&str]); 16] = [
    (
        "cli",
        &[
            "desk", "author", "class", "lms", "report", "score", "feedback", "grade", "games",
            "suite", "exec", "results", "c",
        ],
    ),
    ("desk", &["class", "report", "score", "results", "c"]),
    ("author", &["score", "feedback", "grade", "suite", "results", "exec", "c"]),
    (
        "class",
        &[
            "lms", "similar", "report", "score", "feedback", "grade", "games", "suite", "results",
            "exec", "c",
        ],
    ),
    ("lms", &["report", "suite", "results", "c"]),
    ("similar", &["results", "c"]),
    ("report", &["results"]),
    ("score", &["results"]),
    ("feedback", &["grade", "suite", "results", "exec", "c"]),
    ("grade", &["suite", "results", "exec", "c"]),
    ("games", &["suite", "results", "c"]),
    ("suite", &["results", "exec", "c"]),
    ("exec", &["c"]),
    ("results", &[]),
    ("c", &[]),
    ("util", &[]),
];

fn project() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The text of each file in a module, by its path from `src`.
fn files_of(module: &str) -> BTreeMap<String, String> {
    let root = project().join("src");
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(root.join(module))
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let path = entry.path().strip_prefix(&root).unwrap().display().to_string();
        files.insert(path, String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned());
    }
    files
}

/// The modules that a file names after `crate::`, or by climbing to the top with `super::`.
fn imports(path: &str, text: &str) -> BTreeSet<String> {
    let depth = path.split('/').count() - usize::from(path.ends_with("/mod.rs"));
    let code =
        text.split("\nmod tests {").next().unwrap().replace(&"super::".repeat(depth), "crate::");
    let all = code + &text.split("\nmod tests {").skip(1).collect::<String>();
    let after_crate = all.split("crate::").skip(1);
    after_crate
        .map(|rest| rest.chars().take_while(|&c| c.is_alphanumeric() || "_{".contains(c)).collect())
        .collect()
}

#[test]
fn imports_are_found_however_they_are_written() {
    let found = imports(
        "c/edits.rs",
        "use crate::exec::Job; use super::super::grade; use super::own; crate::{a, b}",
    );
    assert_eq!(Vec::from_iter(found), ["exec", "grade", "{a"]);
}

#[test]
fn a_module_imports_only_what_its_row_lists() {
    for (module, allowed) in ALLOWED {
        for (path, text) in files_of(module) {
            for import in imports(&path, &text) {
                let is_allowed = [module, "util"].iter().chain(allowed).any(|name| *name == import);
                assert!(is_allowed, "src/{path} imports `{import}`");
            }
            assert!(
                module == "games" || !text.contains("c4grade_reference"),
                "src/{path} uses reference/"
            );
        }
    }
}

#[test]
fn the_table_has_every_module_and_so_has_the_design() {
    let entries = fs::read_dir(project().join("src")).unwrap();
    let present: BTreeSet<String> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(
        present,
        ALLOWED.iter().map(|row| row.0).chain(["main.rs"]).map(String::from).collect()
    );

    let design = fs::read_to_string(project().join("docs/design.md")).unwrap();
    for (module, allowed) in &ALLOWED[1..] {
        let row =
            design.lines().find(|line| line.starts_with(&format!("| `{module}/` |"))).unwrap();
        assert_eq!(row.rsplit('|').nth(1).unwrap().trim(), allowed.join(", "), "{module}");
    }
}

#[test]
fn scores_are_derived_with_no_file_and_no_program() {
    for (path, text) in files_of("score") {
        for effect in [
            "std::fs",
            "std::process",
            "std::env",
            "files::",
            "toml_file::read",
            ".exists()",
            ".is_file()",
        ] {
            assert!(!text.contains(effect), "src/{path} uses `{effect}`");
        }
    }
}
