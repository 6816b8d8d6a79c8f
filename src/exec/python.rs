//! A program in Python, which the system's interpreter runs from its source.

use super::compile::{Build, Messages};
use super::machine::Shared;
use super::sandbox::{End, Executable, Job, Limits, Program, Role};
use super::{Built, commands};
use crate::c::Sources;
use crate::util::{hash, text};
use anyhow::{Context, Result, ensure};
use std::sync::Arc;
use std::time::Duration;

/// Reports a file that does not parse as a compiler would.
const PARSE: &str = "import sys
for name in sys.argv[1:]:
    try:
        compile(open(name, 'rb').read(), name, 'exec')
    except (SyntaxError, ValueError) as error:
        sys.exit('%s:%s: error: %s' % (name, getattr(error, 'lineno', 1) or 1, getattr(error, 'msg', error)))";

impl Shared {
    pub(super) fn interpret(self: &Arc<Self>, sources: &Sources, role: Role) -> Result<Built> {
        if let Some(cause) = &sources.unfit {
            return Ok(Build::refused(cause).into());
        }
        let python = commands::locate("python3").context(
            "this task needs python3, which is not in /usr/bin or /usr/local/bin; install it",
        )?;
        let files = sources.staged();
        let names = files.iter().map(|(name, _)| name.clone()).filter(|name| name.ends_with(".py"));
        let arguments = ["-ISc", PARSE].map(String::from).into_iter().chain(names).collect();
        let job = Job { arguments, files: files.clone(), ..Job::default() };
        let limits = Limits {
            cpu: Duration::from_secs(10),
            wait: Duration::from_secs(120),
            ..Limits::USUAL
        };
        let parser = Program::new(
            Role::Tool,
            Executable::Installed(python.clone()),
            self.commands().into(),
            Vec::new(),
        );
        let run = self.sandbox.run(&parser, &job, limits)?;
        if run.end != End::Exited(0) {
            let build = Build::failed(&Messages::parse(&run.stderr), None);
            ensure!(
                !build.errors.is_empty(),
                "python3 cannot work: {}",
                text::excerpt(run.stderr, 300)
            );
            return Ok(build.into());
        }
        let units = sources.units();
        let main = units.iter().find(|unit| unit.ends_with("main.py")).unwrap_or(&units[0]);
        // With a fixed seed, a set is in the same order in every run.
        let script = format!(
            "#!/bin/sh\n# {}\nPYTHONHASHSEED=0 exec {} -BsXutf8 -- {} \"$@\"\n",
            hash::digest(&(&files, python.metadata()?.modified()?)),
            python.display(),
            text::shell_word(main)
        );
        let mut runner = self.load_built(script.into_bytes().into(), &[], role)?;
        runner.files = files;
        Ok(Built { runner: Some(Box::new(runner)), ..Built::default() })
    }
}
