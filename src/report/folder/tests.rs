//! A regrade leaves what a fresh run would, and loses nothing that a person wrote.

use super::ReportsFolder;
use crate::results::{
    EDITED_FOLDER, Mark, Outcome, PRIVATE_FOLDER, Results, Scorecard, Student, TaskResult,
};
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Scores by student.
type Scores = BTreeMap<String, u8>;

fn scores() -> impl Strategy<Value = Scores> {
    prop::collection::btree_map("[a-d]", 0..3u8, 1..4)
}

fn results(scores: &Scores) -> Results {
    let mut results: Results =
        serde_json::from_str(include_str!("../../../tests/format-1/stored/results.json")).unwrap();
    results.students.clear();
    results.inputs_hash = Some(String::new());
    for (id, &score) in scores {
        let mark = Mark { score: Some(f64::from(score).into()), ..Mark::default() };
        let outcome = Outcome { task: "replay".into(), ..Outcome::default() }.into();
        results.students.push(Scorecard {
            student: Student { id: id.clone(), ..Student::default() },
            tasks: vec![TaskResult { outcome, mark, ..TaskResult::default() }],
            ..Scorecard::default()
        });
    }
    results
}

/// Whether any file was kept aside.
fn publish(root: &Path, scores: &Scores) -> bool {
    let folder = ReportsFolder::claim(root, true).unwrap();
    folder.check_free_for(scores.keys().map(String::as_str)).unwrap();
    folder.publish(&results(scores), None).unwrap().is_some()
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
    #![proptest_config(crate::util::seeded(60))]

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

#[test]
fn reports_from_a_run_that_was_killed_half_way_are_not_taken_for_edited() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    publish(root, &Scores::from([("a".into(), 1), ("b".into(), 1)]));
    // Nothing can be moved onto a folder, so each of these runs stops before its last step.
    let obstacle = root.join("index.html");
    for score in [2, 3] {
        let folder = ReportsFolder::claim(root, true).unwrap();
        let staging = root.join(PRIVATE_FOLDER).join("staging");
        let stage =
            super::swap::Stage { root, folder: &staging, ledger: &folder.ledger, count: 0.into() };
        let results = results(&Scores::from([("a".into(), score), ("b".into(), score)]));
        let changes = folder.prepare(&stage, &results, None).unwrap();
        let page = fs::read(&obstacle).unwrap();
        fs::remove_file(&obstacle).and_then(|()| fs::create_dir(&obstacle)).unwrap();
        assert!(changes.make(root).is_err());
        fs::remove_dir(&obstacle).and_then(|()| fs::write(&obstacle, page)).unwrap();
    }
    assert!(!publish(root, &Scores::from([("a".into(), 0)])));
    assert!(!root.join(EDITED_FOLDER).exists());
}
