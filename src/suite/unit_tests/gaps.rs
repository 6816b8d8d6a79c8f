//! What a program lacks for a file of tests. Each gap is filled with code that fails the tests that reach it.

use super::{TestFile, c_string};
use crate::c::{Sources, tokens};
use crate::exec::compile::Diagnostic;
use crate::util::text;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Gaps {
    /// The file's functions that do not compile, by where they start, and why.
    pub(super) unbuilt: BTreeMap<usize, String>,
    functions: BTreeSet<String>,
    variables: BTreeSet<String>,
    /// Names that the student's program has too.
    clashes: BTreeSet<String>,
}

impl Gaps {
    /// Says whether these errors show any new one.
    pub fn add(&mut self, file: &TestFile, sources: &Sources, errors: &[Diagnostic]) -> bool {
        let mut is_new = false;
        for error in errors {
            if let Some(name) = error.linked_name() {
                let names = match error.is_defined_twice() {
                    true => &mut self.clashes,
                    false if is_function(name, sources) => &mut self.functions,
                    false => &mut self.variables,
                };
                is_new |= names.insert(name.into());
            }
            for line in error.lines_in(&file.name) {
                let Some(start) =
                    file.function_at(line).filter(|start| !self.unbuilt.contains_key(start))
                else {
                    continue;
                };
                let message = text::shortened(
                    error.statement().map_or(&error.headline, |said| said.message),
                    200,
                );
                let words = format!(
                    "Line {line} of {} does not compile with your files: {}.",
                    file.name,
                    text::code(&message)
                );
                self.unbuilt.insert(start, words);
                is_new = true;
            }
        }
        is_new
    }

    /// A use of a variable that is missing is a crash.
    pub fn linker_flags(&self) -> impl Iterator<Item = String> {
        self.variables.iter().map(|name| format!("-Wl,--defsym={name}=0"))
    }

    /// For the top of the file of tests.
    pub(super) fn renamings(&self) -> String {
        self.clashes.iter().map(|name| format!("#define {name} c4grade_staffs_{name}\n")).collect()
    }

    /// A unit, if any function is missing.
    pub(super) fn stand_ins(&self) -> Option<String> {
        let each = self
            .functions
            .iter()
            .map(|name| format!("void {name}(void) {{ c4grade_missing({}); }}\n", c_string(name)));
        (!self.functions.is_empty())
            .then(|| format!("void c4grade_missing(const char *);\n{}", String::from_iter(each)))
    }
}

fn is_function(name: &str, sources: &Sources) -> bool {
    sources.files().iter().any(|(_, bytes)| {
        tokens::split(&text::decode(bytes))
            .windows(2)
            .any(|two| two[0].text == name && two[1].text == "(")
    })
}
