//! Finds the C compiler, and the least of the system that it needs to read.

use crate::exec::sandbox::reach::{COMMANDS, LIBRARIES, Secrets, search_path};
use crate::exec::sandbox::{Executable, Program, Role};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const HEADERS: [&str; 3] = ["/usr/include", "/usr/local/include", "/usr/libexec"];
const BINUTILS: [&str; 4] = ["as", "ld", "ld.bfd", "ld.gold"];

/// What clang 15 and later refuse in old-style C, though it is what many textbooks teach.
const CLANG_LENIENCE: [&str; 5] = [
    "implicit-int",
    "implicit-function-declaration",
    "int-conversion",
    "incompatible-pointer-types",
    "return-type",
];

pub struct Compiler {
    pub version: String,
    /// Changes whenever the compiler does, even under the same version.
    pub identity: String,
    pub(super) program: Program,
    pub(super) fast_linker: bool,
    /// Those that followed the compiler's name in `--cc`.
    given_flags: Vec<String>,
}

impl Compiler {
    /// The `Err` tells the user what to do.
    pub fn find(command: Option<&str>, secrets: &Secrets) -> Result<Compiler, String> {
        let mut words = command.unwrap_or_default().split_whitespace();
        let path = match words.next() {
            Some(name) => locate(name).ok_or_else(|| {
                format!("{name}: there is no such compiler; correct --cc or the variable CC")
            })?,
            None => ["cc", "gcc", "clang"].into_iter().find_map(locate).ok_or(
                "there is no C compiler (cc, gcc or clang) on PATH; install one (Debian, Ubuntu: \
                 `apt install build-essential`; macOS: `xcode-select --install`) or name it with --cc",
            )?,
        };
        let given_flags: Vec<String> = words.map(String::from).collect();
        let plan = ask_for_plan(&path, &given_flags);
        let version =
            plan.lines().find(|l| l.contains("gcc version ") || l.contains("clang version "));
        let version = version.map(|line| line.trim().to_owned()).ok_or_else(|| {
            format!("{}: it is neither gcc nor clang; name one of those with --cc", path.display())
        })?;

        let tools = tools(&path, &plan);
        let stamp = |tool: &PathBuf| tool.metadata().ok().map(|m| (m.len(), m.modified().ok()));
        let stamps: Vec<_> = tools.iter().map(stamp).collect();
        let folders = std::env::join_paths(search_path()).unwrap_or_default();
        let environment = vec![
            format!("PATH={}", folders.to_string_lossy()),
            // So that `__DATE__` and `__TIME__` are the same in every build.
            "SOURCE_DATE_EPOCH=0".into(),
            "CCACHE_DISABLE=1".into(),
        ];
        let fast_linker = tools.iter().any(|tool| tool.to_string_lossy().ends_with("ld.gold"));
        let reach = secrets.spare(readable(&path, &plan, &tools));
        Ok(Compiler {
            identity: crate::util::hash::of(&(&version, &tools, stamps, &given_flags)).to_string(),
            program: Program::new(Role::Tool, Executable::Installed(path), reach, environment),
            version,
            fast_linker,
            given_flags,
        })
    }

    /// Says so if it cannot start unset variables at 0.
    pub fn warning(&self) -> Option<String> {
        let can_zero = self.own_flags().iter().any(|flag| flag.contains("auto-var-init"));
        (!can_zero).then(|| {
            format!(
                "{} cannot start unset variables at 0, so a program that relies on that may get \
                 another mark elsewhere. Install gcc 12 or clang 8, or later, and name it with --cc.",
                self.version
            )
        })
    }

    /// The flags that make compilers treat a first-year program alike.
    pub fn own_flags(&self) -> Vec<String> {
        let mut flags =
            vec!["-fdiagnostics-color=never", "-fno-stack-protector", "-U_FORTIFY_SOURCE"];
        if cfg!(target_os = "linux") {
            // Each of these shortens every start of the program.
            flags.extend(["-no-pie", "-Wl,--as-needed"]);
        }
        let (name, number) = self.version.split_once(" version ").unwrap_or_default();
        let major = number.split('.').next().and_then(|n| n.parse().ok()).unwrap_or(0u32);
        let is_gcc = name.ends_with("gcc");
        // A variable with no value would otherwise hold the kernel's random bytes now and then.
        if major >= if is_gcc { 12 } else { 8 } {
            flags.push("-ftrivial-auto-var-init=zero");
        }
        if !is_gcc && (8..16).contains(&major) {
            flags.push("-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang");
        }
        // Before version 14 gcc accepts old-style C anyway, and warns about this flag.
        if is_gcc && major >= 14 {
            flags.push("-fpermissive");
        }
        let lenience =
            CLANG_LENIENCE.iter().filter(|_| !is_gcc).map(|name| format!("-Wno-error={name}"));
        self.given_flags
            .iter()
            .cloned()
            .chain(flags.into_iter().map(String::from))
            .chain(lenience)
            .collect()
    }
}

fn locate(name: &str) -> Option<PathBuf> {
    let places = match name.contains('/') {
        true => std::path::absolute(name).into_iter().collect(),
        false => search_path().iter().map(|folder| folder.join(name)).collect::<Vec<_>>(),
    };
    places.into_iter().find(|path| path.is_file())
}

/// With `-###` both gcc and clang print their version and the commands that they would run.
fn ask_for_plan(path: &Path, flags: &[String]) -> String {
    let mut command = Command::new(path);
    command
        .args(flags)
        .args(["-###", "-x", "c", "/dev/null"])
        .env("LC_ALL", "C")
        .stdin(Stdio::null());
    command
        .output()
        .map(|output| String::from_utf8_lossy(&output.stderr).into())
        .unwrap_or_default()
}

fn target(plan: &str) -> &str {
    plan.lines().find_map(|line| line.strip_prefix("Target: ")).unwrap_or("unknown")
}

/// The compiler and the programs that it starts.
fn tools(compiler: &Path, plan: &str) -> Vec<PathBuf> {
    let commands = plan.lines().filter_map(|line| match line.strip_prefix(" \"") {
        Some(quoted) => quoted.split('"').next(),
        None => line.strip_prefix(' ').or(line.strip_prefix("COLLECT_GCC="))?.split(' ').next(),
    });
    let prefixed = BINUTILS.map(|name| format!("{}-{name}", target(plan)));
    let names = BINUTILS.into_iter().chain(prefixed.iter().map(String::as_str));
    let beside = names.clone().map(|name| compiler.with_file_name(name)).filter(|p| p.is_file());
    let found = commands.chain(names).filter_map(locate).chain(beside);
    [compiler.to_owned()].into_iter().chain(found).collect()
}

fn readable(compiler: &Path, plan: &str, tools: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = LIBRARIES.into_iter().chain(HEADERS).map(PathBuf::from).collect();
    for tool in tools.iter().filter_map(|tool| tool.canonicalize().ok()) {
        if let Some(prefix) = tool.parent().filter(|f| f.ends_with("bin")).and_then(Path::parent) {
            let parts = ["lib", "lib64", "libexec", "include", target(plan)];
            paths.extend(parts.map(|part| prefix.join(part)));
        }
        paths.push(tool);
    }
    let mut start = [0; 2];
    let read =
        std::fs::File::open(compiler).and_then(|mut f| std::io::Read::read(&mut f, &mut start));
    if read.is_ok() && start == *b"#!" {
        paths.extend(COMMANDS.map(PathBuf::from));
    }
    paths
}
