//! Turns C source into an executable, with the compiler confined like any other program.

pub mod executable;
mod flags;
mod forbidden;
mod messages;
mod plan;
mod stated;
mod toolchain;

pub use messages::{Diagnostic, LineMessage, Messages};
pub use stated::StatedCompiler;
pub use toolchain::Compiler;

use crate::c::{Language, Sources};
use crate::exec::sandbox::{End, Job, Limits, Run, Sandbox};
use crate::util::text;
use anyhow::{Result, bail, ensure};
use flags::Release;
use messages::DiagnosticKind;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeSet;
use std::time::Duration;

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(10),
    wait: Duration::from_secs(120),
    memory: 512 << 20,
    output: 32 << 20,
    ..Limits::USUAL
};
/// What a task is compiled with if it names no flags.
pub const USUAL_FLAGS: [&str; 4] = ["-std=gnu17", "-O0", "-Wall", "-lm"];

/// For files this small, reading and writing cost less than mapping.
const GOLD: [&str; 2] = ["-fuse-ld=gold", "-Wl,--no-map-whole-files,--no-mmap-output-file"];

const MOST_ERRORS: usize = 200;
const OUTPUT_NAME: &str = "a.out";

/// With every `main` weak the linker takes the first, which is staff's.
const WEAK_MAIN: &str = "#pragma GCC system_header\n#pragma weak main\n";
const WEAK_MAIN_NAME: &str = "c4grade-main.h";

/// What the compiler's helpers say when the data of a program outgrows [`LIMITS`] or the linker.
const TOO_LARGE: [&str; 4] =
    ["File size limit exceeded", "File too large", "relocation truncated", "relocation overflow"];
const LINK_ERRORS: [&str; 4] =
    ["undefined reference", "ndefined symbol", "multiple definition", "duplicate symbol"];

/// For a program that the compiler or the linker has no room for.
const TOO_LARGE_ADVICE: &str = "An array is too large to build. One with initial values, such as \
    `= {1}`, is stored whole in the executable, which may have 32 MB. Make it smaller, or leave \
    out the values and set them when the program runs.";

/// What came of compiling, as the cache holds it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Build {
    pub executable: Option<ByteBuf>,
    pub messages: String,
    /// The first ones, in order.
    pub errors: Vec<Diagnostic>,
    pub files_at_fault: BTreeSet<String>,
    pub refusal: Option<String>,
    /// It failed, and not for a cause that is plainly in the source, so it is not worth keeping.
    pub may_be_chance: bool,
}

impl Build {
    pub(super) fn refused(cause: &str) -> Build {
        Build { refusal: Some(cause.into()), ..Build::default() }
    }

    pub(super) fn failed(messages: &Messages, refusal: Option<String>) -> Build {
        let errors = messages.errors().take(MOST_ERRORS).cloned().collect();
        let files_at_fault = messages.errors().flat_map(Diagnostic::files).collect();
        Build { messages: messages.shown(), errors, files_at_fault, refusal, ..Build::default() }
    }
}

impl Compiler {
    /// A source that does not compile is a [`Build`] with no executable, not an `Err`.
    pub fn build(&self, sandbox: &Sandbox, sources: &Sources, flags: &[String]) -> Result<Build> {
        if let Some(cause) = &sources.unfit {
            return Ok(Build::refused(cause));
        }
        let mut flags = if has_cpp(sources) { for_cpp(flags) } else { flags.to_vec() };
        let mut run = self.link(sandbox, sources, &self.quick_flags(sources, &flags))?;
        for lighter in self.lighter_flags(&flags) {
            if is_overwhelmed(&run) {
                flags = lighter;
                run = self.link(sandbox, sources, &flags)?;
            }
        }
        let flags = &flags;
        let mut messages = Messages::parse(&run.stderr);
        let has_failed = run.end != End::Exited(0) && has_ended_by_itself(run.end);
        // The usual linker has the last word, and a passing fault gets a second chance.
        if has_failed && !has_source_error(&messages) {
            run = self.link(sandbox, sources, flags)?;
            messages = Messages::parse(&run.stderr);
        }
        let executable = run.collected.pop().flatten().filter(|bytes| !bytes.is_empty());
        match run.end {
            End::Exited(0) if executable.is_some() => {
                let built = Build { executable, messages: messages.shown(), ..Build::default() };
                Ok(self.check_forbidden(sandbox, sources, flags)?.unwrap_or(built))
            }
            End::Signalled(libc::SIGKILL) => {
                bail!(
                    "the system killed the compiler; it may be short of memory, so try fewer --jobs"
                )
            }
            End::Exited(_) | End::Signalled(_) if has_cpp(sources) && lacks_cpp(&run) => {
                bail!(
                    "this compiler cannot build C++; install that part of it (Debian, Ubuntu: `apt install g++`)"
                )
            }
            End::Exited(_) | End::Signalled(_) | End::Unbuilt => self.explain(sandbox, &messages),
            End::StillWaiting | End::Stalled => {
                bail!("the compiler got no time to run; try fewer --jobs")
            }
            End::StillComputing | End::TooMuchMemory | End::TooMuchOutput => Ok(Build::refused(
                "The compiler ran out of time, memory or space on this file. Look for an array \
                 with initial values that is too large, or an #include or macro that repeats itself.",
            )),
        }
    }

