//! What a program is given, and what is expected of it.

use super::dialogue::Dialogue;
use super::settings::Compare;
use super::task::Task;
use super::unit_tests::TestFile;
use crate::exec::{Job, Partner};
use crate::results;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// Contents by path from the working directory.
pub type Files = BTreeMap<String, Vec<u8>>;

/// A test that is stored in a suite, and counts towards a group's marks.
pub struct Case {
    /// `public/<group>/<name>` or `hidden/<group>/<name>`.
    pub name: String,
    /// An index into the settings' groups.
    pub group: usize,
    /// Of its input, or else of its first file.
    pub path: PathBuf,
    pub test: Test,
}

impl Case {
    pub fn is_hidden(&self) -> bool {
        results::is_hidden(&self.name)
    }
}

/// All that a program is given.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Input {
    pub args: Vec<String>,
    /// A task with an `input_file` gets this in that file instead.
    pub stdin: Vec<u8>,
    pub files: Files,
    /// A case's hash is stored, so what format 1 lacks is left out of it where it is absent.
    #[serde(skip_serializing_if = "Way::is_program")]
    pub way: Way,
}

/// How a program is run.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Way {
    #[default]
    Program,
    /// By this shell command.
    Command(String),
    /// At a terminal, where each line of stdin is typed when the program waits for it.
    Dialogue(Dialogue),
    /// Linked with this file, of whose tests stdin names one.
    UnitTest(Arc<TestFile>),
}

impl Way {
    pub fn is_program(&self) -> bool {
        *self == Way::Program
    }
}

impl Input {
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdin)
    }
}

/// All that a right program does.
#[derive(Debug, Clone, Default)]
pub struct Expected {
    pub stdout: Vec<u8>,
    /// Other outputs that are just as right.
    pub other_stdouts: Vec<Vec<u8>>,
    /// Absent where the test does not state one.
    pub status: Option<i32>,
    pub files: Files,
}

impl Expected {
    /// Every right output, the reference's own first.
    pub fn stdouts(&self) -> Vec<&[u8]> {
        [&self.stdout].into_iter().chain(&self.other_stdouts).map(Vec::as_slice).collect()
    }
}

/// What a test itself says is expected. The reference supplies what it leaves open.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Stated {
    pub stdout: Option<Vec<u8>>,
    pub status: Option<i32>,
    /// The files that the program must leave.
    pub files: BTreeMap<String, Option<Vec<u8>>>,
    /// In place of the task's.
    pub compare: Option<Compare>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Vec<u8>>,
    /// Its `stdout` is then empty.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub takes_any_stdout: bool,
}

/// An input and what is expected on it, which is worked out when it is first needed.
#[derive(Clone)]
pub struct Test {
    pub input: Input,
    pub stated: Stated,
    expected: OnceLock<Result<Expected, String>>,
}

impl Test {
    pub fn new(input: Input, stated: Stated) -> Test {
        Test { input, stated, expected: OnceLock::new() }
    }

    /// With nothing but stdin.
    pub fn plain(stdin: impl Into<Vec<u8>>) -> Test {
        Test::new(Input { stdin: stdin.into(), ..Input::default() }, Stated::default())
    }

    /// The same arguments, files given, status and names of files wanted.
    pub fn with_stdin(&self, stdin: Vec<u8>) -> Test {
        let Input { args, files, way, .. } = &self.input;
        let way = if let Way::Command(_) = way { way.clone() } else { Way::Program };
        let input = Input { args: args.clone(), stdin, files: files.clone(), way };
        let stated = Stated {
            stdout: None,
            stderr: None,
            takes_any_stdout: false,
            status: self.stated.status,
            files: self.stated.files.keys().map(|name| (name.clone(), None)).collect(),
            compare: self.stated.compare.clone(),
        };
        Test::new(input, stated)
    }

    /// Whether [`Test::with_stdin`] can make the one from the other.
    pub fn is_set_up_as(&self, other: &Test) -> bool {
        self.input.args == other.input.args
            && self.input.files == other.input.files
            && self.input.way == other.input.way
            && self.stated.status == other.stated.status
            && self.stated.compare == other.stated.compare
            && self.stated.files.keys().eq(other.stated.files.keys())
    }

