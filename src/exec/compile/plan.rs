//! What a compiler says of itself: its version, its helpers, and where it looks for files.

use crate::exec::sandbox::reach::search_path;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const BINUTILS: [&str; 4] = ["as", "ld", "ld.bfd", "ld.gold"];

/// The compiler's own account of how it would build an empty file.
pub struct DryRun {
    compiler: PathBuf,
    /// With `-###` both gcc and clang print their version and the commands that they would run.
    commands: String,
    /// With `-E -v` they print where they look for headers.
    search: String,
}

impl DryRun {
    pub fn ask(compiler: &Path, flags: &[String]) -> io::Result<DryRun> {
        let (commands, search) = rayon::join(
            || stderr_with(compiler, flags, &["-###"]),
            || stderr_with(compiler, flags, &["-E", "-v"]),
        );
        Ok(DryRun { compiler: compiler.into(), commands: commands?, search: search? })
    }

    /// Such as "gcc version 12.2.0 (Debian 12.2.0-14)".
    pub fn version(&self) -> Option<&str> {
        let mut lines = self.commands.lines().map(str::trim);
        lines.find(|line| line.contains("gcc version ") || line.contains("clang version "))
    }

    /// Such as "x86_64-linux-gnu".
    pub fn target(&self) -> &str {
        self.values("Target: ").next().unwrap_or("unknown")
    }

    /// The compiler and the programs that it starts.
    pub fn tools(&self) -> Vec<PathBuf> {
        let commands = self.commands.lines().filter_map(|line| match line.strip_prefix(" \"") {
            Some(quoted) => quoted.split('"').next(),
            None => line.strip_prefix(' ').or(line.strip_prefix("COLLECT_GCC="))?.split(' ').next(),
        });
        let prefixed = BINUTILS.map(|name| format!("{}-{name}", self.target()));
        let names = BINUTILS.into_iter().chain(prefixed.iter().map(String::as_str));
        let beside = names.clone().map(|name| self.compiler.with_file_name(name));
        let found = commands.chain(names).filter_map(locate).chain(beside.filter(|p| p.is_file()));
        [self.compiler.clone()].into_iter().chain(found).collect()
    }

    /// Files of flags that it reads as it starts.
    pub fn configuration_files(&self) -> Vec<PathBuf> {
        let named = self.values("Configuration file: ").chain(self.values("Reading specs from "));
        let mut files: Vec<PathBuf> = named.map(PathBuf::from).collect();
        // One of clang's can draw in others, which are beside it as a rule.
        let folders: Vec<PathBuf> =
            files.iter().filter_map(|file| Some(file.parent()?.to_owned())).collect();
        let beside = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let paths = beside.map(|entry| entry.path());
        files.extend(paths.filter(|path| path.extension().is_some_and(|ending| ending == "cfg")));
        files.sort();
        files
    }

    /// Where `#include <...>` looks.
    pub fn header_folders(&self) -> Vec<PathBuf> {
        let list = self.search.lines().skip_while(|line| !line.ends_with("search starts here:"));
        let list = list.take_while(|line| !line.starts_with("End of search list"));
        list.filter(|line| line.starts_with(" /")).map(|line| line.trim().into()).collect()
    }

    /// Where the linker looks.
    pub fn library_folders(&self) -> Vec<PathBuf> {
        let words = self.commands.split([' ', '"']);
        let folders = words.filter_map(|word| word.strip_prefix("-L")).map(PathBuf::from);
        folders.filter(|folder| folder.is_absolute()).collect()
    }

    fn values(&self, label: &str) -> impl Iterator<Item = &str> {
        self.commands.lines().filter_map(move |line| line.strip_prefix(label))
    }
}

/// The file that a shell would run for this name.
pub fn locate(name: &str) -> Option<PathBuf> {
    let places: Vec<PathBuf> = match name.contains('/') {
        true => std::path::absolute(name).into_iter().collect(),
        false => search_path().iter().map(|folder| folder.join(name)).collect(),
    };
    places.into_iter().find(|path| path.is_file())
}

fn stderr_with(compiler: &Path, flags: &[String], question: &[&str]) -> io::Result<String> {
    let mut command = Command::new(compiler);
    command.args(flags).args(question).args(["-x", "c", "/dev/null"]);
    // The confined compiler gets none of these.
    for variable in ["CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH"] {
        command.env_remove(variable);
    }
    let output = command.env("LC_ALL", "C").stdin(Stdio::null()).output()?;
    Ok(String::from_utf8_lossy(&output.stderr).into())
}