    fn explain(&self, sandbox: &Sandbox, messages: &Messages) -> Result<Build> {
        if !has_source_error(messages) && messages.tools_mention(&TOO_LARGE) {
            return Ok(Build::refused(TOO_LARGE_ADVICE));
        }
        let may_be_chance = self.may_have_failed_by_chance(sandbox, messages)?;
        let build = Build { may_be_chance, ..Build::failed(messages, None) };
        ensure!(!build.messages.is_empty(), "the compiler failed, and did not say why");
        Ok(build)
    }

    /// Whether nothing in the source is plainly the cause. The `Err` is that no program builds.
    pub(super) fn may_have_failed_by_chance(
        &self,
        sandbox: &Sandbox,
        messages: &Messages,
    ) -> Result<bool> {
        if has_source_error(messages) || messages.tools_mention(&LINK_ERRORS) {
            return Ok(false);
        }
        // A source can make the compiler say anything, so only another source shows whose fault it is.
        let trial = self.link(sandbox, &Sources::trial(), &[])?;
        ensure!(
            trial.end == End::Exited(0),
            "the compiler cannot work; run `c4grade doctor`: {}",
            text::excerpt(trial.stderr, 300)
        );
        Ok(true)
    }

    /// The failed build, if the student's files use a forbidden function.
    pub(super) fn check_forbidden(
        &self,
        sandbox: &Sandbox,
        sources: &Sources,
        flags: &[String],
    ) -> Result<Option<Build>> {
        if sources.forbidden().is_empty() || sources.language() != Language::C {
            return Ok(None);
        }
        let outputs = self.preprocess(sandbox, &forbidden::without_staff_uses(sources), flags)?;
        let errors = forbidden::errors(sources, &outputs)?.concat();
        if errors.is_empty() {
            return Ok(None);
        }
        let messages = Messages::parse(errors.as_bytes());
        let text = format!(
            "This task asks you to do without these functions: {}.",
            sources.forbidden().join(", ")
        );
        Ok(Some(Build::failed(&messages, Some(text))))
    }

    /// What the preprocessor makes of each unit.
    pub fn preprocess(
        &self,
        sandbox: &Sandbox,
        sources: &Sources,
        flags: &[String],
    ) -> Result<Vec<ByteBuf>> {
        let mut outputs = Vec::new();
        for unit in sources.units() {
            let mut job = self.job(sources);
            job.arguments.extend(as_arguments(&[unit]));
            job.arguments.extend_from_slice(flags);
            // With these, glibc leaves `isdigit`, `putchar` and their like as functions.
            job.arguments.extend(["-E", "-w", "-O0", "-D__NO_CTYPE"].map(String::from));
            let run = sandbox.run(&self.program, &job, LIMITS)?;
            ensure!(
                run.end == End::Exited(0),
                "cannot preprocess {unit}: {}",
                text::excerpt(run.stderr, 300)
            );
            outputs.push(run.stdout.into());
        }
        Ok(outputs)
    }

    /// Those that make a program report its accesses to memory. They come after the task's.
    pub fn monitor_flags(&self) -> Vec<String> {
        self.release.monitor_flags()
    }

    /// The files and the flags that every step starts from.
    fn job(&self, sources: &Sources) -> Job {
        let mut job =
            Job { arguments: self.own_flags(), files: sources.staged(), ..Job::default() };
        if has_cpp(sources) {
            job.arguments = for_cpp(&job.arguments);
            job.arguments.retain(|flag| flag != "-lstdc++" && !flag.starts_with("-Wno-error="));
        }
        // So that staff's headers can be included in <>, as a course's library is.
        for folder in sources.provided_header_folders() {
            job.arguments.extend(["-idirafter".into(), format!("./{folder}")]);
        }
        if sources.is_main_provided()
            && sources.units().iter().any(|unit| !sources.is_provided(unit))
        {
            job.files.push((WEAK_MAIN_NAME.into(), WEAK_MAIN.into()));
            job.arguments.extend(["-include", WEAK_MAIN_NAME].map(String::from));
        }
        job
    }

    /// What to try in turn if a build is too much for the compiler: no warnings, unless they decide
    /// the verdict, and then no zeroing either.
    fn lighter_flags(&self, flags: &[String]) -> Vec<Vec<String>> {
        let mut lighter = flags.to_vec();
        if !flags.iter().any(|flag| flag.starts_with("-Werror")) {
            lighter.retain(|flag| !flag.starts_with("-W") || flag.contains(','));
        }
        let unzeroed = self.unzeroing_flag().map(|flag| [&lighter[..], &[flag]].concat());
        Some(lighter).filter(|lighter| lighter != flags).into_iter().chain(unzeroed).collect()
    }

