//! `c4grade case audit`.

use super::announce;
use crate::author::audit;
use crate::author::audit::{Fate, Finding, Model};
use crate::author::edit::Place;
use crate::class::batch::Batch;
use crate::class::intake;
use crate::class::intake::Tasks;
use crate::cli::options::{Common, Trust};
use crate::cli::{Outcome, output};
use crate::exec::cache::Cache;
use crate::exec::machine::Machine;
use crate::report::style::{BAD, GOOD, STRONG, paint};
use crate::suite::{Question, Suite};
use crate::util::problem::refuse;
use crate::util::text::{counted, one_line};
use anyhow::Result;
use clap::Args;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

const USUAL_INPUTS: usize = 1000;
const USUAL_SEED: u64 = 1;

/// Test the tests: find wrong programs that the suite lets through
#[derive(Args)]
#[command(after_help = "\
Examples:
  c4grade case audit --task replay --model solution.c
  c4grade case audit --task replay --against download.zip --add")]
pub struct Audit {
    /// The task [default: all; with --against, as for `grade`]
    #[arg(long, value_name = "T")]
    task: Option<String>,
    /// The solution to mutate [default: `model` in task.toml]
    #[arg(long, value_name = "FILE", requires = "task")]
    model: Option<PathBuf>,
    /// Try a class's real programs in place of mutants
    #[arg(long, value_name = "SUBMISSIONS", conflicts_with = "model")]
    against: Option<PathBuf>,
    /// Add the inputs that were found, as hidden cases
    #[arg(long)]
    add: bool,
    /// Add them as public cases instead
    #[arg(long, requires = "add")]
    public: bool,
    /// How many generated inputs each survivor is tried on
    #[arg(long, value_name = "N", default_value_t = USUAL_INPUTS)]
    search: usize,
    /// Picks those inputs
    #[arg(long, default_value_t = USUAL_SEED)]
    seed: u64,
    #[command(flatten)]
    trust: Trust,
}

impl Audit {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let origin = common.origin()?;
        let machine = common.machine(
            self.against.as_deref().as_slice(),
            self.trust.user()?,
            Cache::default(),
        )?;
        let class = self
            .against
            .as_ref()
            .map(|path| intake::read(path, origin.folder().as_slice(), &origin.assignments(), None))
            .transpose()?;
        let tasks = class
            .as_ref()
            .map(|class| Tasks::choose(class, &origin, self.task.as_deref()))
            .transpose()?;
        if class.is_some() {
            self.trust.admit(&machine)?;
        }
        let mut outcome = Outcome::Done;
        for mut suite in common.course(&machine)?.suites(self.task.as_deref())? {
            if tasks.as_ref().is_some_and(|tasks| !tasks.graded.contains(&suite.name)) {
                continue;
            }
            if self.add {
                suite.require_editable()?;
            }
            let inputs: Vec<&str> =
                suite.cases.iter().map(|case| case.question.input.as_str()).collect();
            output::say(format!(
                "\n{}\n{}",
                paint(STRONG.underline(), &suite.name),
                suite.task.coverage(&inputs)
            ));
            let audit = audit::Audit::new(&*machine, &suite, self.search, self.seed);
            let (noun, findings) = match class.as_ref().zip(tasks.as_ref()) {
                Some((class, tasks)) => {
                    let allows_executables = self.trust.allow_executables;
                    let batch = Batch {
                        machine: &machine,
                        suites: &[],
                        tasks,
                        adjustments: &Default::default(),
                        allows_executables,
                    };
                    ("program", of_class(&audit, &batch, &class.people, &suite)?)
                }
                None => {
                    ("mutant", of_mutants(&audit, &suite, &model(&suite, self.model.as_deref())?)?)
                }
            };
            output::say(account(&findings, noun, audit.pool.len()));
            let found = inputs_found(&findings);
            if self.add {
                add(&mut suite, &found, self.public)?;
            } else if !found.is_empty() {
                output::say(format!("Pass --add to add {}.", counted(found.len(), "case")));
                outcome = Outcome::FoundFailure;
            }
        }
        Ok(outcome)
    }
}

/// Adds whatever hidden cases an audit with the usual flags asks for.
pub fn top_up(machine: &Machine, suite: &mut Suite, model: &Model) -> Result<()> {
    let findings =
        of_mutants(&audit::Audit::new(machine, suite, USUAL_INPUTS, USUAL_SEED), suite, model)?;
    add(suite, &inputs_found(&findings), false)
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

fn of_mutants(audit: &audit::Audit, suite: &Suite, model: &Model) -> Result<Vec<Finding>> {
    let bar =
        output::progress(format!("Auditing {}", suite.name), audit::Audit::count_mutants(model));
    audit.mutate(model, &|| bar.inc(1))
}

fn of_class(
    audit: &audit::Audit,
    batch: &Batch,
    people: &[intake::Person],
    suite: &Suite,
) -> Result<Vec<Finding>> {
    let bar = output::progress(format!("Auditing {}", suite.name), people.len());
    let works = people
        .par_iter()
        .inspect(|_| bar.inc(1))
        .filter_map(|person| Some((person, batch.work(person, suite)?)));
    works.map(|(person, work)| audit.examine(&person.id, &work)).collect()
}

fn inputs_found(findings: &[Finding]) -> Vec<&str> {
    let found = findings.iter().filter_map(|f| {
        if let Fate::ToldApart(input) = &f.fate { Some(input.as_str()) } else { None }
    });
    found.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

fn add(suite: &mut Suite, inputs: &[&str], is_public: bool) -> Result<()> {
    for &input in inputs {
        let place = Place { group: suite.fitting_group(input), is_public };
        let name = suite.add(place, None, &[], Question::new(input.into()))?.name.clone();
        announce(suite, &name)?;
    }
    Ok(())
}

fn account(findings: &[Finding], noun: &str, tried: usize) -> String {
    let (mut public, mut hidden, mut void) = (0, 0, 0);
    let (mut told_apart, mut alike) = (Vec::new(), Vec::new());
    for Finding { suspect, fate } in findings {
        match fate {
            Fate::Void => void += 1,
            Fate::CaughtByPublic => public += 1,
            Fate::CaughtByHidden => hidden += 1,
            Fate::ToldApart(input) => {
                told_apart.push(format!("{suspect}\n  fails on: {}", one_line(input)))
            }
            Fate::NotToldApart => alike.push(suspect.as_str()),
        }
    }
    let (all, wrong) = (findings.len() - void, public + hidden + told_apart.len());
    let mut text =
        format!("{} (and {void} that did not compile or changed nothing)\n", counted(all, noun));
    text += &format!(
        "{public:>6} caught by public cases: {:.1}% of the {wrong} shown to be wrong\n",
        100.0 * public as f64 / wrong.max(1) as f64
    );
    text += &format!("{hidden:>6} caught only by hidden cases\n");
    let search = match tried {
        0 => "could not be tried further, since the task has no generator".into(),
        _ => format!("were not told apart by {}", counted(tried, "generated input")),
    };
    text += &format!("{:>6} pass every case, and {search}\n", alike.len());
    let under =
        |items: String| items.lines().map(|line| format!("         {line}\n")).collect::<String>();
    text += &under(alike.join("\n"));
    let style = if told_apart.is_empty() { GOOD } else { BAD };
    text += &paint(
        style,
        format!("{:>6} pass every case, but fail on an input that was found", told_apart.len()),
    );
    text + "\n" + &under(told_apart.join("\n"))
}
