//! A program that a command builds, which may need any of the files in its folder.

use super::{Parts, Sources};
use crate::c::{Language, NamedBytes, is_header, is_makefile, saved};

const MOST_FILES: usize = 1000;
const MOST_BYTES: usize = 16 << 20;
/// Of a file that is no source. A larger one is a report or a picture, and no part of a build.
pub const LARGEST_OTHER_FILE: usize = 256 << 10;

/// How executables, objects and libraries begin. A build must make its own.
const BUILT: [&[u8]; 5] = [b"\x7fELF", b"!<arch>", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"gpch"];
/// What an earlier build left, with paths of the student's machine in it.
const STALE: [&str; 5] = [".o", ".d", ".a", ".obj", "CMakeCache.txt"];

impl Sources {
    /// Paths are from the program's folder. `program` is what the build must leave.
    pub fn project(handed_in: impl Iterator<Item = NamedBytes>, program: &str) -> Sources {
        let mut sources = Sources::default();
        let mut total = 0;
        for (path, mut bytes) in handed_in {
            let is_code = Language::is_source(&path) || is_header(&path) || is_makefile(&path);
            let is_built = path == program
                || BUILT.iter().any(|start| bytes.starts_with(start))
                || STALE.iter().any(|ending| path.ends_with(ending));
            if is_built || !is_code && bytes.len() > LARGEST_OTHER_FILE {
                continue;
            }
            if is_code || path.ends_with(".mk") || bytes.starts_with(b"#!") {
                bytes = saved::for_compiler(&bytes);
            }
            total += bytes.len();
            if sources.files.len() == MOST_FILES || total > MOST_BYTES {
                sources.unfit = Some(format!(
                    "The program has over {MOST_FILES} files, or over {} MB. Hand in only what the task needs.",
                    MOST_BYTES >> 20
                ));
                break;
            }
            sources.files.push((path, bytes));
        }
        let is_compiled =
            |path: &str| Language::of(path).is_some_and(|own| own != Language::Python);
        sources.files.sort_by_key(|(path, _)| (!is_compiled(path), !is_header(path), path.clone()));
        if sources.files.is_empty() {
            sources.files.push(NamedBytes::default());
            sources.unfit = Some("There is no source file.".into());
        }
        let paths = sources.files.iter().skip(1).map(|(path, _)| path.clone());
        let more_units = paths.filter(|path| is_compiled(path)).collect();
        Sources { parts: Parts { more_units, ..Parts::default() }, ..sources }
    }
}
