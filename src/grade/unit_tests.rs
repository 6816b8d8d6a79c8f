//! A student's units, linked with each file of unit tests when that is first run.
//!
//! What the compiler says of a test goes only into that test's run, which is as hidden as its case.

use crate::c::{NamedBytes, Sources, is_header, is_test_framework, locals, syntax};
use crate::exec::compile::executable;
use crate::exec::machine::Machine;
use crate::exec::{Built, End, Executor, Job, Limits, Pause, Recipe, Role, Run, Runner};
use crate::suite::Suite;
use crate::suite::unit_tests::{Gaps, TestFile};
use crate::util::{hash, text};
use anyhow::{Result, anyhow};
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

/// Each is without what the last found to be missing.
const MOST_LINKS: usize = 8;
/// How the flags start that hold students to a standard, which staff's tests need not meet.
const STRICT_FLAGS: [&str; 7] =
    ["-W", "-pedantic", "-ansi", "-std=c8", "-std=c90", "-std=gnu8", "-std=gnu90"];

pub(super) struct WithUnitTests {
    machine: Machine,
    own: Recipe,
    /// The functions in staff's headers.
    declared: Vec<String>,
    /// By the student's unit, for those that compile.
    objects: HashMap<String, Vec<u8>>,
    /// For the other cases. The `Err` says why there is none.
    pub main: Result<Box<dyn Runner>, String>,
    /// By the name that a job has.
    files: HashMap<String, (Arc<TestFile>, Link)>,
}

/// The `Err` is the machine's fault.
type Link = OnceLock<Result<Linked, String>>;

struct Linked {
    recipe: Recipe,
    /// The `Err` says why none of the file's tests can be built.
    runner: Result<Box<dyn Runner>, String>,
}

impl WithUnitTests {
    pub fn new(machine: &Machine, suite: &Suite, own: &Recipe) -> Result<WithUnitTests> {
        let files = suite
            .test_files()
            .into_iter()
            .map(|file| (file.program_name(), (file.clone(), Link::new())));
        let (machine, own) = (machine.clone(), own.clone());
        let starter = suite.starter_files()?;
        let headers = suite.provided.iter().chain(&starter).filter(|(name, _)| is_header(name));
        let declared = headers.flat_map(|(_, bytes)| syntax::prototypes(&text::decode(bytes)));
        Ok(WithUnitTests {
            machine,
            own,
            declared: declared.collect(),
            objects: HashMap::new(),
            main: Err(String::new()),
            files: files.collect(),
        })
    }

    /// Under the task's own flags. It gives any refusal, or else the first unit's errors.
    pub fn compile_own_units(&mut self) -> Result<Built> {
        let sources = self.own.sources.clone().with_weak_main();
        let mut messages = String::new();
        let mut failed = None;
        for unit in sources.units().into_iter().filter(|unit| !sources.is_provided(unit)) {
            let mut build = self.machine.object(&sources, unit, &self.own.flags)?;
            match build.executable.take() {
                Some(object) => {
                    self.objects.insert(unit.into(), object.into_vec());
                    messages += &build.messages;
                }
                None if build.refusal.is_some() => return Ok(build.into()),
                None => _ = failed.get_or_insert(build),
            }
        }
        Ok(failed.map_or(Built { messages, ..Built::default() }, Built::from))
    }

    /// Whether any unit compiles that is not a `main`.
    pub fn has_unit_to_test(&self) -> bool {
        self.objects.keys().any(|unit| !self.own.sources.has_main_in(unit))
    }

    fn linked(&self, job: &Job) -> Result<Option<&Linked>> {
        let Some((file, link)) = self.files.get(&job.name) else { return Ok(None) };
        let link = link.get_or_init(|| self.link(file).map_err(|cause| format!("{cause:#}")));
        link.as_ref().map(Some).map_err(|cause| anyhow!("{cause}"))
    }

    fn foreseen_gaps(&self, file: &TestFile) -> Gaps {
        let (mut asked, mut defined) = (self.declared.clone(), Vec::new());
        let own = &self.own.sources;
        for unit in own.units() {
            let is_linked = own.is_provided(unit) || self.objects.contains_key(unit);
            let functions = syntax::functions(&own.text_of(unit).unwrap_or_default());
            let shared = functions.into_iter().filter(|function| !function.is_static);
            if is_linked { &mut defined } else { &mut asked }.extend(shared.map(|own| own.name));
        }
        // A macro may have defined more.
        defined.extend(self.objects.values().flat_map(|object| executable::functions_in(object)));
        Gaps::foreseen(file, &asked, &defined)
    }

