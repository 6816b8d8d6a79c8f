//! A task that an instructor defines with programs: a reference, validators and a generator.

use super::cuts::TextShrinker;
use super::generate::Random;
use super::prompts::Prompts;
use super::settings::{Compare, Ignore, Settings};
use super::task::{Definition, Generator, InvalidInput, Ruling, Task};
use super::{Expected, Input, Test};
use crate::c::Sources;
use crate::exec::{End, Executor, Job, Limits, Role, Run, Runner};
use crate::util::{files, text};
use anyhow::{Context, Result, anyhow, bail};
use rand::RngExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The problem package format's exit statuses for a validator.
const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;
const MESSAGE_FILES: [&str; 2] = ["feedback/teammessage.txt", "feedback/judgemessage.txt"];

/// A program of staff's whose name ends in one of these is C++.
pub const CPP_ENDINGS: [&str; 5] = ["cc", "cpp", "cxx", "c++", "C"];

pub(super) fn definition(
    settings: &Settings,
    folder: &Path,
    provided: &[(String, Vec<u8>)],
    executor: &Arc<dyn Executor>,
) -> Definition {
    let custom = settings.custom();
    let [reference, validator, input_validator, generator] =
        [&custom.reference, &custom.validator, &custom.input_validator, &custom.generator]
            .map(|name| name.as_ref().map(|name| Tool::new(folder.join(name), settings, executor)));
    // The reference is a solution, and so is built as one.
    let reference = reference.map(|tool| Tool {
        name: settings.submission.file.clone(),
        provided: provided.into(),
        ..tool
    });
    let can_shrink = reference.is_some() && input_validator.is_some();
    let task = Programs {
        name: settings.submission.executable().into(),
        input_file: custom.input_file.clone(),
        compare: settings.compare.clone(),
        reference,
        validator,
        input_validator,
    };
    Definition {
        input_file: custom.input_file.clone(),
        task: Arc::new(task),
        generator: generator.map(|tool| Arc::new(tool) as _),
        shrinker: can_shrink.then(|| Arc::new(TextShrinker) as _),
        tutor: None,
        rulebook: None,
    }
}

struct Programs {
    /// The reference runs under the same name as a student's program.
    name: String,
    input_file: Option<String>,
    compare: Compare,
    reference: Option<Tool>,
    validator: Option<Tool>,
    input_validator: Option<Tool>,
}

impl Task for Programs {
    /// Spacing may matter to such a task, so only the last line end is mended.
    fn clean(&self, text: &str) -> Result<String, InvalidInput> {
        Ok(with_last_newline(text))
    }

    fn objection(&self, input: &Input) -> Result<Option<String>> {
        let Some(validator) = &self.input_validator else { return Ok(None) };
        let job = Test::new(input.clone(), Default::default()).job("validator", None);
        let run = validator.run_to_any_end(&job)?;
        match run.end {
            End::Exited(0 | ACCEPTED) => Ok(None),
            // A failed assertion is a usual way for a validator to object.
            End::Exited(_) | End::Signalled(libc::SIGABRT) => {
                Ok(Some(format!("{} rejects it{}", validator.path.display(), saying(&run))))
            }
            _ => Err(validator.failure(&run, &[ACCEPTED, REJECTED])),
        }
    }

    fn expected(&self, test: &Test) -> Result<Expected> {
        let reference = self.reference.as_ref().context(
            "this suite holds answers for its own cases, and no reference to answer other inputs",
        )?;
        let job = test.job(&self.name, self.input_file.as_deref());
        let run = reference.run(&job, &[test.stated.status.unwrap_or(0)])?;
        let mut answers = vec![run.stdout];
        if test.stated.compare.as_ref().unwrap_or(&self.compare).ignores(Ignore::Prompts) {
            let prompts =
                Prompts::observe(reference.runner()?, &job, reference.limits, &answers[0])?;
            answers = prompts.answers_of_reference(&answers[0]);
        }
        let stdout = answers.remove(0);
        let mut expected = Expected { stdout, other_stdouts: answers, ..Expected::default() };
        for (name, contents) in job.collect.into_iter().zip(run.collected) {
            let Some(contents) = contents else {
                bail!("{}: it left no file `{name}`", reference.path.display());
            };
            expected.files.insert(name, contents.into_vec());
        }
        Ok(expected)
    }

    fn ruling(&self, input: &Input, answer: &[u8], output: &[u8]) -> Result<Option<Ruling>> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let mut files =
            vec![("input".into(), input.stdin.clone()), ("answer".into(), answer.into())];
        files.extend(MESSAGE_FILES.map(|name| (name.into(), Vec::new())));
        let job = Job {
            name: "validator".into(),
            arguments: ["input", "answer", "feedback/"].map(String::from).into(),
            stdin: output.into(),
            files,
            collect: MESSAGE_FILES.map(String::from).into(),
        };
        let run = validator.run(&job, &[ACCEPTED, REJECTED])?;
        let [for_student, for_staff] = [0, 1].map(|index| {
            let message = run.collected.get(index).cloned().flatten().unwrap_or_default();
            text::excerpt(message.trim_ascii(), 1000)
        });
        Ok(Some(Ruling { is_accepted: run.end == End::Exited(ACCEPTED), for_student, for_staff }))
    }
}