    /// Whether its stdin is all there is to it.
    pub fn is_plain(&self) -> bool {
        let Stated { status, files, compare, stderr, .. } = &self.stated;
        let Input { args, files: given, way, .. } = &self.input;
        let has_plain_input = args.is_empty() && given.is_empty() && way.is_program();
        has_plain_input
            && status.is_none()
            && files.is_empty()
            && compare.is_none()
            && stderr.is_none()
    }

    /// Whether another stdin would make a test of the same kind, with the reference to answer it.
    pub fn can_vary(&self) -> bool {
        let Stated { stderr, takes_any_stdout, .. } = &self.stated;
        let is_silent = stderr.as_ref().is_none_or(Vec::is_empty);
        matches!(self.input.way, Way::Program | Way::Command(_)) && is_silent && !takes_any_stdout
    }

    /// Whether it shows what inputs are like: it can vary, and is not about bad input.
    pub fn is_usual(&self) -> bool {
        self.can_vary() && self.stated.status.unwrap_or(0) == 0 && self.stated.compare.is_none()
    }

    pub fn test_file(&self) -> Option<&Arc<TestFile>> {
        if let Way::UnitTest(file) = &self.input.way { Some(file) } else { None }
    }

    /// The `Err` says how the reference failed. If a stored answer `may_have_prompts`, the reference
    /// shows which they are.
    pub fn expected(&self, task: &dyn Task, may_have_prompts: bool) -> Result<&Expected, &str> {
        let expected = self.expected.get_or_init(|| self.work_out(task, may_have_prompts));
        expected.as_ref().map_err(String::as_str)
    }

    fn work_out(&self, task: &dyn Task, may_have_prompts: bool) -> Result<Expected, String> {
        let stated = &self.stated;
        let mut expected = Expected::default();
        let has_own_answer = stated.takes_any_stdout || matches!(self.input.way, Way::Dialogue(_));
        if may_have_prompts && !has_own_answer
            || stated.stdout.is_none()
            || stated.files.values().any(Option::is_none)
        {
            expected = task.expected(self).map_err(|error| format!("{error:#}"))?;
        }
        if let Some(stdout) =
            stated.stdout.as_ref().filter(|stored| !expected.stdouts().contains(&&stored[..]))
        {
            (expected.stdout, expected.other_stdouts) = (stdout.clone(), Vec::new());
        }
        for (name, contents) in &stated.files {
            if let Some(contents) = contents {
                expected.files.insert(name.clone(), contents.clone());
            }
        }
        expected.status = stated.status;
        Ok(expected)
    }

    /// How much there is to read, once the answer has been worked out.
    pub fn size(&self) -> usize {
        if let Some(file) = self.test_file() {
            return file.code_of(&self.input.stdin).len();
        }
        let answer = match self.expected.get() {
            Some(Ok(expected)) => expected.stdout.len(),
            _ => 0,
        };
        self.input.stdin.len() + answer
    }

    /// For a program called `name`. The files collected are those wanted, in their order.
    pub fn job(&self, name: &str, input_file: Option<&str>) -> Job {
        let mut job = Job {
            name: name.into(),
            arguments: self.input.args.clone(),
            files: self.input.files.clone().into_iter().collect(),
            collect: self.stated.files.keys().cloned().collect(),
            keeps_stderr: self.stated.stderr.is_some(),
            ..Job::default()
        };
        match &self.input.way {
            Way::Program => {}
            Way::Command(command) => job.command = Some(command.clone()),
            Way::Dialogue(own) => {
                job.partner = Some(Partner::Typist { ends_input: own.ends_input })
            }
            Way::UnitTest(file) => job.name = file.program_name(),
        }
        match input_file.filter(|_| job.partner.is_none() && self.test_file().is_none()) {
            Some(file) => job.files.push((file.into(), self.input.stdin.clone())),
            None => job.stdin = self.input.stdin.clone(),
        }
        job
    }
}
