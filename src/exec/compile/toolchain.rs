//! Finds the C compiler, and the least of the system that it needs to read.

use super::flags::Release;
use super::plan::{DryRun, locate};
use crate::exec::sandbox::reach::{COMMANDS, LIBRARIES, Secrets, search_path};
use crate::exec::sandbox::{Executable, Program, Role};
use crate::util::hash;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use walkdir::WalkDir;

const HEADERS: [&str; 3] = ["/usr/include", "/usr/local/include", "/usr/libexec"];

/// A gcc or a clang.
pub struct Compiler {
    pub version: String,
    /// Changes whenever the compiler does, even under the same version.
    pub identity: String,
    /// The libraries that its programs may read: the system's, and its own, such as the sanitizers'.
    pub runtime_folders: Vec<PathBuf>,
    pub(super) program: Program,
    /// Whether there is a gold, which links quicker than the usual linker.
    pub(super) has_gold: bool,
    pub(super) release: Release,
    /// Those that followed the compiler's name in `--cc`.
    given_flags: Vec<String>,
    plan: DryRun,
    installed: OnceLock<blake3::Hash>,
}

impl Compiler {
    /// The `Err` tells the user what to do.
    pub fn find(command: Option<&str>, secrets: &Secrets) -> Result<Compiler, String> {
        let mut words = command.unwrap_or_default().split_whitespace();
        let path = choose(words.next())?;
        let given_flags: Vec<String> = words.map(String::from).collect();
        let advice = "name gcc or clang with --cc";
        let plan = DryRun::ask(&path, &given_flags)
            .map_err(|cause| format!("{}: cannot run it: {cause}; {advice}", path.display()))?;
        let version = plan.version().unwrap_or_default().to_owned();
        let release = Release::parse(&version)
            .ok_or_else(|| format!("{}: it is neither gcc nor clang; {advice}", path.display()))?;

        let folders = std::env::join_paths(search_path()).unwrap_or_default();
        let environment = vec![
            format!("PATH={}", folders.to_string_lossy()),
            // So that `__DATE__` and `__TIME__` are the same in every build.
            "SOURCE_DATE_EPOCH=0".into(),
            "CCACHE_DISABLE=1".into(),
        ];
        let tools = plan.tools();
        let has_gold = tools.iter().any(|tool| tool.to_string_lossy().ends_with("ld.gold"));
        let own_libraries = tools.iter().filter_map(|tool| Some(prefix(tool)?.join("lib")));
        let runtime_folders = secrets.cut_out_of(own_libraries.chain(LIBRARIES.map(PathBuf::from)));
        let parts = [tools, plan.configuration_files()].concat();
        let reach = secrets.cut_out_of(readable(&path, &plan, &parts));
        Ok(Compiler {
            identity: hash::digest(&(&version, stamps(parts), &given_flags)).to_string(),
            program: Program::new(Role::Tool, Executable::Installed(path), reach, environment),
            version,
            runtime_folders,
            has_gold,
            release,
            given_flags,
            plan,
            installed: OnceLock::new(),
        })
    }

    /// Says so if it cannot start unset variables at 0.
    pub fn warning(&self) -> Option<String> {
        (!self.release.can_zero_variables()).then(|| {
            format!(
                "{} cannot start unset variables at 0, so a program that relies on that may get \
                 another mark elsewhere. Install gcc 12 or clang 8, or later, and name it with --cc.",
                self.version
            )
        })
    }

    /// What undoes the zeroing of variables, if it does that.
    pub fn unzeroing_flag(&self) -> Option<String> {
        self.release.can_zero_variables().then(|| "-ftrivial-auto-var-init=uninitialized".into())
    }

    /// Those from `--cc`, and those that make compilers treat a program alike.
    pub fn own_flags(&self) -> Vec<String> {
        let mut flags = self.release.flags();
        // A standard that the user chose stands.
        if self.given_flags.iter().any(|flag| flag.starts_with("-std=") || flag == "-ansi") {
            flags.retain(|flag| !flag.starts_with("-std="));
        }
        [self.given_flags.clone(), flags].concat()
    }

