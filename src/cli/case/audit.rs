//! `c4grade case audit`.

use super::commit;
use super::findings::{Programs, account};
use crate::author::audit::{Audit, Findings, Order};
use crate::author::draft::{CaseSlot, Draft, Naming};
use crate::author::generate::fitting_group;
use crate::author::model::Model;
use crate::class::grader::Grader;
use crate::class::tasks::Tasks;
use crate::cli::options::{Common, Trust};
use crate::cli::{Exit, output};
use crate::exec::cache::Cache;
use crate::exec::machine::Machine;
use crate::grade::Work;
use crate::lms::download::{self, OwnFolders};
use crate::report::style::{STRONG, paint};
use crate::suite::{Suite, Test};
use crate::util::problem::refuse;
use crate::util::text::counted;
use anyhow::Result;
use clap::Args;
use std::path::{Path, PathBuf};

/// Test the tests: find wrong programs that the suite lets through
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade case audit --task replay --model solution.c
  c4grade case audit --task replay --against download.zip --add")]
pub struct AuditFlags {
    /// The task [default: all; with --against, as for `grade`]
    #[arg(long, value_name = "T")]
    task: Option<String>,
    /// The solution to mutate [default: `model` in task.toml]
    #[arg(long, value_name = "FILE", requires = "task")]
    model: Option<PathBuf>,
    /// Try a class's real programs in place of mutants
    #[arg(long, value_name = "SUBMISSIONS", conflicts_with = "model")]
    against: Option<PathBuf>,
    /// Add the cases that are proposed, as hidden ones
    #[arg(long)]
    add: bool,
    /// Add them as public cases instead
    #[arg(long, requires = "add")]
    public: bool,
    /// Add them to this group [default: that of the most similar case; for a custom task, the
    /// group with the most marks]
    #[arg(long, value_name = "G", requires = "add")]
    group: Option<String>,
    /// How many new inputs a program that passes every case is tried on
    #[arg(long, value_name = "N", default_value_t = Order::USUAL.inputs as u32, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    search: u32,
    /// Picks those inputs
    #[arg(long, default_value_t = Order::USUAL.seed)]
    seed: u64,
    #[command(flatten)]
    trust: Trust,
}

/// A class's real programs.
struct Class {
    intake: download::Class,
    tasks: Tasks,
}

impl AuditFlags {
    pub fn run(self, common: &Common) -> Result<Exit> {
        let machine = common.machine(
            self.against.as_deref().as_slice(),
            self.trust.user()?,
            Cache::default(),
        )?;
        let class = self.read_class(common, &machine)?;
        let mut exit = Exit::Done;
        for suite in common.course(&machine)?.suites(self.task.as_deref())? {
            if class.as_ref().is_none_or(|class| class.tasks.graded.contains(&suite.name)) {
                exit = exit.max(self.audit(&machine, suite, class.as_ref())?);
            }
        }
        Ok(exit)
    }

    fn read_class(&self, common: &Common, machine: &Machine) -> Result<Option<Class>> {
        let Some(path) = &self.against else { return Ok(None) };
        let origin = common.origin()?;
        let own = OwnFolders { out: None, others: Vec::from_iter(origin.folder()) };
        let intake = download::read(path, &own, &origin.deliverables(), None)?;
        let tasks = Tasks::choose(&intake, &origin, self.task.as_deref())?;
        machine.admit(self.trust.allow_unconfined)?;
        Ok(Some(Class { intake, tasks }))
    }

    fn audit(&self, machine: &Machine, suite: Suite, class: Option<&Class>) -> Result<Exit> {
        if !self.add {
            let found = self.find_tests(machine, &suite, class)?;
            if !found.is_empty() {
                let cases = counted(found.len(), "case");
                output::say(format!(
                    "Hold the inputs against the handout, and pass --add to add {cases}. A group's \
                     cases share its marks, so the marks of those who fail some already may move too."
                ));
            }
            return Ok(Exit::failed_if(!found.is_empty()));
        }
        let mut draft = Draft::new(suite)?;
        let group = self.group.as_deref().map(|name| draft.group(Some(name), None)).transpose()?;
        for test in self.find_tests(machine, &draft.suite, class)? {
            let place = CaseSlot {
                group: group.unwrap_or_else(|| fitting_group(&draft.suite, &test)),
                is_public: self.public,
            };
            draft.add(place, Naming::Features(&[]), test, false)?;
        }
        commit(draft).map(|()| Exit::Done)
    }

    /// Prints the audit, and returns the tests that the suite lacks.
    fn find_tests(
        &self,
        machine: &Machine,
        suite: &Suite,
        class: Option<&Class>,
    ) -> Result<Vec<Test>> {
        output::say(format!("\n{}\n{}", paint(STRONG.underline(), &suite.name), coverage(suite)));
        let order = Order { inputs: self.search as usize, seed: self.seed };
        let (findings, programs) = match class {
            Some(class) => {
                let works = self.works(suite, class);
                (
                    with_progress(machine, suite, order, &|audit| audit.class(&works))?,
                    Programs::Class,
                )
            }
            None => {
                let model = model(suite, self.model.as_deref())?;
                (
                    with_progress(machine, suite, order, &|audit| audit.mutants(&model))?,
                    Programs::Mutants,
                )
            }
        };
        output::say(account(suite, &findings, programs));
        Ok(findings.proposals.into_iter().map(|own| own.test).collect())
    }

    fn works(&self, suite: &Suite, class: &Class) -> Vec<(String, Work)> {
        let grader = Grader {
            tasks: &class.tasks,
            adjustments: &Default::default(),
            allows_executables: self.trust.allow_executables,
        };
        let people = class.intake.people.iter();
        people
            .filter_map(|own| Some((own.student.id.clone(), grader.latest_work(own, suite)?)))
            .collect()
    }
}

/// Adds whatever hidden cases an audit with the usual flags asks for.
pub fn top_up(machine: &Machine, suite: Suite, model: &Model) -> Result<()> {
    let findings = with_progress(machine, &suite, Order::USUAL, &|audit| audit.mutants(model))?;
    let mut draft = Draft::new(suite)?;
    for test in findings.proposals.into_iter().map(|own| own.test) {
        let place = CaseSlot { group: fitting_group(&draft.suite, &test), is_public: false };
        draft.add(place, Naming::Features(&[]), test, false)?;
    }
    commit(draft)
}

pub fn with_progress(
    machine: &Machine,
    suite: &Suite,
    order: Order,
    run: &dyn Fn(&Audit) -> Result<Findings>,
) -> Result<Findings> {
    let bar = output::progress(format!("Auditing {}", suite.name), 0);
    let on_progress = |count: usize| {
        bar.set_length(count as u64);
        bar.inc(1);
    };
    run(&Audit::new(machine, suite, order, &on_progress))
}

fn coverage(suite: &Suite) -> String {
    let Some(rulebook) = &suite.definition.rulebook else { return String::new() };
    let inputs: Vec<_> = suite.cases.iter().map(|case| case.test.input.text()).collect();
    rulebook.coverage(&inputs.iter().map(AsRef::as_ref).collect::<Vec<_>>())
}

fn model(suite: &Suite, named: Option<&Path>) -> Result<Model> {
    match Model::find(suite, named)? {
        Some(model) => Ok(model),
        None => refuse!(
            "`{0}` names no model solution to mutate; set `model` in task.toml, or pass --task {0} \
             --model FILE (c4grade's repository has one under reference/c)",
            suite.name
        ),
    }
}
