//! A task that an instructor defines with programs: a reference, a validator and a generator.

use super::task::{InvalidInput, Proposal, Random, Ruling, Task};
use crate::c::Sources;
use crate::exec::{End, Executor, Job, Limits, Role, Run, Runner};
use crate::suite::settings;
use crate::suite::settings::Settings;
use crate::util::{files, text};
use anyhow::{Context, Result, anyhow, bail};
use rand::RngExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// The problem package format's exit statuses for a validator.
const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;

pub struct Custom {
    settings: settings::Custom,
    folder: PathBuf,
    executor: Arc<dyn Executor>,
    flags: Vec<String>,
    limits: Limits,
    reference: Tool,
    validator: Tool,
    generator: Tool,
}

/// Built when it is first needed.
type Tool = OnceLock<Result<Box<dyn Runner>, String>>;

impl Custom {
    pub fn new(settings: &Settings, folder: &Path, executor: &Arc<dyn Executor>) -> Custom {
        // Roomier than a student's, since a reference may well be a script.
        let own = settings.limits.for_sandbox();
        let cpu = own.cpu * 2 + Duration::from_secs(3);
        let limits = Limits { cpu, wait: cpu * 4, memory: own.memory.max(512 << 20), ..own };
        Custom {
            settings: settings.custom.clone().unwrap_or_default(),
            folder: folder.into(),
            executor: executor.clone(),
            flags: settings.compile.flags.clone(),
            limits,
            reference: Tool::new(),
            validator: Tool::new(),
            generator: Tool::new(),
        }
    }

    /// Errors name the program and how it ended, for staff.
    fn run(&self, tool: &Tool, name: &str, job: &Job, successes: &[i32]) -> Result<Run> {
        let path = self.folder.join(name);
        let runner = tool.get_or_init(|| self.load(&path).map_err(|error| format!("{error:#}")));
        let runner = runner.as_ref().map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        let run = runner.run(job, self.limits)?;
        let how = match run.end {
            End::Exited(status) if successes.contains(&status) => return Ok(run),
            End::Exited(status) => {
                let wanted = successes.iter().map(i32::to_string).collect::<Vec<_>>().join(" or ");
                format!("it exited with status {status}, not {wanted}")
            }
            End::Signalled(signal) => format!("it crashed with signal {signal}"),
            End::StillComputing | End::StillWaiting => "it ran out of time".into(),
            End::TooMuchMemory => "it ran out of memory".into(),
            End::TooMuchOutput => "it printed more than `output_kb`".into(),
        };
        match text::shortened(&text::one_line(run.stderr.trim_ascii()), 200) {
            stderr if stderr.is_empty() => bail!("{}: {how}", path.display()),
            stderr => bail!("{}: {how}, saying: {stderr}", path.display()),
        }
    }

    fn load(&self, path: &Path) -> Result<Box<dyn Runner>> {
        let bytes = files::read(path)?;
        if files::is_executable(&bytes) {
            return self.executor.load(bytes, Role::Tool).map_err(|cause| anyhow!(cause));
        }
        let sources = Sources::on_disk("tool.c", path, &bytes);
        let mut built = self.executor.build(&sources, &self.flags, Role::Tool)?;
        built.runner.take().with_context(|| format!("it does not compile:\n{}", built.account()))
    }
}

impl Task for Custom {
    fn input_file(&self) -> Option<&str> {
        self.settings.input_file.as_deref()
    }

    /// Spacing may matter to such a task, so only the last line end is mended.
    fn clean(&self, text: &str) -> Result<String, InvalidInput> {
        Ok(with_last_newline(text))
    }

    fn has_reference(&self) -> bool {
        self.settings.reference.is_some()
    }

    fn programs(&self) -> Vec<(&'static str, PathBuf)> {
        let settings::Custom { reference, validator, generator, .. } = &self.settings;
        let all = [("reference", reference), ("validator", validator), ("generator", generator)];
        all.iter()
            .filter_map(|&(role, name)| Some((role, self.folder.join(name.as_ref()?))))
            .collect()
    }

    fn answers(&self, input: &str) -> Result<Vec<String>> {
        let name = self.settings.reference.as_ref().context(
            "this suite holds answers for its own cases, and no reference to answer other inputs",
        )?;
        let run =
            self.run(&self.reference, name, &Job::with_input(input, self.input_file()), &[0])?;
        Ok(vec![
            String::from_utf8(run.stdout)
                .with_context(|| format!("{name}: its output is not UTF-8"))?,
        ])
    }

    fn validate(&self, input: &str, answer: &str, output: &[u8]) -> Result<Option<Ruling>> {
        let Some(name) = &self.settings.validator else { return Ok(None) };
        let messages = ["feedback/teammessage.txt", "feedback/judgemessage.txt"].map(String::from);
        let mut files = vec![("input".into(), input.into()), ("answer".into(), answer.into())];
        files.extend(messages.clone().map(|name| (name, Vec::new())));
        let arguments = ["input", "answer", "feedback/"].map(String::from).into();
        let job = Job {
            arguments,
            stdin: output.into(),
            files,
            collect: messages.into(),
            ..Job::default()
        };
        let run = self.run(&self.validator, name, &job, &[ACCEPTED, REJECTED])?;
        let message = |index: usize| {
            text::excerpt(run.collected[index].clone().unwrap_or_default().trim_ascii(), 1000)
        };
        let is_accepted = run.end == End::Exited(ACCEPTED);
        Ok(Some(Ruling { is_accepted, for_student: message(0), for_staff: message(1) }))
    }

    fn propose(&self, random: &mut Random, _: &[String]) -> Result<Proposal> {
        let Some(name) = &self.settings.generator else { return Ok(Proposal::Never) };
        let arguments = vec![random.random_range(0..i32::MAX).to_string()];
        let run = self.run(&self.generator, name, &Job { arguments, ..Job::default() }, &[0])?;
        Ok(Proposal::Input(with_last_newline(&text::decode(&run.stdout))))
    }

    fn handout(&self) -> Result<Option<(&str, Vec<u8>)>> {
        let Some(name) = &self.settings.handout else { return Ok(None) };
        let ending = Path::new(name).extension().and_then(|ending| ending.to_str());
        Ok(Some((ending.unwrap_or("txt"), files::read(&self.folder.join(name))?)))
    }
}

fn with_last_newline(text: &str) -> String {
    let is_whole = text.is_empty() || text.ends_with('\n');
    if is_whole { text.to_owned() } else { format!("{text}\n") }
}
