//! What students hand in for a task: one file, or those that some patterns name.

use super::settings::{FilePattern, Submission};
use crate::c::{Language, Sources, is_header, is_makefile};
use std::collections::BTreeSet;

/// A task, and the files that students hand in for it.
pub struct Deliverable {
    pub task: String,
    /// Where there are patterns, this only gives the program its name.
    pub file: String,
    /// Empty where the program is one file and its headers.
    pub patterns: Vec<FilePattern>,
    /// Where a command builds the program from a whole folder: what it leaves there.
    pub built_as: Option<String>,
}

impl Deliverable {
    pub fn new(task: &str, submission: &Submission) -> Deliverable {
        let mut patterns = submission.files.clone();
        if submission.built_as.is_some() && submission.is_named && patterns.is_empty() {
            patterns.extend(FilePattern::try_from(submission.file.clone()));
        }
        let (file, built_as) = (submission.file.clone(), submission.built_as.clone());
        Deliverable { task: task.into(), file, patterns, built_as }
    }

    pub fn executable(&self) -> &str {
        self.built_as.as_deref().unwrap_or(Language::stem(&self.file))
    }

    pub fn has_several_files(&self) -> bool {
        !self.patterns.is_empty() || self.built_as.is_some()
    }

    /// The names of the files that it asks for outright, without their folders.
    pub fn names(&self) -> Vec<&str> {
        if !self.has_several_files() {
            return vec![&self.file];
        }
        let paths = self.patterns.iter().filter_map(FilePattern::as_path);
        let names = paths.filter_map(|path| path.rsplit('/').next());
        names.chain(self.built_as.as_ref().map(|_| "Makefile")).collect()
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
        self.built_as.is_some() || self.patterns.iter().any(|pattern| pattern.matches(path))
    }

    /// "connect.c", or "main.c and *.c".
    pub fn in_words(&self) -> String {
        if !self.has_several_files() {
            return self.file.clone();
        }
        if self.patterns.is_empty() {
            return "Makefile with sources".into();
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
        let mut units: Vec<&String> = taken.collect();
        units.retain(|path| self.built_as.is_some() || Language::is_source(path));
        units.sort_by_key(|&path| (!Language::is_source(path), path));
        (is_whole && units.first().is_some_and(|path| Language::is_source(path))).then_some(units)
    }

    /// The files to compile for each program among these paths, however deeply it was packed.
    pub fn programs_among<'p>(&self, paths: &'p [String]) -> Vec<Vec<&'p String>> {
        let mut roots: BTreeSet<&str> = paths.iter().flat_map(|path| roots(path)).collect();
        if self.built_as.is_some() {
            roots = self.project_roots(paths).into_iter().collect();
            if roots.is_empty() && self.patterns.iter().all(|own| own.as_path().is_none()) {
                roots.extend(common_root(paths));
            }
        }
        let mut programs: Vec<Vec<&String>> = Vec::new();
        let mut taken = BTreeSet::new();
        // A folder comes before those inside it, which `**` or a Makefile may have taken already.
        for units in roots.into_iter().filter_map(|root| self.units_in(root, paths)) {
            if !units.iter().all(|unit| taken.contains(unit)) {
                taken.extend(units.iter().copied());
                programs.push(units);
            }
        }
        programs
    }

    /// The program of these `units`, among the files at `paths`, which `read` reads.
    pub fn sources(
        &self,
        units: &[String],
        paths: &[String],
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Sources {
        let Some(program) = &self.built_as else { return Sources::gather(units, paths, read) };
        // The innermost, since a Makefile above it may be for a whole lab.
        let mut roots = self.project_roots(paths).into_iter();
        let root = roots.rfind(|root| units.iter().all(|unit| unit.starts_with(root)));
        let root = root.or_else(|| common_root(units)).unwrap_or_default();
        let inside =
            paths.iter().filter_map(|path| Some((path.strip_prefix(root)?.into(), read(path)?)));
        Sources::project(inside, program)
    }

    /// The folders that a command may be run in: those with the files that are named outright, else
    /// those with a Makefile or the like.
    fn project_roots<'p>(&self, paths: &'p [String]) -> Vec<&'p str> {
        let all: BTreeSet<&str> = paths.iter().flat_map(|path| roots(path)).collect();
        let has = |root: &str, is_meant: &dyn Fn(&str) -> bool| {
            paths.iter().any(|path| path.strip_prefix(root).is_some_and(is_meant))
        };
        if self.patterns.iter().any(|pattern| pattern.as_path().is_some()) {
            return all.into_iter().filter(|root| self.units_in(root, paths).is_some()).collect();
        }
        let is_recipe =
            |name: &str| !name.contains('/') && (is_makefile(name) || name == "CMakeLists.txt");
        all.into_iter()
            .filter(|root| has(root, &is_recipe) && has(root, &Language::is_source))
            .collect()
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

/// The folder that holds all the sources among these paths.
fn common_root(paths: &[String]) -> Option<&str> {
    let mut sources = paths.iter().filter(|path| Language::is_source(path) || is_header(path));
    let first = sources.next()?;
    let holds_all = |root: &&str| sources.clone().all(|path| path.starts_with(root));
    // Staff's own Makefile looks for `src` from the folder above it.
    roots(first).filter(holds_all).filter(|root| !root.ends_with("src/")).last()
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
