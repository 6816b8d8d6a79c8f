//! A C file as it was saved, made fit for the compiler, with the files that it includes.

use crate::util::{files, text};
use anyhow::Result;
use serde::Serialize;
use std::collections::HashSet;
use std::path::Path;

/// Far above any solution.
const MOST_BYTES: usize = 1 << 20;
/// Counts the files that are looked for, whether or not they are there.
const MOST_INCLUDED_FILES: usize = 40;

/// What files that are not C begin with.
const SIGNATURES: [(&[u8], &str); 10] = [
    (b"PK\x03\x04", "a Word document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a Word document"),
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"%PDF", "a PDF document"),
    (b"\x7fELF", "a compiled Linux executable"),
    (b"MZ\x90", "a compiled Windows executable"),
    (b"\xcf\xfa\xed\xfe", "a compiled macOS executable"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"\x1f\x8b", "a compressed archive"),
];

#[derive(Debug, Clone, Serialize)]
pub struct Sources {
    /// The file to compile, then those that it includes.
    files: Vec<(String, Vec<u8>)>,
    /// Why it is not worth showing to the compiler.
    pub unfit: Option<String>,
}

impl Sources {
    /// `neighbour` reads a file by its path from this one's folder.
    pub fn new(name: &str, bytes: &[u8], neighbour: &dyn Fn(&str) -> Option<Vec<u8>>) -> Sources {
        if let Some(unfit) = what_else(bytes) {
            let unfit = Some(format!("{name} {unfit}"));
            return Sources { files: vec![(name.into(), Vec::new())], unfit };
        }
        let mut files = vec![(name.to_owned(), for_compiler(bytes))];
        let (mut next, mut sought) = (0, HashSet::from([name.to_owned()]));
        while let Some((includer, bytes)) = files.get(next) {
            let folder = includer.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned();
            for included in included_names(&String::from_utf8_lossy(bytes)) {
                if let Some(path) = inside(&folder, &included)
                    && sought.len() <= MOST_INCLUDED_FILES
                    && sought.insert(path.clone())
                    && let Some(bytes) = neighbour(&path).filter(|bytes| bytes.len() <= MOST_BYTES)
                {
                    files.push((path, for_compiler(&bytes)));
                }
            }
            next += 1;
        }
        Sources { files, unfit: None }
    }

    pub fn of_text(name: &str, text: &str) -> Sources {
        Sources::new(name, text.as_bytes(), &|_| None)
    }

    /// A program that any working compiler builds.
    pub fn trial() -> Sources {
        Sources::of_text(
            "trial.c",
            "#include <stdio.h>\nint main(void) { return puts(\"ok\") < 0; }\n",
        )
    }

    /// A file that the user named, compiled under `name`.
    pub fn on_disk(name: &str, path: &Path, bytes: &[u8]) -> Sources {
        Sources::new(name, bytes, &|neighbour| files::read_beside(path, neighbour))
    }

    pub fn read(name: &str, path: &Path) -> Result<Sources> {
        Ok(Sources::on_disk(name, path, &files::read(path)?))
    }

    pub fn name(&self) -> &str {
        &self.files[0].0
    }

    pub fn files(&self) -> &[(String, Vec<u8>)] {
        &self.files
    }

    pub fn text(&self) -> String {
        text::decode(&self.files[0].1)
    }

    pub fn text_of(&self, name: &str) -> Option<String> {
        self.files.iter().find(|file| file.0 == name).map(|file| text::decode(&file.1))
    }

    /// The same files, with other text in the one to compile.
    pub fn with_text(&self, text: &str) -> Sources {
        let mut source = self.clone();
        source.files[0].1 = text.into();
        source
    }

    pub fn with_file(&self, name: &str, text: &str) -> Sources {
        let mut source = self.clone();
        source.files.push((name.into(), text.into()));
        source
    }
}

fn what_else(bytes: &[u8]) -> Option<String> {
    let advice = "Hand in the plain text of your C program.";
    if let Some((_, kind)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Some(format!("is {kind}, not C source. {advice}"));
    }
    if bytes.len() > MOST_BYTES {
        return Some(format!("is over 1 MB, which is too large to be a solution. {advice}"));
    }
    match text::decode(bytes) {
        text if text.trim().is_empty() => Some("is empty. Check that you saved it.".into()),
        text if text.trim_end_matches('\0').contains('\0') => {
            Some(format!("holds binary data, not C source. {advice}"))
        }
        _ => None,
    }
}

/// Compilers read neither UTF-16 nor stray marks. Other encodings keep their bytes, so that a
/// string prints as it would for its author.
fn for_compiler(bytes: &[u8]) -> Vec<u8> {
    let is_wide = bytes.iter().take(8).any(|&byte| byte == 0) || bytes.starts_with(b"\xff\xfe");
    if is_wide || str::from_utf8(bytes).is_ok() {
        return text::decode(bytes).into();
    }
    // In GBK, Big5 and Shift JIS a character may end in the byte for `\`. At the end of a comment
    // that would swallow the next line.
    let is_false_join =
        |at: usize| matches!(bytes[at - 1..], [0x80..=0xff, b'\\', b'\r' | b'\n', ..]);
    (0..bytes.len()).map(|at| if at > 0 && is_false_join(at) { b'?' } else { bytes[at] }).collect()
}

fn included_names(text: &str) -> Vec<String> {
    let name_in = |line: &str| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
        Some(rest.trim_start().strip_prefix('"')?.split('"').next()?.to_owned())
    };
    text.lines().filter_map(name_in).collect()
}

/// The path of an included C file, unless it leads out of the program's own folder.
fn inside(folder: &str, name: &str) -> Option<String> {
    let parts = folder.split('/').chain(name.split('/')).filter(|&p| !p.is_empty() && p != ".");
    let parts: Vec<&str> = parts.collect();
    let is_c = [".h", ".c", ".inc"].iter().any(|ending| name.ends_with(ending));
    (is_c && !name.starts_with('/') && !parts.contains(&"..")).then(|| parts.join("/"))
}
