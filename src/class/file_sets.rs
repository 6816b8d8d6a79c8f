//! Programs of several files, for a task with `[submission] files`.

use crate::c::{Language, Sources, syntax};
use crate::grade::Work;
use crate::lms::download::File;
use crate::suite::Deliverable;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

/// The files to compile, each under the path that the task knows it by. Never empty.
#[derive(Clone)]
pub struct FileSet<'a>(Vec<(String, &'a File)>);

impl<'a> FileSet<'a> {
    /// Each program among these files.
    pub fn all(deliverable: &Deliverable, files: &[&'a File]) -> Vec<FileSet<'a>> {
        let by_path = by_meant_path(deliverable, files);
        let paths: Vec<String> = by_path.keys().cloned().collect();
        let mut programs: Vec<FileSet> = Vec::new();
        for units in deliverable.programs_among(&paths) {
            let set =
                FileSet(units.into_iter().map(|path| (path.clone(), by_path[path])).collect());
            if !programs.iter().any(|outer| set.is_library_of(outer)) {
                programs.push(set);
            }
        }
        programs
    }

    /// Whether it is in a folder below, with no `main` and no file's name in common, and so is no version.
    fn is_library_of(&self, outer: &FileSet) -> bool {
        let name = |file: &File| file.path[file.folder().len()..].to_owned();
        self.0.iter().all(|(path, file)| {
            path.starts_with(outer.first().folder())
                && outer.0.iter().all(|(_, other)| name(other) != name(file))
                && file.read_if_possible().is_some_and(|bytes| !syntax::defines(&bytes, "main"))
        })
    }

    /// The program that has this file, or else all the C files in its folder.
    pub fn around(deliverable: &Deliverable, file: &'a File, files: &[&'a File]) -> FileSet<'a> {
        let mut programs = FileSet::all(deliverable, files).into_iter();
        programs
            .find(|set| set.0.iter().any(|(_, own)| own.full_path == file.full_path))
            .map(|set| if deliverable.built_as.is_some() { set.in_version_of(file) } else { set })
            .unwrap_or_else(|| {
                let beside = files.iter().filter(|other| {
                    Language::of(&other.path)
                        == Some(Language::of(&file.path).unwrap_or(Language::C))
                        && other.path != file.path
                        && other.folder() == file.folder()
                });
                FileSet(
                    [&file]
                        .into_iter()
                        .chain(beside)
                        .map(|&file| (file.path.clone(), file))
                        .collect(),
                )
            })
    }

    /// A project may hold another version of itself in a folder. If `file` is in that, its files
    /// take the place of the outer ones.
    fn in_version_of(self, file: &File) -> FileSet<'a> {
        let ends = file.path.match_indices('/').map(|(at, _)| file.path.split_at(at + 1));
        let mut places = ends.flat_map(|(inner, rest)| {
            let outers = self.0.iter().filter_map(move |(path, _)| path.strip_suffix(rest));
            let is_above = move |outer: &&str| {
                *outer != inner
                    && inner.starts_with(outer)
                    && (outer.is_empty() || outer.ends_with('/'))
            };
            outers.filter(is_above).map(move |outer| (inner, outer))
        });
        let Some((inner, outer)) = places.next() else { return self.clone() };
        let (newer, older): (Vec<_>, Vec<_>) =
            self.0.iter().cloned().partition(|(path, _)| path.starts_with(inner));
        let mut files = Vec::from_iter(
            newer.into_iter().map(|(path, own)| (path.replacen(inner, outer, 1), own)),
        );
        let kept = older.into_iter().filter(|(path, _)| files.iter().all(|(own, _)| own != path));
        files.extend(Vec::from_iter(kept));
        FileSet(files)
    }

    pub fn first(&self) -> &'a File {
        self.0[0].1
    }

    /// With the files that they include, from among all those of the attempt.
    pub fn read(&self, deliverable: &Deliverable, attempt: &[File]) -> Result<Sources> {
        let mut units = BTreeMap::new();
        for (path, file) in &self.0 {
            // A project's other files may be of any kind.
            let bytes = if file.is_source() { Some(file.read()?) } else { file.read_if_possible() };
            units.extend(bytes.map(|bytes| (path.clone(), bytes)));
        }
        Ok(gather(deliverable, units, attempt.iter().collect()))
    }
}

/// The student's program, with one file that staff put in place of that of the same name.
pub fn with_replacement(
    deliverable: &Deliverable,
    path: &Path,
    bytes: Vec<u8>,
    files: &[&File],
) -> Work {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let set = files
        .iter()
        .find(|file| file.is_source())
        .map(|file| FileSet::around(deliverable, file, files));
    let mut units = BTreeMap::new();
    for (path, file) in set.iter().flat_map(|set| &set.0) {
        units.extend(file.read_if_possible().map(|bytes| (path.clone(), bytes)));
    }
    let namesake = units.keys().find(|path| path.rsplit('/').next() == Some(&name)).cloned();
    let place =
        namesake.unwrap_or_else(|| set.map_or(name.to_string(), |set| set.first().beside(&name)));
    units.insert(place, bytes.clone());
    Work { file: name.into(), bytes, source: Some(gather(deliverable, units, files.into())) }
}

/// Compiles the `units`, which find the `others` under any name that the student may have given them.
pub(super) fn gather(
    deliverable: &Deliverable,
    units: BTreeMap<String, Vec<u8>>,
    mut others: Vec<&File>,
) -> Sources {
    others.retain(|file| file.refusal().is_none());
    let mut by_path = BTreeMap::new();
    for &file in &others {
        by_path.extend(file.names.iter().map(|name| (file.beside(name), file)));
    }
    by_path.extend(others.iter().map(|&file| (file.path.clone(), file)));
    by_path.retain(|path, _| !units.contains_key(path));
    let paths: Vec<String> = by_path.keys().chain(units.keys()).cloned().collect();
    let mut compiled = Vec::from_iter(units.keys().cloned());
    compiled.retain(|path| deliverable.built_as.is_some() || !path.ends_with(".h"));
    deliverable.sources(&compiled, &paths, &|path| {
        units.get(path).cloned().or_else(|| by_path.get(path)?.read_if_possible())
    })
}

/// An LMS may have renamed a file, which then counts under the name that the task asks for.
fn by_meant_path<'a>(deliverable: &Deliverable, files: &[&'a File]) -> BTreeMap<String, &'a File> {
    let mut by_path = BTreeMap::new();
    for &file in files.iter().filter(|file| file.refusal().is_none()) {
        let asked = deliverable.names().into_iter().find(|name| file.is_called(name));
        let path = asked
            .map(|name| file.beside(name))
            .filter(|path| !files.iter().any(|other| other.path == *path));
        by_path.insert(path.unwrap_or_else(|| file.path.clone()), file);
    }
    by_path
}
