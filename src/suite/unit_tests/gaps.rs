//! What a program lacks for a file of tests. Each gap is filled with code that fails the tests that reach it.

use super::{TestFile, c_string};
use crate::c::{Sources, syntax, tokens};
use crate::exec::compile::Diagnostic;
use crate::util::text;
use std::collections::{BTreeMap, BTreeSet};

/// Makes a name in the file of tests its own.
const OWN_PREFIX: &str = "c4grade_staffs_";

#[derive(Default)]
pub struct Gaps {
    /// The file's functions that do not compile, by where they start, and why.
    pub(super) unbuilt: BTreeMap<usize, String>,
    /// The program's functions that the file names.
    tested: BTreeSet<String>,
    /// Those of them that are missing. The linker would not say so of one that the C library has too.
    pub unwritten: BTreeSet<String>,
    functions: BTreeSet<String>,
    variables: BTreeSet<String>,
    /// Names that the student's program has too.
    clashes: BTreeSet<String>,
}

impl Gaps {
    /// Before any link. `asked` has the functions that staff's headers declare, and `defined` those
    /// that the program has.
    pub fn foreseen(file: &TestFile, asked: &[String], defined: &[String]) -> Gaps {
        let words = BTreeSet::from_iter(tokens::split(&file.text).into_iter().map(|own| own.text));
        let mut tested = BTreeSet::from_iter(syntax::prototypes(&file.text));
        tested.extend(asked.iter().chain(defined).cloned());
        tested.retain(|name| {
            words.contains(name.as_str()) && file.functions.iter().all(|own| own.name != *name)
        });
        let unwritten = tested.iter().filter(|name| !defined.contains(name)).cloned().collect();
        Gaps { tested, unwritten, ..Gaps::default() }
    }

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

    pub fn flags(&self) -> impl Iterator<Item = String> {
        // The compiler would work out `strlen("abc")` itself, though the task is to write `strlen`.
        let called = self.tested.iter().map(|name| format!("-fno-builtin-{name}"));
        // A use of a variable that is missing is a crash.
        called.chain(self.variables.iter().map(|name| format!("-Wl,--defsym={name}=0")))
    }

    /// For the top of the file of tests.
    pub(super) fn renamings(&self) -> String {
        let names = self.clashes.union(&self.unwritten);
        names.map(|name| format!("#define {name} {OWN_PREFIX}{name}\n")).collect()
    }

    /// A unit, if any function is missing.
    pub(super) fn stand_ins(&self) -> Option<String> {
        let renamed = self.unwritten.iter().map(|name| (OWN_PREFIX, name));
        let each =
            self.functions.iter().map(|name| ("", name)).chain(renamed).map(|(prefix, name)| {
                format!("void {prefix}{name}(void) {{ c4grade_missing({}); }}\n", c_string(name))
            });
        let text = String::from_iter(each);
        (!text.is_empty()).then(|| format!("void c4grade_missing(const char *);\n{text}"))
    }
}

fn is_function(name: &str, sources: &Sources) -> bool {
    sources.files().iter().any(|(_, bytes)| {
        tokens::split(&text::decode(bytes))
            .windows(2)
            .any(|two| two[0].text == name && two[1].text == "(")
    })
}
