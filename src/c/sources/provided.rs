//! Staff's files in a student's program.

use super::Sources;
use crate::c::includes::{self, Alias, NamedBytes};
use crate::c::{Language, is_header, is_makefile, is_test_framework, saved, syntax};
use crate::util::text;
use std::collections::BTreeSet;

impl Sources {
    /// The same program with staff's files, of which the `.c` ones are compiled too. Each takes
    /// the place of any file of the student's that has its name, in any folder or letter case.
    pub fn with_provided(mut self, provided: &[(String, Vec<u8>)]) -> Sources {
        if provided.is_empty() {
            return self;
        }
        let more = std::mem::take(&mut self.parts.more_units);
        let mut units: Vec<String> = std::iter::once(self.name().to_owned()).chain(more).collect();
        units.retain(|path| namesake(provided, path).is_none());
        units.extend(
            provided
                .iter()
                .map(|(name, _)| name.clone())
                .filter(|n| Language::is_source(n) && !is_test_framework(n)),
        );

        let is_edited = |(path, bytes): &&NamedBytes| {
            namesake(provided, path).is_some_and(|(_, staffs)| !text::has_same_words(staffs, bytes))
        };
        self.replaced = self.files.iter().filter(is_edited).map(|(path, _)| path.clone()).collect();
        self.files.retain(|(path, _)| namesake(provided, path).is_none());
        self.parts.aliases.retain(|alias| namesake(provided, &alias.target).is_none());
        for (name, bytes) in provided {
            self.files.push((name.clone(), saved::for_compiler(bytes)));
            self.parts.provided.push(name.clone());
        }
        if let Some(first) = self.files.iter().position(|(path, _)| units.contains(path)) {
            self.files[..=first].rotate_right(1);
        }
        units.retain(|path| path != self.name());
        self.parts.more_units = units;

        let own: Vec<NamedBytes> = self.files.iter().chain(&self.spare).cloned().collect();
        let followed = includes::follow(&mut self.files, &mut self.parts.aliases, &|wanted| {
            namesake(provided, wanted).cloned().or_else(|| {
                let path = includes::closest(wanted, own.iter().map(|(path, _)| path))?;
                own.iter().find(|(other, _)| other == path).cloned()
            })
        });
        self.unfit = self.unfit.or(followed.err());
        self
    }

    /// The same for a program that a Makefile builds, which may look for one of staff's files
    /// wherever the student keeps a copy. If sources `may_move`, one that the student has only
    /// elsewhere is not added where staff have it, since a pattern might take both.
    pub fn with_provided_in_place(self, provided: &[NamedBytes], may_move: bool) -> Sources {
        let (mut placed, mut spare, mut forwarders) = (Vec::new(), Vec::new(), Vec::new());
        for (name, bytes) in provided {
            let mut paths = Vec::from_iter(self.files.iter().map(|(path, _)| path.clone()));
            paths.retain(|path| {
                path != name && namesake(provided, path).is_some_and(|(staffs, _)| staffs == name)
            });
            if is_header(name) {
                forwarders
                    .extend(paths.drain(..).map(|path| Alias { name: path, target: name.clone() }));
            }
            if paths.is_empty() || !may_move || self.text_of(name).is_some() {
                paths.insert(0, name.clone());
            }
            spare.extend_from_slice(&paths[1..]);
            placed.extend(paths.into_iter().map(|path| (path, bytes.clone())));
        }
        let mut whole = self.with_provided(&placed);
        whole.parts.more_units.retain(|unit| !spare.contains(unit));
        forwarders.retain(|forwarder| !whole.parts.aliases.contains(forwarder));
        whole.parts.aliases.extend(forwarders);
        whole
    }

    /// Whether the file at this path is staff's.
    pub fn is_provided(&self, path: &str) -> bool {
        self.parts.provided.iter().any(|name| name == path)
    }

    pub fn provided_header_folders(&self) -> BTreeSet<&str> {
        let headers = self.parts.provided.iter().filter(|name| is_header(name));
        headers.map(|name| includes::folder(name)).collect()
    }

    /// The files that the student wrote.
    pub fn own_files(&self) -> impl Iterator<Item = &NamedBytes> {
        self.files.iter().filter(|(path, _)| !self.is_provided(path))
    }

    /// The same program, whose `main` gives way to one that it is linked with.
    pub fn with_weak_main(mut self) -> Sources {
        self.parts.has_weak_main = true;
        self
    }

    /// Whether staff's `main` is the one to run.
    pub fn is_main_provided(&self) -> bool {
        self.parts.has_weak_main || self.parts.provided.iter().any(|path| self.has_main_in(path))
    }

    pub fn has_main_in(&self, unit: &str) -> bool {
        let file = self.files.iter().find(|(path, _)| path == unit);
        file.is_some_and(|(_, bytes)| has_word(bytes, "main") && syntax::defines(bytes, "main"))
    }
}

fn namesake<'a>(provided: &'a [NamedBytes], path: &str) -> Option<&'a NamedBytes> {
    let name = includes::file_name(path);
    provided.iter().find(|(other, _)| match is_makefile(other) {
        // Each folder may have one, under any of its names.
        true => is_makefile(path) && includes::folder(other) == includes::folder(path),
        false => includes::file_name(other).eq_ignore_ascii_case(name),
    })
}

/// Far quicker than parsing.
fn has_word(bytes: &[u8], word: &str) -> bool {
    String::from_utf8_lossy(bytes)
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(|own| own == word)
}
