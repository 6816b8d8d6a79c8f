//! The repository around a list of tests, and the files in it that tests use.

use crate::author::import::folder::is_inside;
use crate::author::import::shell::{self, Invocation};
use crate::c::{is_header, is_makefile};
use crate::suite::settings::are_arguments;
use crate::suite::{Input, LARGEST_CASE_FILE, Way};
use crate::util::{files, text};
use anyhow::Result;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

/// Where it may be, from the top. A repository with the first has a workflow that only runs that.
const LISTINGS: [&str; 7] = [
    ".github/classroom/autograding.json",
    "classroom/autograding.json",
    "autograding.json",
    ".github/workflows/classroom.yml",
    "workflows/classroom.yml",
    "classroom.yml",
    "tests.json",
];
const MOST_BYTES: u64 = 1 << 30;

/// The list of tests of a repository.
pub fn listing_in(folder: &Path) -> Option<PathBuf> {
    LISTINGS.iter().map(|place| folder.join(place)).find(|path| {
        path.is_file() && folder.canonicalize().is_ok_and(|root| is_inside(path, &root))
    })
}

/// The folder that this file's commands would run in.
pub fn repository_holding(listing: &Path) -> Result<PathBuf> {
    Ok(root_for(files::folder_of(listing))?)
}

fn root_for(folder: &Path) -> std::io::Result<PathBuf> {
    let mut folder = folder.canonicalize()?;
    if folder.ends_with(".github/classroom") || folder.ends_with(".github/workflows") {
        folder.pop();
    }
    if folder.ends_with(".github") {
        folder.pop();
    }
    Ok(folder)
}

/// Reads only what is inside it, whatever a path or a link says.
pub struct Repository {
    root: PathBuf,
    bytes_read: u64,
}

impl Repository {
    pub fn new(folder: &Path) -> Result<Repository> {
        Ok(Repository { root: root_for(folder)?, bytes_read: 0 })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn has(&self, name: &str) -> bool {
        let path = self.root.join(name);
        is_inside(&path, &self.root) && path.is_file()
    }

    pub fn has_script(&self, name: &str) -> bool {
        let mut start = [0; 2];
        self.has(name)
            && File::open(self.root.join(name)).and_then(|mut f| f.read_exact(&mut start)).is_ok()
            && start == *b"#!"
    }

    /// A file that an argument names is given to the program. The `Err` says what is amiss.
    pub fn input(&mut self, invocation: &Invocation, typed: Vec<u8>) -> Result<Input, String> {
        if !are_arguments(&invocation.args) {
            return Err("its arguments are over 64 KB, or hold a NUL".into());
        }
        let stdin = match &invocation.stdin_file {
            Some(name) => self.read(name)?,
            None => typed,
        };
        let mut input = Input { args: invocation.args.clone(), stdin, ..Input::default() };
        for name in &invocation.args {
            let steps = Path::new(name).components().filter(|step| *step != Component::CurDir);
            let path: PathBuf = steps.collect();
            let is_plain = path.components().all(|step| matches!(step, Component::Normal(_)));
            if is_plain && self.root.join(&path).is_file() {
                input.files.insert(path.to_string_lossy().into(), self.read(name)?);
            }
        }
        Ok(input)
    }

    /// It is given the files that it names, and those that they name, but not the student's own.
    pub fn input_of_command(&mut self, command: &str, stdin: Vec<u8>) -> Result<Input, String> {
        let mut input = Input { stdin, way: Way::Command(command.into()), ..Input::default() };
        let mut texts = vec![command.to_owned()];
        while let Some(text) = texts.pop() {
            for name in shell::words(&text).map(|word| word.trim_start_matches("./")) {
                let is_plain =
                    Path::new(name).components().all(|step| matches!(step, Component::Normal(_)));
                let is_own = name.ends_with(".c") || is_header(name) || is_makefile(name);
                if is_plain && !is_own && self.has(name) && !input.files.contains_key(name) {
                    let bytes = self.read(name)?;
                    texts.extend(
                        (bytes.starts_with(b"#!") || name.ends_with(".sh"))
                            .then(|| text::decode(&bytes)),
                    );
                    if bytes.starts_with(b"#!") || !files::is_executable(&bytes) {
                        input.files.insert(name.into(), bytes);
                    }
                }
            }
        }
        Ok(input)
    }

    pub fn read(&mut self, name: &str) -> Result<Vec<u8>, String> {
        if !self.has(name) {
            return Err(format!("it reads `{name}`, which is no file inside the repository"));
        }
        let path = self.root.join(name);
        let size = path.metadata().map_err(|error| error.to_string())?.len();
        if size > LARGEST_CASE_FILE || self.bytes_read + size > MOST_BYTES {
            return Err(format!("`{name}` is over the limit of 64 MB a file, or 1 GB in all"));
        }
        self.bytes_read += size;
        files::read(&path).map_err(|error| error.to_string())
    }
}
