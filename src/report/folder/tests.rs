//! A regrade leaves what a fresh run would, and loses nothing that a person wrote.

use super::ReportsFolder;
use crate::results::{EDITED_FOLDER, PRIVATE_FOLDER, Parts, Results, Student, TaskResult};
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Scores by student.
type Scores = BTreeMap<String, u8>;

fn scores() -> impl Strategy<Value = Scores> {
    prop::collection::btree_map("[a-d]", 0..3u8, 1..4)
}

fn publish(root: &Path, scores: &Scores) -> bool {
    let mut results: Results =
        serde_json::from_str(include_str!("../../../tests/format-1/stored/results.json")).unwrap();
    results.students.clear();
    for (id, &score) in scores {
        let mut result = TaskResult { task: "replay".into(), ..TaskResult::default() };
        result.set_parts(Some(Parts { tests: f64::from(score).into(), ..Parts::default() }));
        results.students.push(Student {
            id: id.clone(),
            tasks: vec![result],
            ..Student::default()
        });
    }
    let folder = ReportsFolder::claim(root, true).unwrap();
    folder.check_free_for(scores.keys().map(String::as_str)).unwrap();
    folder.publish(&results, false).unwrap().is_some()
}

/// But for the private folder and the one for edited files.
fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(root).into_iter().flatten() {
        let path = entry.path().strip_prefix(root).unwrap();
        let is_apart = path.starts_with(PRIVATE_FOLDER) || path.starts_with(EDITED_FOLDER);
        if entry.file_type().is_file() && !is_apart {
            files.insert(path.into(), fs::read(entry.path()).unwrap());
        }
    }
    files
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, ..crate::util::seeded() })]

    #[test]
    fn a_regrade_equals_a_fresh_run_and_keeps_every_edit(
        first in scores(),
        second in scores(),
        edits in prop::collection::vec(any::<prop::sample::Index>(), 0..3),
        is_cache_deleted: bool,
    ) {
        let used = tempfile::tempdir().unwrap();
        publish(used.path(), &first);
        let paths: Vec<PathBuf> = files(used.path()).into_keys().collect();
        let mut edited: BTreeSet<&PathBuf> = edits.iter().map(|index| index.get(&paths)).collect();
        if is_cache_deleted {
            fs::remove_dir_all(used.path().join(PRIVATE_FOLDER)).unwrap();
            // Without either record, nothing shows which files are c4grade's.
            edited.retain(|path| !path.ends_with("results.json"));
        }
        for path in &edited {
            fs::write(used.path().join(path), "mine").unwrap();
        }
        prop_assert_eq!(publish(used.path(), &second), !edited.is_empty());

        let fresh = tempfile::tempdir().unwrap();
        publish(fresh.path(), &second);
        prop_assert!(files(used.path()) == files(fresh.path()));
        let kept = files(&used.path().join("edited/1"));
        prop_assert_eq!(kept.keys().collect::<BTreeSet<_>>(), edited);
        prop_assert!(kept.values().all(|bytes| bytes == b"mine"));
    }
}
