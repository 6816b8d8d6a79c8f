//! Which parts of the system a confined program may read.

use std::path::{Path, PathBuf};

/// What the dynamic loader needs.
pub const LIBRARIES: [&str; 7] =
    ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/nix/store", "/gnu/store"];

/// Where interpreters and the commands that scripts call are installed.
pub const COMMANDS: [&str; 5] =
    ["/bin", "/usr/bin", "/usr/local/bin", "/usr/local/lib", "/usr/share"];

/// Paths that stay out of reach even inside a folder that is allowed.
#[derive(Clone)]
pub struct Secrets(Vec<PathBuf>);

impl Secrets {
    /// These paths, and every installed `c4grade`, which would print any answer on request.
    pub fn new(paths: &[&Path]) -> Secrets {
        let folders = search_path().into_iter().chain(COMMANDS.map(PathBuf::from));
        let installed = folders.map(|folder| folder.join("c4grade"));
        let all = paths.iter().map(PathBuf::from).chain(installed).chain(std::env::current_exe());
        let real = all.filter_map(|path| path.canonicalize().ok());
        Secrets(real.chain(paths.iter().filter_map(|path| to_be_made(path))).collect())
    }

    /// Those of `wanted` that exist, less the secrets.
    ///
    /// Landlock can only allow, so a folder that holds a secret gives way to its other entries.
    pub fn cut_out_of(&self, wanted: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
        let real = wanted.into_iter().filter_map(|path| path.as_ref().canonicalize().ok());
        let mut allowed: Vec<PathBuf> = real.flat_map(|path| self.around(path)).collect();
        allowed.sort();
        allowed.dedup_by(|inner, outer| inner.starts_with(outer));
        allowed
    }

    fn around(&self, path: PathBuf) -> Vec<PathBuf> {
        if self.0.contains(&path) {
            return Vec::new();
        }
        if !self.0.iter().any(|secret| secret.starts_with(&path)) {
            return vec![path];
        }
        let entries = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        entries.filter(|entry| !entry.is_symlink()).flat_map(|entry| self.around(entry)).collect()
    }
}

/// Where a path that does not exist yet will be.
fn to_be_made(path: &Path) -> Option<PathBuf> {
    Some(crate::util::files::folder_of(path).canonicalize().ok()?.join(path.file_name()?))
}

/// The folders of the user's `PATH`.
pub fn search_path() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_holds_a_secret_gives_way_to_its_other_entries() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for path in ["lib/course/cases", "lib/course/docs", "lib/gcc"] {
            std::fs::create_dir_all(root.join(path)).unwrap();
        }
        std::os::unix::fs::symlink("course/cases", root.join("lib/shortcut")).unwrap();
        let secrets = Secrets::new(&[&root.join("lib/course/cases")]);
        let expected = [root.join("lib/course/docs"), root.join("lib/gcc")];
        assert_eq!(secrets.cut_out_of([root.join("lib"), root.join("absent")]), expected);
    }
}
