//! Running one of staff's programs.

use super::settings::Settings;
use crate::c::{Language, Sources};
use crate::exec::monitor::{Monitor, Observations};
use crate::exec::{End, Executor, Job, Limits, Role, Run, Runner};
use crate::util::{files, text};
use anyhow::{Context, Result, anyhow, bail};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// One of staff's programs, which is built when it is first needed.
pub struct Tool {
    pub path: PathBuf,
    /// What its source is called when it is compiled.
    pub name: String,
    pub provided: Vec<(String, Vec<u8>)>,
    pub executor: Arc<dyn Executor>,
    pub flags: Vec<String>,
    pub limits: Limits,
    pub runner: OnceLock<Result<Box<dyn Runner>, String>>,
    pub monitor: OnceLock<Option<Monitor>>,
}

impl Tool {
    pub fn new(path: PathBuf, settings: &Settings, executor: &Arc<dyn Executor>) -> Tool {
        // Roomier than a student's, since a reference may well be a script.
        let students = settings.limits.for_sandbox();
        let cpu = students.cpu * 2 + Duration::from_secs(3);
        let limits =
            Limits { cpu, wait: cpu * 4, memory: students.memory.max(512 << 20), ..students };
        Tool {
            path,
            name: "tool.c".into(),
            provided: Vec::new(),
            executor: executor.clone(),
            flags: settings.staff_flags(),
            limits,
            runner: OnceLock::new(),
            monitor: OnceLock::new(),
        }
    }

    /// Errors name the program and how it ended, for staff.
    pub fn run(&self, job: &Job, successes: &[i32]) -> Result<Run> {
        let run = self.run_to_any_end(job)?;
        match run.end {
            End::Exited(status) if successes.contains(&status) => Ok(run),
            _ => Err(self.failure(&run, successes)),
        }
    }

    pub fn run_to_any_end(&self, job: &Job) -> Result<Run> {
        self.runner()?.run(job, self.limits)
    }

    pub fn runner(&self) -> Result<&dyn Runner> {
        match self.runner.get_or_init(|| self.load().map_err(|error| format!("{error:#}"))) {
            Ok(runner) => Ok(&**runner),
            Err(cause) => bail!("{}: {cause}", self.path.display()),
        }
    }

    /// One run under the monitor, which takes a program in C.
    pub fn watch(&self, job: &Job) -> Result<Observations> {
        let sources = self.runner()?.sources().filter(|own| own.language() == Language::C);
        let monitor = self.monitor.get_or_init(|| {
            let built = Monitor::build(&*self.executor, sources?, &self.flags);
            built.inspect_err(|cause| tracing::debug!("{}: {cause:#}", self.path.display())).ok()
        });
        Ok(monitor.as_ref().context("it cannot be watched")?.survey(job, self.limits)?.report)
    }

    pub fn failure(&self, run: &Run, successes: &[i32]) -> anyhow::Error {
        anyhow!("{}: {}", self.path.display(), failure_in_words(run, successes))
    }

    fn load(&self) -> Result<Box<dyn Runner>> {
        let bytes = files::read(&self.path)?;
        if files::is_executable(&bytes) {
            return self.executor.load(bytes, Role::Tool).map_err(|cause| anyhow!(cause));
        }
        let name = match Language::of(&self.path.to_string_lossy()) {
            Some(Language::Cpp) => format!("{}.cpp", Language::stem(&self.name)),
            Some(Language::Python) => format!("{}.py", Language::stem(&self.name)),
            _ => format!("{}.c", Language::stem(&self.name)),
        };
        let sources = Sources::on_disk(&name, &self.path, &bytes).with_provided(&self.provided);
        let mut built = self.executor.build(&sources, &self.flags, Role::Tool)?;
        built.runner.take().with_context(|| format!("it does not compile:\n{}", built.account()))
    }
}

pub fn saying(run: &Run) -> String {
    match text::shortened(&text::one_line(run.stderr.trim_ascii()), 200) {
        stderr if stderr.is_empty() => String::new(),
        stderr => format!(", saying: {stderr}"),
    }
}

pub fn failure_in_words(run: &Run, successes: &[i32]) -> String {
    let how = match run.end {
        End::Exited(status) => {
            let wanted = successes.iter().map(i32::to_string).collect::<Vec<_>>().join(" or ");
            format!("it exited with status {status}, not {wanted}")
        }
        End::Signalled(signal) => format!("it crashed with signal {signal}"),
        End::StillComputing | End::StillWaiting => "it ran out of time".into(),
        End::Stalled => "it waits for more input than it is given".into(),
        End::Unbuilt => "it does not compile".into(),
        End::TooMuchMemory => "it ran out of memory".into(),
        End::TooMuchOutput => "it printed more than `output_kb`".into(),
    };
    format!("{how}{}", saying(run))
}