impl Generator for Tool {
    fn propose(&self, random: &mut Random, _: &[String]) -> Result<Option<String>> {
        let arguments = vec![random.random_range(0..i32::MAX).to_string()];
        let run = self.run(&Job { name: "generator".into(), arguments, ..Job::default() }, &[0])?;
        Ok(Some(with_last_newline(&text::decode(&run.stdout))))
    }
}

fn with_last_newline(text: &str) -> String {
    let is_whole = text.is_empty() || text.ends_with('\n');
    if is_whole { text.to_owned() } else { format!("{text}\n") }
}

/// One of staff's programs, which is built when it is first needed.
struct Tool {
    path: PathBuf,
    /// What its source is called when it is compiled.
    name: String,
    provided: Vec<(String, Vec<u8>)>,
    executor: Arc<dyn Executor>,
    flags: Vec<String>,
    limits: Limits,
    runner: OnceLock<Result<Box<dyn Runner>, String>>,
}

impl Tool {
    fn new(path: PathBuf, settings: &Settings, executor: &Arc<dyn Executor>) -> Tool {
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
        }
    }

    /// Errors name the program and how it ended, for staff.
    fn run(&self, job: &Job, successes: &[i32]) -> Result<Run> {
        let run = self.run_to_any_end(job)?;
        match run.end {
            End::Exited(status) if successes.contains(&status) => Ok(run),
            _ => Err(self.failure(&run, successes)),
        }
    }

    fn run_to_any_end(&self, job: &Job) -> Result<Run> {
        self.runner()?.run(job, self.limits)
    }

    fn runner(&self) -> Result<&dyn Runner> {
        match self.runner.get_or_init(|| self.load().map_err(|error| format!("{error:#}"))) {
            Ok(runner) => Ok(&**runner),
            Err(cause) => bail!("{}: {cause}", self.path.display()),
        }
    }

    fn failure(&self, run: &Run, successes: &[i32]) -> anyhow::Error {
        let how = match run.end {
            End::Exited(status) => {
                let wanted = successes.iter().map(i32::to_string).collect::<Vec<_>>().join(" or ");
                format!("it exited with status {status}, not {wanted}")
            }
            End::Signalled(signal) => format!("it crashed with signal {signal}"),
            End::StillComputing | End::StillWaiting => "it ran out of time".into(),
            End::TooMuchMemory => "it ran out of memory".into(),
            End::TooMuchOutput => "it printed more than `output_kb`".into(),
        };
        anyhow!("{}: {how}{}", self.path.display(), saying(run))
    }

    fn load(&self) -> Result<Box<dyn Runner>> {
        let bytes = files::read(&self.path)?;
        if files::is_executable(&bytes) {
            return self.executor.load(bytes, Role::Tool).map_err(|cause| anyhow!(cause));
        }
        let ending = self.path.extension().unwrap_or_default();
        if CPP_ENDINGS.iter().any(|cpp| ending == *cpp) {
            return self.build_cpp(&bytes);
        }
        let sources =
            Sources::on_disk(&self.name, &self.path, &bytes).with_provided(&self.provided);
        let mut built = self.executor.build(&sources, &self.flags, Role::Tool)?;
        built.runner.take().with_context(|| format!("it does not compile:\n{}", built.account()))
    }

    /// The C compiler builds C++ too, but does not link its library unasked.
    fn build_cpp(&self, bytes: &[u8]) -> Result<Box<dyn Runner>> {
        let mut flags = Vec::from(["-xc++", "-std=gnu++17"].map(String::from));
        flags.extend(
            self.flags
                .iter()
                .filter(|flag: &&String| !flag.starts_with("-std=") || flag.contains("++"))
                .cloned(),
        );
        flags.push("-lstdc++".into());
        let sources = Sources::on_disk("tool.c", &self.path, bytes);
        let mut built = self.executor.build(&sources, &flags, Role::Tool)?;
        if let Some(runner) = built.runner.take() {
            return Ok(runner);
        }
        let trial = Sources::of_text("trial.c", "#include <new>\nint main() {}\n");
        let trial = self.executor.build(&trial, &flags, Role::Tool)?;
        if trial.runner.is_none() {
            tracing::debug!("an empty C++ program does not build: {}", trial.account());
            bail!(
                "it is C++, which this compiler cannot build; install that part of it (Debian, \
                 Ubuntu: `apt install g++`)"
            );
        }
        bail!("it does not compile:\n{}", built.account())
    }
}

fn saying(run: &Run) -> String {
    match text::shortened(&text::one_line(run.stderr.trim_ascii()), 200) {
        stderr if stderr.is_empty() => String::new(),
        stderr => format!(", saying: {stderr}"),
    }
}