    /// A function that staff declare, the student never began, and the C library has. Staff may
    /// have meant either.
    pub fn left_to_library(&self, suite: &Suite) -> Result<Option<String>> {
        let gaps = self.files.values().map(|(file, _)| self.foreseen_gaps(file));
        let mut names = BTreeSet::from_iter(gaps.flat_map(|gaps| gaps.unwritten));
        let starter = suite.starter_files()?;
        let begun = Vec::from_iter(starter.iter().chain(self.own.sources.own_files()));
        names.retain(|name| !begun.iter().any(|(_, bytes)| syntax::defines(bytes, name)));
        if names.is_empty() {
            return Ok(None);
        }
        let calls = String::from_iter(names.iter().map(|name| format!("void {name}(); {name}();")));
        let probe = Sources::of_text("probe.c", &format!("int main(void) {{ {calls} }}"));
        let flags = ["-w", "-fno-builtin", "-lm"].map(String::from);
        let errors = self.machine.build(&probe, &flags, Role::Student)?.errors;
        Ok(names.into_iter().find(|name| errors.iter().all(|own| own.linked_name() != Some(name))))
    }

    fn link(&self, file: &TestFile) -> Result<Linked> {
        let mut gaps = self.foreseen_gaps(file);
        let mut links = 0;
        loop {
            let recipe = self.recipe(file.units(&gaps), &gaps);
            let built = self.machine.build(
                &self.with_objects(&recipe.sources),
                &recipe.flags,
                Role::Student,
            )?;
            links += 1;
            if built.runner.is_some()
                || links == MOST_LINKS
                || !gaps.add(file, &recipe.sources, &built.errors)
            {
                let cause = built.first_error().unwrap_or_default();
                return Ok(Linked { recipe, runner: built.runner.ok_or(cause) });
            }
        }
    }

    fn recipe(&self, tests: Vec<NamedBytes>, gaps: &Gaps) -> Recipe {
        let own = &self.own.sources;
        let mut units = own.units();
        units.retain(|&unit| match own.is_provided(unit) {
            true => !own.has_main_in(unit),
            false => self.objects.contains_key(unit),
        });
        if !units.iter().any(|unit| is_test_framework(unit)) {
            let mut others = own.files().iter().map(|(path, _)| path.as_str());
            units.extend(others.find(|path| own.is_provided(path) && is_test_framework(path)));
        }
        units.extend(tests.iter().map(|(path, _)| path.as_str()));
        let sources = own.clone().forbidding(&[]).with_provided(&tests).with_units(&units);
        let mut flags = self.own.flags.clone();
        flags.retain(|flag| {
            flag.starts_with("-Wl,") || !STRICT_FLAGS.iter().any(|start| flag.starts_with(start))
        });
        flags.extend(["-w", "-UNDEBUG", "-lm"].map(String::from));
        flags.extend(gaps.flags());
        Recipe { sources, flags }
    }

    /// A program that may need a build with its variables unset keeps its sources for that.
    fn with_objects(&self, sources: &Sources) -> Sources {
        if locals::may_be_large(self.own.sources.own_files()) {
            return sources.clone();
        }
        let mut whole = sources.clone();
        let mut units = Vec::from_iter(sources.units().into_iter().map(String::from));
        for (number, unit) in units.iter_mut().enumerate() {
            if let Some(object) = self.objects.get(unit) {
                *unit = format!("c4grade-own-{number}.o");
                whole = whole.with_file(unit, object);
            }
        }
        whole.with_units(&units)
    }

    fn run_with(&self, job: &Job, run: impl FnOnce(&dyn Runner) -> Result<Run>) -> Result<Run> {
        match self.linked(job)?.map_or(&self.main, |linked| &linked.runner) {
            Ok(runner) => run(&**runner),
            Err(cause) => Ok(Run {
                end: End::Unbuilt,
                stderr: cause.clone().into(),
                ..Run::printing(Vec::new(), 0)
            }),
        }
    }
}

impl Runner for WithUnitTests {
    fn run(&self, job: &Job, limits: Limits) -> Result<Run> {
        self.run_with(job, |runner| runner.run(job, limits))
    }

    fn run_perturbed(&self, job: &Job, limits: Limits) -> Result<Run> {
        self.run_with(job, |runner| runner.run_perturbed(job, limits))
    }

    fn run_in_full(&self, job: &Job, limits: Limits) -> Result<Run> {
        self.run_with(job, |runner| runner.run_in_full(job, limits))
    }

    fn pauses(&self, job: &Job, limits: Limits, stdout: &[u8]) -> Result<Vec<Pause>> {
        self.main.as_ref().map_or(Ok(Vec::new()), |main| main.pauses(job, limits, stdout))
    }

    fn sources(&self) -> Option<&Sources> {
        Some(&self.own.sources)
    }

    fn recipe_for(&self, job: &Job) -> Option<&Recipe> {
        Some(&self.linked(job).ok()??.recipe)
    }

    fn id(&self) -> [u8; 32] {
        let objects = std::collections::BTreeMap::from_iter(&self.objects);
        hash::digest(&(objects, self.main.as_ref().ok().map(|main| main.id()))).into()
    }
}
