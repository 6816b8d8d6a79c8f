//! What students hand in for a task: one file, or those that some patterns name.

use super::settings::{FilePattern, Submission};
use std::collections::BTreeSet;

/// A task, and the files that students hand in for it.
pub struct Deliverable {
    pub task: String,
    /// Where there are patterns, this only gives the program its name.
    pub file: String,
    /// Empty where the program is one file and its headers.
    pub patterns: Vec<FilePattern>,
}

impl Deliverable {
    pub fn new(task: &str, submission: &Submission) -> Deliverable {
        Deliverable {
            task: task.into(),
            file: submission.file.clone(),
            patterns: submission.files.clone(),
        }
    }

    pub fn executable(&self) -> &str {
        self.file.trim_end_matches(".c")
    }

    pub fn has_several_files(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// The names of the files that it asks for outright, without their folders.
    pub fn names(&self) -> Vec<&str> {
        if !self.has_several_files() {
            return vec![&self.file];
        }
        let paths = self.patterns.iter().filter_map(FilePattern::as_path);
        paths.filter_map(|path| path.rsplit('/').next()).collect()
    }

    /// Whether this is one of those names, or a slip for one.
    pub fn nearly_asks_for(&self, name: &str) -> bool {
        self.names().into_iter().any(|asked| gist(asked) == gist(name))
    }

    /// Whether a pattern takes this path, or some end of it.
    pub fn may_take(&self, path: &str) -> bool {
        roots(path).any(|root| self.takes(&path[root.len()..]))
    }

    /// Whether a pattern takes this path from the program's folder.
    pub fn takes(&self, path: &str) -> bool {
        self.patterns.iter().any(|pattern| pattern.matches(path))
    }

    /// "connect.c", or "main.c and *.c".
    pub fn in_words(&self) -> String {
        if !self.has_several_files() {
            return self.file.clone();
        }
        self.patterns.iter().map(FilePattern::text).collect::<Vec<_>>().join(" and ")
    }

    /// The files to compile, if `root` is the program's folder and has every file that is named
    /// outright. `root` is empty or ends in `/`.
    pub fn units_in<'p>(&self, root: &str, paths: &'p [String]) -> Option<Vec<&'p String>> {
        let mut named = self.patterns.iter().filter_map(FilePattern::as_path);
        let is_whole = named.all(|name| paths.contains(&format!("{root}{name}")));
        let taken = paths
            .iter()
            .filter(|path| path.strip_prefix(root).is_some_and(|path| self.takes(path)));
        let mut units: Vec<&String> = taken.filter(|path| path.ends_with(".c")).collect();
        units.sort();
        (is_whole && !units.is_empty()).then_some(units)
    }

    /// The files to compile for each program among these paths, however deeply it was packed.
    pub fn programs_among<'p>(&self, paths: &'p [String]) -> Vec<Vec<&'p String>> {
        let roots: BTreeSet<&str> = paths.iter().flat_map(|path| roots(path)).collect();
        let mut programs: Vec<Vec<&String>> = Vec::new();
        // A folder comes before those inside it, which `**` may have taken already.
        for units in roots.into_iter().filter_map(|root| self.units_in(root, paths)) {
            if !programs
                .iter()
                .any(|outer| units.iter().all(|unit| outer.binary_search(unit).is_ok()))
            {
                programs.push(units);
            }
        }
        programs
    }

    /// The task whose file is there, if that is so of just one.
    pub fn task_asking_for(all: &[Deliverable], is_there: impl Fn(&str) -> bool) -> Option<&str> {
        let mut found =
            all.iter().filter(|deliverable| deliverable.names().into_iter().any(&is_there));
        found.next().filter(|_| found.next().is_none()).map(|deliverable| deliverable.task.as_str())
    }
}

/// A name's letters and numbers, up to its ending or a copy's `(1)`, without leading zeros.
fn gist(name: &str) -> String {
    let stem = name.split(['.', '(']).next().unwrap_or(name);
    let mut gist = String::new();
    for c in stem.to_lowercase().chars().filter(|c| c.is_alphanumeric()) {
        if c != '0' || gist.ends_with(|last: char| last.is_ascii_digit()) {
            gist.push(c);
        }
    }
    gist
}

/// Each folder that holds this path, from the top.
fn roots(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once("").chain(path.match_indices('/').map(|(at, _)| &path[..=at]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn programs(patterns: &str, paths: &str) -> Vec<String> {
        let submission = toml::from_str(&format!("files = {patterns}")).unwrap();
        let paths: Vec<String> = paths.split(' ').map(String::from).collect();
        let programs = Deliverable::new("list", &submission).programs_among(&paths);
        programs
            .into_iter()
            .map(|units| units.into_iter().cloned().collect::<Vec<_>>().join(" "))
            .collect()
    }

    #[test]
    fn a_program_is_found_however_deeply_it_was_packed() {
        assert_eq!(programs("['*.c']", "me/b.c me/a.c me/a.h"), ["me/a.c me/b.c"]);
        assert_eq!(
            programs("['main.c', 'src/*.c']", "x/main.c x/src/a.c x/test.c"),
            ["x/main.c x/src/a.c"]
        );
        assert_eq!(
            programs("['**/*.c']", "a.c lib/b.c lib/deep/c.c"),
            ["a.c lib/b.c lib/deep/c.c"]
        );
    }

    #[test]
    fn two_versions_are_two_programs_and_a_named_file_must_be_there() {
        assert_eq!(programs("['*.c']", "v1/a.c v2/a.c"), ["v1/a.c", "v2/a.c"]);
        assert_eq!(programs("['main.c', '*.c']", "main.c a.c old/a.c"), ["a.c main.c"]);
        assert_eq!(programs("['main.c', 'list.h']", "main.c"), [""; 0]);
    }
}