    /// The task's flags, changed for a quicker link.
    fn quick_flags(&self, sources: &Sources, flags: &[String]) -> Vec<String> {
        let mut quick = Vec::new();
        if self.has_gold && !flags.iter().any(|flag| flag.starts_with("-fuse-ld=")) {
            quick.extend(GOLD.map(String::from));
        }
        quick.extend_from_slice(flags);
        let is_optimised_at_link =
            quick.iter().chain(&self.own_flags()).any(|f| f.starts_with("-flto"));
        if matches!(self.release, Release::Gcc(_)) && !is_optimised_at_link {
            quick.push("-fno-use-linker-plugin".into());
        }
        // Reading the mathematics library is a fifth of it. A program that needs it fails, and
        // is linked again.
        let files = sources.staged();
        let may_need_it = |(path, bytes): &(String, Vec<u8>)| {
            path.ends_with(".o") && sources.units().contains(&path.as_str())
                || String::from_utf8_lossy(bytes).contains("math")
        };
        if !files.iter().any(may_need_it) {
            quick.retain(|flag| flag != "-lm");
        }
        quick
    }

    fn link(&self, sandbox: &Sandbox, sources: &Sources, flags: &[String]) -> Result<Run> {
        let Job { mut arguments, files, .. } = self.job(sources);
        if flags.iter().any(|flag| flag == "-shared") {
            arguments.retain(|flag| suits_a_library(flag));
        }
        arguments.extend(["-o", OUTPUT_NAME].map(String::from));
        arguments.extend(as_arguments(&sources.units()));
        // The task's flags come last: they override ours, and a library must follow its user.
        arguments.extend_from_slice(flags);
        if flags.iter().any(|flag| flag == "-c") {
            arguments.retain(|flag| !is_for_linker(flag));
        }
        let job = Job { arguments, files, collect: vec![OUTPUT_NAME.into()], ..Job::default() };
        sandbox.run(&self.program, &job, LIMITS)
    }
}

/// Whatever a file is called, it must not be taken for a flag or a list of flags.
fn as_arguments(units: &[&str]) -> Vec<String> {
    let mut arguments = Vec::new();
    for unit in units {
        let path = format!("{}{unit}", if unit.starts_with(['-', '@']) { "./" } else { "" });
        match Language::of(unit) {
            _ if unit.ends_with(".c") || unit.ends_with(".o") => arguments.push(path),
            Some(Language::Cpp) => arguments.extend(["-xc++".into(), path, "-xnone".into()]),
            _ => arguments.extend(["-xc".into(), path, "-xnone".into()]),
        }
    }
    arguments
}

fn has_cpp(sources: &Sources) -> bool {
    sources.language() == Language::Cpp
}

/// The C compiler builds C++ too, but does not link its library unasked.
fn for_cpp(flags: &[String]) -> Vec<String> {
    let is_for_c =
        |flag: &String| flag == "-ansi" || flag.starts_with("-std=") && !flag.contains("++");
    let kept = flags.iter().filter(|flag| !is_for_c(flag) && *flag != "-fpermissive").cloned();
    ["-std=gnu++17".into()]
        .into_iter()
        .chain(kept)
        .chain(["-lstdc++".into(), "-lm".into()])
        .collect()
}

fn lacks_cpp(run: &Run) -> bool {
    let stderr = String::from_utf8_lossy(&run.stderr);
    let signs = ["cannot execute 'cc1plus'", "cannot find -lstdc++", "'iostream' file not found"];
    stderr.lines().take(3).any(|line| signs.iter().any(|sign| line.contains(sign)))
}

/// clang warns of these where nothing is linked.
pub(super) fn is_for_linker(flag: &str) -> bool {
    let is_library = flag.len() > 2 && (flag.starts_with("-l") || flag.starts_with("-L"));
    is_library || flag == "-no-pie" || flag.starts_with("-Wl,") || flag.starts_with("-fuse-ld")
}

/// Zeroing variables would call `memset`, which the program that loads the library may redefine.
fn suits_a_library(flag: &str) -> bool {
    !matches!(flag, "-no-pie" | "-static") && !flag.contains("auto-var-init")
}

/// The driver reports a helper that met a limit as a fault of its own.
fn is_overwhelmed(run: &Run) -> bool {
    let signs = ["internal compiler error", "CPU time limit", "out of memory", "memory exhausted"];
    let stderr = String::from_utf8_lossy(&run.stderr);
    matches!(run.end, End::StillComputing | End::TooMuchMemory | End::TooMuchOutput)
        || run.end != End::Exited(0) && signs.iter().any(|sign| stderr.contains(sign))
}

fn has_ended_by_itself(end: End) -> bool {
    matches!(end, End::Exited(_) | End::Signalled(_))
}

fn has_source_error(messages: &Messages) -> bool {
    messages.errors().any(|error| error.kind == DiagnosticKind::SourceError)
}
