//! Checks one program once: reads it, grades it, and prints the result.

use super::find;
use super::screen::Screen;
use crate::cli::{Exit, output};
use crate::exec::compile::StatedCompiler;
use crate::exec::machine::Machine;
use crate::feedback::{self, Effort};
use crate::grade::{self, Scope, Work};
use crate::report::text::section;
use crate::results::{Outcome, Status, TaskResult};
use crate::suite::{Suite, Test};
use crate::util::problem::refuse;
use crate::util::text;
use anyhow::Result;
use std::path::{Path, PathBuf};

/// The program to check, and how.
pub struct CheckTarget<'a> {
    pub machine: &'a Machine,
    pub suite: &'a Suite,
    /// Absent, it is the file that the task asks for.
    pub named: Option<&'a Path>,
    pub scope: Scope<'a>,
    pub effort: Effort,
    pub prints_json: bool,
}

impl CheckTarget<'_> {
    pub fn check(&self) -> Result<Exit> {
        let result = self.result()?;
        if self.prints_json {
            output::bytes(format!("{}\n", serde_json::to_string_pretty(&result)?).as_bytes())?;
        }
        Ok(Exit::for_result(&result))
    }

    /// Prints it too, unless it is wanted as JSON.
    pub fn result(&self) -> Result<TaskResult> {
        let work = self.read()?;
        if let Scope::Input(test) = self.scope
            && !self.suite.can_answer(test)
        {
            self.show_output(&work, test)?;
            refuse!(
                "this suite has answers for its own cases only, so that was not judged; judge it yourself, or use --case alone"
            );
        }
        let mut screen = Screen::new(self, &work);
        let mut result = self.grade(&work, &mut |so_far| screen.show_verdicts(so_far))?;
        result.diagnoses = result.allowed_diagnoses();
        if let Some(named) =
            self.named.filter(|&named| named != Path::new(&self.suite.settings.submission.file))
        {
            feedback::reproduce::name_program(&mut result, &named.display().to_string());
        }
        let result = TaskResult::unscored(result.into());
        screen.finish(&result);
        Ok(result)
    }

    pub fn read(&self) -> Result<Work> {
        let Some(path) = self.named.map(PathBuf::from).or_else(|| find::usual_place(self.suite))
        else {
            refuse!(
                "there is no {} in this folder; go to the folder that holds it, or name your file: c4grade check FILE",
                self.suite.deliverable().in_words()
            );
        };
        let shown = path.display().to_string();
        let may_be_folder = self.suite.deliverable().has_several_files() && path.is_dir();
        if !path.is_file() && !may_be_folder && self.suite.origin.tasks().contains(&shown) {
            refuse!("{shown}: that is a task, not a file; write `c4grade check --task {shown}`");
        }
        if self.suite.definition.input_file.as_ref().is_some_and(|input| path.ends_with(input)) {
            refuse!("{shown}: that is an input, not a program; name it after --input");
        }
        find::read(self.suite, &path)
    }

    fn grade(&self, work: &Work, on_verdicts: &mut dyn FnMut(&Outcome)) -> Result<Outcome> {
        if work.source.is_some() {
            self.machine.compiler()?;
        }
        let CheckTarget { machine, suite, scope, effort, .. } = *self;
        let mut result =
            feedback::assess_in_steps(machine, suite, work, scope, effort, on_verdicts);
        if work.source.is_none() {
            return Ok(without_compile_flag(result));
        }
        let settings = &self.suite.settings;
        if result.status == Status::CompileError {
            self.machine.prove_compiler(&settings.compile.flags)?;
        }
        let wanted = &settings.submission.file;
        if !Path::new(&work.file).ends_with(wanted)
            && !suite.deliverable().has_several_files()
            && !settings.submission.accept_wrong_name
        {
            result
                .notes
                .push(format!("Hand it in as {wanted}: a file with any other name is not marked."));
        }
        let own = &self.machine.compiler()?.version;
        let is_own = |theirs: &String| match StatedCompiler::new(theirs) {
            Some(stated) if stated.command == *theirs => own.contains(stated.family()),
            _ => theirs == own,
        };
        if let Some(theirs) = settings.compile.compiler.as_ref().filter(|theirs| !is_own(theirs)) {
            result.notes.push(format!(
                "Staff compile with {}. This was {own}, which may accept more, or less.",
                text::one_line(theirs)
            ));
        }
        Ok(without_compile_flag(result))
    }

    /// For an input whose answer only staff can work out.
    fn show_output(&self, work: &Work, test: &Test) -> Result<()> {
        let built = grade::build(self.machine, self.suite, work)?;
        let Some(runner) = &built.runner else {
            refuse!("{}: it does not compile:\n{}", work.file, built.account())
        };
        let run = runner.run(&self.suite.job(test), self.suite.settings.limits.for_sandbox())?;
        let printed = if run.stdout.is_empty() {
            "(nothing)".into()
        } else {
            text::excerpt(&run.stdout, 4000)
        };
        let ending = feedback::failure::end_in_words(self.suite, run.end);
        output::remark(format!("{}{ending}", section("Your output", &printed, usize::MAX)));
        Ok(())
    }
}

/// The compiler's messages say it in full.
fn without_compile_flag(mut result: Outcome) -> Outcome {
    if result.status == Status::CompileError {
        result.flags.clear();
    }
    result
}
