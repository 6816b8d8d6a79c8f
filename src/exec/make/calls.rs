//! Reads a build's calls of the compiler, so that feedback and unit tests can compile the same program.

use crate::c::{Language, Sources, syntax};
use serde::{Deserialize, Serialize};

/// How those flags start that bear on what a program means. None can name a file to load or write.
const KEPT_FLAGS: [&str; 9] =
    ["-D", "-U", "-std=", "-ansi", "-O", "-l", "-pthread", "-fsanitize=", "-fcommon"];
const WITH_VALUE: [&str; 9] = ["-o", "-D", "-U", "-I", "-l", "-L", "-MF", "-MT", "-include"];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Compilation {
    /// Empty unless all were seen.
    pub units: Vec<String>,
    pub flags: Vec<String>,
    pub has_shared_library: bool,
}

/// One call, with its paths from the program's folder.
#[derive(Default)]
struct Call {
    inputs: Vec<String>,
    output: Option<String>,
    flags: Vec<String>,
    is_shared: bool,
}

impl Compilation {
    /// Each of the `calls` is its folder and its arguments, each ended by a NUL, and then another NUL.
    pub(super) fn from_calls(
        calls: &[u8],
        sources: &Sources,
        program: Option<&str>,
    ) -> Compilation {
        let calls = Vec::from_iter(String::from_utf8_lossy(calls).split("\0\0").map(Call::read));
        let link =
            calls.iter().rfind(|call| call.output.as_deref() == program && program.is_some());
        let has_shared_library = calls.iter().any(|call| call.is_shared);
        let mut seen = Compilation { has_shared_library, ..Compilation::default() };
        for call in &calls {
            let is_linked = |unit: &str| {
                let object = call.output.clone().unwrap_or(format!("{}.o", Language::stem(unit)));
                link.is_none_or(|link| {
                    link.inputs.iter().any(|input| *input == unit || *input == object)
                })
            };
            // What is not linked itself may be in a library, unless it is another program.
            let has_library = link.is_some_and(|link| {
                link.inputs.iter().any(|input| input.ends_with(".a"))
                    || link.flags.iter().any(|flag| flag.starts_with("-l") && flag != "-lm")
            });
            let units = call.inputs.iter().filter(|unit| {
                let text = sources.text_of(unit).filter(|_| Language::is_source(unit));
                text.is_some_and(|text| {
                    is_linked(unit) || has_library && !syntax::defines(text.as_bytes(), "main")
                })
            });
            let units = Vec::from_iter(units.cloned());
            if !units.is_empty() || link.is_some_and(|link| std::ptr::eq(link, call)) {
                add_new(&mut seen.flags, &call.flags);
            }
            add_new(&mut seen.units, &units);
        }
        let is_seen = |object: &String| {
            calls.iter().any(|call| match &call.output {
                Some(output) => output == object,
                None => {
                    call.inputs.iter().any(|unit| *object == format!("{}.o", Language::stem(unit)))
                }
            })
        };
        // Another compiler has made a part, so these are not the whole program.
        if link.is_some_and(|link| {
            link.inputs.iter().any(|input| input.ends_with(".o") && !is_seen(input))
        }) {
            seen.units.clear();
        }
        let is_own_library = |flag: &String| {
            flag.strip_prefix("-l").is_some_and(|name| {
                let file = format!("lib{name}.");
                sources
                    .files()
                    .iter()
                    .any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(&file))
            })
        };
        seen.flags.retain(|flag| !is_own_library(flag));
        seen
    }
}

fn add_new(known: &mut Vec<String>, more: &[String]) {
    for item in more {
        if !known.contains(item) && known.len() < 1000 {
            known.push(item.clone());
        }
    }
}

impl Call {
    fn read(text: &str) -> Call {
        let mut words = text.split('\0');
        let folder = words.next().unwrap_or_default();
        let mut call = Call::default();
        while let Some(word) = words.next() {
            let word = match WITH_VALUE.contains(&word) {
                true => format!("{word}{}", words.next().unwrap_or_default()),
                false => word.into(),
            };
            if let Some(path) = word.strip_prefix("-o") {
                call.output = from_root(folder, path);
            } else if let Some(path) = word.strip_prefix("-I") {
                call.flags.extend(from_root(folder, path).map(|path| format!("-I./{path}")));
            } else if KEPT_FLAGS.iter().any(|start| word.starts_with(start)) {
                call.flags.push(word);
            } else if word == "-shared" {
                call.is_shared = true;
            } else if !word.starts_with('-') {
                call.inputs.extend(from_root(folder, &word));
            }
        }
        call
    }
}

/// `None` for a path outside the program's folder. A whole path is in it if it goes through `work`.
fn from_root(folder: &str, path: &str) -> Option<String> {
    let whole = match path.starts_with('/') {
        true => format!("{path}/").split_once("/work/")?.1.to_owned(),
        false => format!("{folder}/{path}"),
    };
    let mut parts = Vec::new();
    for part in whole.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_goes_into_the_program_is_compiled_again() {
        let files =
            [("src/main.c", "int main() {}"), ("lib/list.c", ""), ("try.c", "int main() {}")];
        let sources =
            Sources::project(files.into_iter().map(|(path, text)| (path.into(), text.into())), "a");
        let calls = [
            "./lib -I ../include -DN=3 -fplugin=x.so -c list.c -o ../obj/list.o",
            ". -DTRY try.c obj/list.o -o try",
            ". -Wall /dev/shm/work/src/main.c obj/list.o -lm -o ./a",
        ];
        let calls = calls.map(|call| call.replace(' ', "\0") + "\0\0").concat();
        let seen = Compilation::from_calls(calls.as_bytes(), &sources, Some("a"));
        assert_eq!(seen.units, ["lib/list.c", "src/main.c"]);
        assert_eq!(seen.flags, ["-I./include", "-DN=3", "-lm"]);

        let partly = [". -c src/main.c", ". main.o other.o -o a"]
            .map(|call| call.replace(' ', "\0") + "\0\0");
        assert!(
            Compilation::from_calls(partly.concat().as_bytes(), &sources, Some("a"))
                .units
                .is_empty()
        );
    }
}
