//! From a student's files to a program that runs each kind of case.

use super::Work;
use super::unit_tests::WithUnitTests;
use crate::c::Language;
use crate::exec::{Built, Executor, Make, Recipe, Role};
use crate::suite::Suite;
use crate::util::text;
use anyhow::Result;

/// Compiles, makes or loads the work. An `Err` is the machine's fault.
pub fn build(executor: &dyn Executor, suite: &Suite, work: &Work) -> Result<Built> {
    let settings = &suite.settings.compile;
    if let Some(recipe) = recipe(suite, work) {
        return if suite.settings.build.is_some() {
            make(executor, suite, &recipe)
        } else {
            compile(executor, suite, &recipe)
        };
    }
    let needs_source = !settings.provided.is_empty()
        || !settings.forbid.is_empty()
        || suite.settings.build.is_some()
        || !suite.test_files().is_empty();
    let loaded = match needs_source {
        true => Err("this task needs your source, and not an executable".into()),
        false => executor.load(work.bytes.clone(), Role::Student),
    };
    Ok(match loaded {
        Ok(runner) => Built { runner: Some(runner), ..Built::default() },
        Err(cause) => {
            let refusal = format!("{} cannot be run: {cause}.", text::one_line(&work.file));
            Built { refusal: Some(refusal), ..Built::default() }
        }
    })
}

/// The work's files and staff's, with the task's flags. An executable has none.
pub fn recipe(suite: &Suite, work: &Work) -> Option<Recipe> {
    let settings = &suite.settings.compile;
    let sources = suite.whole_program(work.source.as_ref()?).forbidding(&settings.forbid);
    Some(Recipe { sources, flags: settings.flags.clone() })
}

/// By one call of the compiler, whatever the task's `[build]` says.
pub fn compile(executor: &dyn Executor, suite: &Suite, recipe: &Recipe) -> Result<Built> {
    let main =
        suite.needs_main().then(|| executor.build(&recipe.sources, &recipe.flags, Role::Student));
    with_unit_tests(executor, suite, recipe, main.transpose()?)
}

/// By the task's `[build]`.
pub fn make(executor: &dyn Executor, suite: &Suite, recipe: &Recipe) -> Result<Built> {
    let command = suite.settings.build.as_ref().map_or("make", |build| &build.command);
    let how = Make { command, program: suite.built_program() };
    let mut made = executor.make(&recipe.sources, how)?;
    let is_any_moved =
        suite.provided.iter().any(|(name, _)| recipe.sources.text_of(name).is_none());
    // The student's file of that name may have been another, such as their own `tests/main.c`.
    if made.runner.is_none() && is_any_moved {
        let unmoved = recipe.sources.clone().with_provided_in_place(&suite.provided, false);
        made =
            Some(executor.make(&unmoved, how)?).filter(|own| own.runner.is_some()).unwrap_or(made);
    }
    let seen = made.seen.clone();
    if let Some(seen) = seen.as_ref().filter(|_| made.runner.is_some()) {
        return with_unit_tests(executor, suite, seen, Some(made));
    }
    // Not all its calls of the compiler were seen, so unit tests get every source that there is.
    let mut whole = recipe.clone();
    whole.flags.extend(seen.iter().flat_map(|seen| seen.flags.clone()));
    let mut built = match made.runner.is_none() && !suite.needs_main() {
        true => made,
        false => with_unit_tests(executor, suite, &whole, Some(made))?,
    };
    let is_forbidden = built.refusal.is_some() && !built.errors.is_empty();
    let is_unseen = |file: &str| {
        Language::is_source(file)
            && seen.as_ref().is_none_or(|seen| !seen.sources.units().contains(&file))
    };
    let mut files = built.errors.iter().filter_map(|error| Some(error.statement()?.file));
    if is_forbidden && files.all(is_unseen) {
        built.doubt = Some("the forbidden function is in a file that its build may not use".into());
    } else if built.runner.is_some() && !suite.test_files().is_empty() {
        built.doubt = built.doubt.or(whole.sources.defined_twice().map(|name| {
            let name = text::code(&name);
            format!("two of its files define {name}, and its build does not show which counts")
        }));
    }
    Ok(built)
}

/// A unit that does not compile costs only the tests that need it, as a missing one would.
fn with_unit_tests(
    executor: &dyn Executor,
    suite: &Suite,
    recipe: &Recipe,
    main: Option<Built>,
) -> Result<Built> {
    let has_main = main.is_some();
    let mut built = main.unwrap_or_default();
    if suite.test_files().is_empty() {
        return Ok(built);
    }
    if recipe.sources.language() != Language::C {
        return Ok(Built {
            refusal: Some("This task's unit tests need a program in C.".into()),
            ..Built::default()
        });
    }
    let mut program = WithUnitTests::new(executor.toolchain()?, suite, recipe)?;
    let objects = program.compile_own_units()?;
    let is_built = built.runner.is_some();
    let is_hopeless = !objects.errors.is_empty() && !is_built && !program.has_unit_to_test();
    if is_hopeless && has_main && objects.refusal.is_none() {
        return Ok(built);
    }
    if is_hopeless || objects.refusal.is_some() {
        return Ok(objects);
    }
    if is_built {
        built.doubt = built.doubt.or(objects.first_error().map(|error| {
            format!("its own build works, but for the unit tests it does not compile: {error}")
        }));
    } else if !has_main {
        built = objects;
    }
    built.doubt = built.doubt.or(program.left_to_library(suite)?.map(|name| {
        format!(
            "it lacks {}, which the task declares and the C library has; if the library's is meant, \
             include its header in place of that declaration",
            text::code(&name)
        )
    }));
    program.main = built.runner.take().ok_or(built.first_error().unwrap_or_default());
    Ok(Built { runner: Some(Box::new(program)), ..built })
}
