//! A program's files: those to compile, those that they include, and those that staff provide.

mod disk;
mod project;
mod provided;
#[cfg(test)]
mod tests;

use super::includes::{self, Alias, NamedBytes};
use super::{Language, is_header, syntax};
use crate::util::text;
use serde::Serialize;
use std::collections::{BTreeSet, HashSet};

pub use project::LARGEST_OTHER_FILE;

/// Held in case a provided file or the linker asks for them.
const MOST_SPARE_FILES: usize = 20;

/// All that the compiler is given. Two programs that serialise alike build alike.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Sources {
    /// Never empty. The first is one to compile.
    #[serde(with = "crate::util::named_bytes")]
    files: Vec<NamedBytes>,
    /// Why it is not worth showing to the compiler.
    pub unfit: Option<String>,
    /// Left out where it can be, since stored results hold hashes of programs that have none.
    #[serde(skip_serializing_if = "Parts::is_plain")]
    parts: Parts,
    /// The student's headers that nothing includes so far, and their C files in folders below.
    #[serde(skip)]
    spare: Vec<NamedBytes>,
    /// The student's files that differ from staff's of the same name, which took their place.
    #[serde(skip)]
    pub replaced: Box<[String]>,
}

/// What a build needs to know beyond the files.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
struct Parts {
    /// The files to compile besides the first.
    more_units: Vec<String>,
    aliases: Vec<Alias>,
    provided: Vec<String>,
    forbidden: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    has_weak_main: bool,
}

impl Parts {
    fn is_plain(&self) -> bool {
        *self == Parts::default()
    }
}

impl Sources {
    /// One file to compile. `neighbour` reads a file by its path from this one's folder.
    pub fn new(name: &str, bytes: &[u8], neighbour: &dyn Fn(&str) -> Option<Vec<u8>>) -> Sources {
        let mut sources = Sources::default();
        let loaded = sources.load(std::iter::once((name.into(), bytes.into())), &|wanted| {
            let spellings = [wanted.to_owned(), wanted.to_lowercase()];
            spellings.into_iter().find_map(|path| neighbour(&path).map(|bytes| (path, bytes)))
        });
        sources.unfit = loaded.err();
        sources
    }

