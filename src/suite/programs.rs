//! A task that an instructor defines with programs: a reference, validators and a generator.

use super::cuts::TextShrinker;
use super::dialogue::Dialogue;
use super::generate::Random;
use super::prompts::Prompts;
use super::referee::{self, Interactor};
use super::settings::{Compare, Ignore, Settings};
use super::task::{Definition, Generator, InvalidInput, Ruling, Task};
use super::tool::{Tool, saying};
use super::{Expected, Input, Stated, Test};
use crate::exec::monitor::Observations;
use crate::exec::{ACCEPTED, End, Executor, Job, Partner, REJECTED, Referee};
use crate::util::text;
use anyhow::{Context, Result, bail};
use rand::RngExt;
use std::path::Path;
use std::sync::Arc;

pub(super) fn definition(
    settings: &Settings,
    folder: &Path,
    provided: &[(String, Vec<u8>)],
    executor: &Arc<dyn Executor>,
) -> Definition {
    let custom = settings.custom();
    let [reference, validator, interactor, input_validator, generator] = [
        &custom.reference,
        &custom.validator,
        &custom.interactor,
        &custom.input_validator,
        &custom.generator,
    ]
    .map(|name| name.as_ref().map(|name| Tool::new(folder.join(name), settings, executor)));
    // The reference is a solution, and so is built as one.
    let reference = reference.map(|tool| Tool {
        name: settings.submission.file.clone(),
        provided: provided.into(),
        ..tool
    });
    let can_shrink = settings.has_reference() && (input_validator.is_some() || generator.is_none());
    let task = Programs {
        name: settings.executable().into(),
        input_file: custom.input_file.clone(),
        compare: settings.compare.clone(),
        reference,
        validator,
        interactor: interactor.map(Arc::new),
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
    interactor: Option<Arc<Tool>>,
    input_validator: Option<Tool>,
}

impl Task for Programs {
    /// Spacing may matter to such a task, so only the last line end is mended.
    fn clean(&self, text: &str) -> Result<String, InvalidInput> {
        Ok(text::with_last_newline(text))
    }

    fn objection(&self, input: &Input) -> Result<Option<String>> {
        let Some(validator) = &self.input_validator else { return Ok(None) };
        let job = Test::new(Input { way: Default::default(), ..input.clone() }, Default::default())
            .job("validator", None);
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

    fn watch(&self, test: &Test) -> Result<Observations> {
        let reference = self.reference.as_ref().context("this suite has no reference")?;
        reference.watch(&test.job(&self.name, self.input_file.as_deref()))
    }

    fn source(&self) -> String {
        let bytes = self.reference.as_ref().and_then(|own| std::fs::read(&own.path).ok());
        bytes.filter(|own| text::is_text(own)).map(|own| text::decode(&own)).unwrap_or_default()
    }

    fn dialogue(&self, test: &Test) -> Result<Test> {
        let reference = self
            .reference
            .as_ref()
            .context("a dialogue is recorded from the `reference`; name one under [custom]")?;
        let job = Job {
            partner: Some(Partner::Typist { ends_input: true }),
            ..test.job(&self.name, None)
        };
        let run = reference.run(&job, &[test.stated.status.unwrap_or(0)])?;
        let files = job
            .collect
            .into_iter()
            .zip(&run.collected)
            .map(|(name, left)| (name, left.clone().map(|bytes| bytes.into_vec())));
        Ok(Dialogue::recorded(
            &run,
            test.input.clone(),
            Stated { files: files.collect(), ..test.stated.clone() },
        ))
    }

    fn ruling(&self, input: &Input, answer: &[u8], output: &[u8]) -> Result<Option<Ruling>> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let job = Job { stdin: output.into(), ..referee::job(&input.stdin, answer) };
        let run = validator.run(&job, &[ACCEPTED, REJECTED])?;
        Ok(Some(referee::plain_ruling(&run)))
    }

    fn referee(&self, test: &Test) -> Option<Arc<dyn Referee>> {
        Some(Arc::new(Interactor::new(self.interactor.clone()?, test)))
    }
}

impl Generator for Tool {
    fn propose(&self, random: &mut Random, _: &[String]) -> Result<Option<String>> {
        let arguments = vec![random.random_range(0..i32::MAX).to_string()];
        let run = self.run(&Job { name: "generator".into(), arguments, ..Job::default() }, &[0])?;
        Ok(Some(text::with_last_newline(&text::decode(&run.stdout))))
    }
}