    /// Whether a build with these flags has a sanitizer that needs a vast address space.
    pub fn sanitizes(&self, flags: &[String]) -> bool {
        let all = self.given_flags.iter().chain(flags);
        let mut names =
            all.filter_map(|f| f.strip_prefix("-fsanitize=")).flat_map(|n| n.split(','));
        names.any(|name| matches!(name, "address" | "hwaddress" | "leak" | "memory" | "thread"))
    }

    /// Changes when a header or a library that a build with these flags could use is installed,
    /// changed or removed. Listing only the headers that it did use would miss a new one.
    pub fn installed_files(&self, flags: &[String]) -> blake3::Hash {
        let usual = self.installed.get_or_init(|| {
            let headers = everything_under(self.plan.header_folders());
            hash::digest(&(stamps(headers), stamps(self.plan.library_folders())))
        });
        let named = flags.iter().filter_map(|flag| absolute_path_in(flag));
        let readable = named.filter(|path| self.can_read(path)).collect();
        hash::digest(&(usual.as_bytes(), stamps(everything_under(readable))))
    }

    /// `gcc` or `clang`.
    pub fn family(&self) -> &'static str {
        if let Release::Gcc(_) = self.release { "gcc" } else { "clang" }
    }

    pub fn path(&self) -> String {
        match &self.program.executable {
            Executable::Installed(path) => path.to_string_lossy().into(),
            Executable::Bytes(_) => String::new(),
        }
    }

    /// All that it needs to read.
    pub fn reach(&self) -> &[PathBuf] {
        &self.program.reach
    }

    fn can_read(&self, path: &Path) -> bool {
        let reach = &self.program.reach;
        path.canonicalize().is_ok_and(|path| reach.iter().any(|folder| path.starts_with(folder)))
    }
}

fn choose(name: Option<&str>) -> Result<PathBuf, String> {
    match name {
        Some(name) => locate(name).ok_or_else(|| {
            format!("{name}: there is no such compiler; install it, or correct --cc, the task's `compiler` or the variable CC")
        }),
        None => ["cc", "gcc", "clang"].into_iter().find_map(locate).ok_or_else(|| {
            "there is no C compiler (cc, gcc or clang) on PATH; install one (Debian, Ubuntu: \
             `apt install build-essential`; macOS: `xcode-select --install`) or name it with --cc"
                .into()
        }),
    }
}

fn absolute_path_in(flag: &str) -> Option<PathBuf> {
    let path = ["-I", "-L", "-isystem"].iter().find_map(|option| flag.strip_prefix(option));
    Some(PathBuf::from(path.unwrap_or(flag))).filter(|path| path.is_absolute())
}

fn everything_under(folders: Vec<PathBuf>) -> Vec<PathBuf> {
    let walks = folders.into_iter().map(|folder| WalkDir::new(folder).follow_links(true));
    // What cannot be listed cannot be included either.
    let entries = walks.flat_map(|walk| walk.sort_by_file_name().into_iter().flatten());
    entries.map(walkdir::DirEntry::into_path).collect()
}

/// A hash of the names, sizes and times of those of these paths that exist.
fn stamps(paths: Vec<PathBuf>) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new();
    for path in paths {
        let Ok(file) = path.metadata() else { continue };
        hasher.update(path.as_os_str().as_encoded_bytes());
        for number in [file.size() as i64, file.mtime(), file.mtime_nsec()] {
            hasher.update(&number.to_le_bytes());
        }
    }
    hasher.finalize().into()
}

/// The folder that a program was installed into, such as `/usr`.
fn prefix(tool: &Path) -> Option<PathBuf> {
    let real = tool.canonicalize().unwrap_or_else(|_| tool.into());
    real.parent().filter(|folder| folder.ends_with("bin"))?.parent().map(PathBuf::from)
}

fn readable(compiler: &Path, plan: &DryRun, parts: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = LIBRARIES.into_iter().chain(HEADERS).map(PathBuf::from).collect();
    paths.extend_from_slice(parts);
    paths.extend(plan.header_folders());
    for prefix in parts.iter().filter_map(|part| prefix(part)) {
        let folders = ["lib", "lib64", "libexec", "include", plan.target()];
        paths.extend(folders.map(|folder| prefix.join(folder)));
    }
    if is_script(compiler) {
        paths.extend(COMMANDS.map(PathBuf::from));
    }
    paths
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *b"#!"
}