    /// The `units` to compile, out of a submission whose files are at `paths` and that `read`
    /// reads. All paths are from the submission's root. In the result they are from the innermost
    /// folder that the program needs, so that it does not matter how deeply it was packed.
    pub fn gather(
        units: &[String],
        paths: &[String],
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Sources {
        let mut sources = Sources::default();
        let unit_files = units.iter().map(|path| (path.clone(), read(path).unwrap_or_default()));
        let loaded = sources.load(unit_files, &|wanted| {
            let path = includes::closest(wanted, paths.iter())?;
            Some((path.clone(), read(path)?))
        });
        sources.unfit = loaded.err();
        let root = includes::common_folder(&sources.files, &sources.parts.aliases);
        let is_spare = |path: &&String| match includes::folder(path) == root {
            true => is_header(path),
            false => path.starts_with(&root) && path.ends_with(".c"),
        };
        let mut unused = Vec::from_iter(
            paths.iter().filter(is_spare).filter(|path| sources.text_of(path).is_none()),
        );
        unused.sort_by_key(|path| path.ends_with(".c"));
        let unused = unused.into_iter().take(MOST_SPARE_FILES);
        sources.spare = unused.filter_map(|path| Some((path.clone(), read(path)?))).collect();
        sources.strip_folder(&root);
        sources
    }

    /// One file that includes none of its own.
    pub fn of_text(name: &str, text: &str) -> Sources {
        Sources::new(name, text.as_bytes(), &|_| None)
    }

    /// Files that are each compiled as they are, and include nothing. There must be one.
    pub fn from_units(files: Vec<NamedBytes>) -> Sources {
        let more_units = files.iter().skip(1).map(|(path, _)| path.clone()).collect();
        Sources { files, parts: Parts { more_units, ..Parts::default() }, ..Sources::default() }
    }

    /// A program that any working compiler builds.
    pub fn trial() -> Sources {
        Sources::of_text(
            "trial.c",
            "#include <stdio.h>\nint main(void) { return puts(\"ok\") < 0; }\n",
        )
    }

    /// The same program, which does not build if the student's own files use one of these functions.
    pub fn forbidding(mut self, names: &[String]) -> Sources {
        self.parts.forbidden = names.to_vec();
        self
    }

    /// The path of the first file.
    pub fn name(&self) -> &str {
        &self.files[0].0
    }

    pub fn language(&self) -> Language {
        Language::of(self.name()).unwrap_or(Language::C)
    }

    /// The same files, of which these are compiled. Those that are not there are passed over.
    pub fn with_units(&self, units: &[impl AsRef<str>]) -> Sources {
        let mut sources = self.clone();
        let has = |unit: &&str| self.files.iter().any(|(path, _)| path == unit);
        let mut units = units.iter().map(AsRef::as_ref).filter(has);
        let Some(first) = units.next() else { return sources };
        sources.files.sort_by_key(|(path, _)| path != first);
        sources.parts.more_units = units.map(String::from).collect();
        sources
    }

    /// One unit, with only what it includes and staff's headers, so that it is the same for as many
    /// programs as can be.
    pub fn unit_alone(&self, unit: &str) -> Sources {
        let mut alone = self.with_units(&[unit]);
        let mut needed =
            Vec::from_iter(self.parts.provided.iter().filter(|path| is_header(path)).cloned());
        needed.push(unit.into());
        let staged = self.staged();
        let mut next = 0;
        while let Some(path) = needed.get(next) {
            let file = staged.iter().rfind(|(own, _)| own == path);
            let mut more = Vec::from_iter(file.into_iter().flat_map(includes::included_by));
            more.retain(|include| !needed.contains(&include.path));
            needed.extend(more.into_iter().map(|include| include.path));
            next += 1;
        }
        alone.files.retain(|(path, _)| needed.contains(path));
        alone.parts.aliases.retain(|alias| needed.contains(&alias.name));
        alone.parts.provided.retain(|path| needed.contains(path));
        alone.parts.forbidden.clear();
        alone
    }

    /// Whether a file includes one that is not at that path.
    pub fn lacks_an_include(&self) -> bool {
        let staged = self.staged();
        let mut included = staged.iter().flat_map(includes::included_by);
        included.any(|include| staged.iter().all(|(path, _)| *path != include.path))
    }

    /// Every file with its path, staff's included.
    pub fn files(&self) -> &[NamedBytes] {
        &self.files
    }

    /// The paths to hand to the compiler, staff's first. A file that another includes is not one.
    pub fn units(&self) -> Vec<&str> {
        let more = self.parts.more_units.iter().map(String::as_str);
        let all: Vec<&str> = std::iter::once(self.name()).chain(more).collect();
        let mut units: Vec<&str> =
            all.iter().copied().filter(|unit| all.len() == 1 || !self.is_included(unit)).collect();
        units.sort_by_key(|unit| !self.is_provided(unit));
        if units.is_empty() { all } else { units }
    }

    /// What the compiler's directory must hold.
    pub fn staged(&self) -> Vec<NamedBytes> {
        // Where the disk ignores letter case, the real file then overwrites its forwarder.
        let forwarders = self.parts.aliases.iter().map(Alias::forwarder);
        forwarders.chain(self.files.iter().cloned()).collect()
    }

    /// The path of a file that was handed in and is not compiled, if one defines this function.
    pub fn left_out_with(&self, function: &str) -> Option<&str> {
        let found = self
            .spare
            .iter()
            .find(|(path, bytes)| path.ends_with(".c") && syntax::defines(bytes, function));
        found.map(|(path, _)| path.as_str())
    }

    /// A function, other than `main`, that two of the student's units define for the others to call.
    pub fn defined_twice(&self) -> Option<String> {
        let mut known = HashSet::new();
        let own = self.units().into_iter().filter(|unit| !self.is_provided(unit));
        own.filter_map(|unit| self.text_of(unit)).find_map(|text| {
            let shared = syntax::functions(&text).into_iter().filter(|each| !each.is_static);
            let names = BTreeSet::from_iter(shared.map(|function| function.name));
            names.into_iter().find(|name| name != "main" && !known.insert(name.clone()))
        })
    }

    /// The functions that the student may not use.
    pub fn forbidden(&self) -> &[String] {
        &self.parts.forbidden
    }

    /// The text of the first file.
    pub fn text(&self) -> String {
        text::decode(&self.files[0].1)
    }

    /// The text of the file at this path.
    pub fn text_of(&self, name: &str) -> Option<String> {
        self.files.iter().find(|(path, _)| path == name).map(|(_, bytes)| text::decode(bytes))
    }

    /// The same files, with this one changed or added. An added file is not compiled by itself.
    pub fn with_file(&self, name: &str, contents: &(impl AsRef<[u8]> + ?Sized)) -> Sources {
        let mut sources = self.clone();
        let contents = contents.as_ref().to_vec();
        match sources.files.iter_mut().find(|(path, _)| path == name) {
            Some((_, bytes)) => *bytes = contents,
            None => sources.files.push((name.into(), contents)),
        }
        sources
    }

    /// The `Err` says why the program is not worth compiling.
    fn load(
        &mut self,
        units: impl Iterator<Item = NamedBytes>,
        find: &dyn Fn(&str) -> Option<NamedBytes>,
    ) -> Result<(), String> {
        for (path, bytes) in units {
            if !self.files.is_empty() {
                self.parts.more_units.push(path.clone());
            }
            includes::add(&mut self.files, path, &bytes)?;
        }
        if self.files.is_empty() {
            self.files.push(NamedBytes::default());
            return Err("There is no source file.".into());
        }
        if self.files.iter().all(|(_, bytes)| text::decode(bytes).trim().is_empty()) {
            let name = text::one_line(self.name());
            return Err(format!("{name} is empty. Check that you saved it."));
        }
        includes::follow(&mut self.files, &mut self.parts.aliases, find)
    }

    fn is_included(&self, path: &str) -> bool {
        let aliases = self.parts.aliases.iter().filter(|alias| alias.target == path);
        let names: Vec<&str> = aliases.map(|alias| alias.name.as_str()).chain([path]).collect();
        let others = self.files.iter().filter(|(other, _)| other != path);
        let mut included = others.flat_map(includes::included_by);
        included.any(|include| names.contains(&include.path.as_str()))
    }

    fn strip_folder(&mut self, folder: &str) {
        let Parts { more_units, aliases, .. } = &mut self.parts;
        let files = self.files.iter_mut().chain(&mut self.spare).map(|(path, _)| path);
        let aliases = aliases.iter_mut().flat_map(|alias| [&mut alias.name, &mut alias.target]);
        for path in files.chain(more_units).chain(aliases) {
            *path = path.strip_prefix(folder).unwrap_or(path).to_owned();
        }
    }
}
