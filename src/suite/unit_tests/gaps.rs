//! What a program lacks for a file of tests. Each gap is filled with code that fails the tests that reach it.

use super::{TestFile, c_string};
use crate::c::{Sources, syntax, tokens};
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
    /// The functions that a file calls, of those that are `asked` for or that it declares, and that
    /// are not `defined`. The linker would not miss one that the C library has too.
    pub fn foreseen(file: &TestFile, asked: &[String], defined: &[String]) -> Gaps {
        let mut functions = BTreeSet::from_iter(syntax::prototypes(&file.text));
        functions.extend(asked.iter().cloned());
        let words = BTreeSet::from_iter(tokens::split(&file.text).into_iter().map(|own| own.text));
        functions.retain(|name| {
            words.contains(name.as_str())
                && !defined.contains(name)
                && file.functions.iter().all(|own| own.name != *name)
        });
        Gaps { functions, ..Gaps::default() }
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

    /// A use of a variable that is missing is a crash.
    pub fn linker_flags(&self) -> impl Iterator<Item = String> {
        self.variables.iter().map(|name| format!("-Wl,--defsym={name}=0"))
    }

    /// For the top of the file of tests.
    pub(super) fn renamings(&self) -> String {
        self.clashes.iter().map(|name| format!("#define {name} c4grade_staffs_{name}\n")).collect()
    }

    /// A unit, if any function is missing. Each gives way to one that a macro defines after all.
    pub(super) fn stand_ins(&self) -> Option<String> {
        let each = self.functions.iter().map(|name| {
            format!(
                "__attribute__((weak)) void {name}(void) {{ c4grade_missing({}); }}\n",
                c_string(name)
            )
        });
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
