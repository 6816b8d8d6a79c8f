//! What a program is given, and what is expected of it.

use super::settings::Compare;
use super::task::Task;
use crate::exec::Job;
use crate::results;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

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
        let input = Input { args: self.input.args.clone(), stdin, files: self.input.files.clone() };
        let stated = Stated {
            stdout: None,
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
            && self.stated.status == other.stated.status
            && self.stated.compare == other.stated.compare
            && self.stated.files.keys().eq(other.stated.files.keys())
    }

    /// Whether its stdin is all there is to it.
    pub fn is_plain(&self) -> bool {
        let Stated { status, files, compare, .. } = &self.stated;
        let has_plain_input = self.input.args.is_empty() && self.input.files.is_empty();
        has_plain_input && status.is_none() && files.is_empty() && compare.is_none()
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
        if may_have_prompts || stated.stdout.is_none() || stated.files.values().any(Option::is_none)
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
            ..Job::default()
        };
        match input_file {
            Some(file) => job.files.push((file.into(), self.input.stdin.clone())),
            None => job.stdin = self.input.stdin.clone(),
        }
        job
    }
}
