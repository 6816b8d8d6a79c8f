//! Staff's files in a student's program.

use super::Sources;
use crate::c::includes::{self, NamedBytes};
use crate::c::{saved, syntax};
use crate::util::text;
use std::collections::BTreeSet;

impl Sources {
    /// The same program with staff's files, of which the `.c` ones are compiled too. Each takes
    /// the place of any file of the student's that has its name, in any folder or letter case.
    pub fn with_provided(mut self, provided: &[(String, Vec<u8>)]) -> Sources {
        if provided.is_empty() {
            return self;
        }
        let more = std::mem::take(&mut self.recipe.more_units);
        let mut units: Vec<String> = std::iter::once(self.name().to_owned()).chain(more).collect();
        units.retain(|path| namesake(provided, path).is_none());
        units.extend(provided.iter().map(|(name, _)| name.clone()).filter(|n| n.ends_with(".c")));

        let is_edited = |(path, bytes): &&NamedBytes| {
            namesake(provided, path).is_some_and(|(_, staffs)| {
                text::decode(staffs).trim() != text::decode(bytes).trim()
            })
        };
        self.replaced = self.files.iter().filter(is_edited).map(|(path, _)| path.clone()).collect();
        self.files.retain(|(path, _)| namesake(provided, path).is_none());
        self.recipe.aliases.retain(|alias| namesake(provided, &alias.target).is_none());
        for (name, bytes) in provided {
            self.files.push((name.clone(), saved::for_compiler(bytes)));
            self.recipe.provided.push(name.clone());
        }
        if let Some(first) = self.files.iter().position(|(path, _)| units.contains(path)) {
            self.files[..=first].rotate_right(1);
        }
        units.retain(|path| path != self.name());
        self.recipe.more_units = units;

        let own: Vec<NamedBytes> = self.files.iter().chain(&self.spare).cloned().collect();
        let followed = includes::follow(&mut self.files, &mut self.recipe.aliases, &|wanted| {
            namesake(provided, wanted).cloned().or_else(|| {
                let path = includes::closest(wanted, own.iter().map(|(path, _)| path))?;
                own.iter().find(|(other, _)| other == path).cloned()
            })
        });
        self.unfit = self.unfit.or(followed.err());
        self
    }

    /// Whether the file at this path is staff's.
    pub fn is_provided(&self, path: &str) -> bool {
        self.recipe.provided.iter().any(|name| name == path)
    }

    pub fn provided_header_folders(&self) -> BTreeSet<&str> {
        let headers = self.recipe.provided.iter().filter(|name| name.ends_with(".h"));
        headers.map(|name| includes::folder(name)).collect()
    }

    /// The files that the student wrote.
    pub fn own_files(&self) -> impl Iterator<Item = &NamedBytes> {
        self.files.iter().filter(|(path, _)| !self.is_provided(path))
    }

    /// Whether staff's `main` is the one to run.
    pub fn is_main_provided(&self) -> bool {
        self.files
            .iter()
            .any(|(path, bytes)| self.is_provided(path) && syntax::defines(bytes, "main"))
    }
}

fn namesake<'a>(provided: &'a [NamedBytes], path: &str) -> Option<&'a NamedBytes> {
    let name = includes::file_name(path);
    provided.iter().find(|(other, _)| includes::file_name(other).eq_ignore_ascii_case(name))
}
