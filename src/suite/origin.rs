//! Where a suite's files are: in a folder, or inside this executable.

use super::Deliverable;
use super::case_files::CaseFile;
use super::settings::{SettingsFile, SettingsFiles};
use crate::exec::compile::StatedCompiler;
use crate::util::problem::{bad_input, refuse, suggestion};
use crate::util::{files, toml_file};
use anyhow::Result;
use include_dir::{Dir, include_dir};
use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

pub const SETTINGS_FILE: &str = "task.toml";
pub const LAB_FILE: &str = "lab.toml";
const USUAL_TASK: &str = "replay";

/// Of one file of a case, and of all the cases of a task.
pub const LARGEST_CASE_FILE: u64 = 64 << 20;
const MOST_CASE_BYTES: u64 = 1 << 30;

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    BuiltIn,
    Folder(PathBuf),
}

impl Origin {
    /// The folder named, else `cases` in the `course` if that holds a suite, else the built-in suite.
    pub fn choose(course: &Path, named: Option<&Path>) -> Result<Origin> {
        let Some(named) = named else {
            return Ok(Origin::holding_suite(course.join("cases")).unwrap_or(Origin::BuiltIn));
        };
        let named = &course.join(named);
        Origin::holding_suite(named.into())
            .or_else(|| Origin::holding_suite(named.join("cases")))
            .ok_or_else(|| {
                bad_input!(
                    "{}: there is no <task>/{SETTINGS_FILE} in it; name the folder that holds the \
                 tasks' folders, or make one with `c4grade init DIR`",
                    named.display()
                )
            })
    }

    pub fn holding_suite(folder: PathBuf) -> Option<Origin> {
        Some(Origin::Folder(folder)).filter(|origin| !origin.tasks().is_empty())
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Origin::BuiltIn => None,
            Origin::Folder(folder) => Some(folder),
        }
    }

    /// What the tasks state as `compiler`. A task with faulty settings is refused when it is loaded.
    pub fn compiler(&self) -> Result<Option<StatedCompiler>> {
        let settings = self
            .tasks()
            .into_iter()
            .filter_map(|task| self.settings_files(&task).ok()?.parse().ok());
        let mut all = settings.filter_map(|own| StatedCompiler::new(&own.compile.compiler?));
        let first = all.next();
        if let Some((one, other)) =
            first.as_ref().zip(all.find(|other| Some(other) != first.as_ref()))
        {
            refuse!(
                "{self}: its tasks name two compilers, {} and {}, and a run has one; make them alike, \
                 or choose with --cc",
                one.command,
                other.command
            );
        }
        Ok(first)
    }

    pub fn tasks(&self) -> Vec<String> {
        let folders: Vec<PathBuf> = match self.folder() {
            None => BUILT_IN.dirs().map(|task| task.path().into()).collect(),
            Some(root) => {
                let entries =
                    root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
                entries.filter(|task| task.join(SETTINGS_FILE).is_file()).collect()
            }
        };
        let names = folders.iter().filter_map(|folder| folder.file_name()?.to_str());
        let mut names: Vec<String> =
            names.filter(|n| !files::is_clutter(n)).map(String::from).collect();
        names.sort();
        names
    }

    /// Faults in a task's settings are left for when that task is loaded.
    pub fn deliverables(&self) -> Vec<Deliverable> {
        let mut deliverables = Vec::new();
        for task in self.tasks() {
            let submission =
                self.settings_files(&task).map(|files| files.submission()).unwrap_or_default();
            deliverables.push(Deliverable::new(&task, &submission));
        }
        deliverables
    }

    /// Whether the tasks are the exercises of one assignment.
    pub fn is_lab(&self) -> bool {
        self.folder().is_some_and(|folder| folder.join(LAB_FILE).is_file())
    }

    /// The task named, or else the one that is meant when none is.
    pub fn task(&self, named: Option<&str>) -> Result<String> {
        let tasks = self.tasks();
        let wanted = named.unwrap_or(if tasks.len() == 1 { &tasks[0] } else { USUAL_TASK });
        match named {
            _ if tasks.iter().any(|task| task == wanted) => Ok(wanted.into()),
            None => {
                refuse!("{self} has several tasks ({}); choose one with --task", tasks.join(", "))
            }
            Some(_) => {
                let close = suggestion(wanted, tasks.iter().map(String::as_str));
                refuse!("{self} has no task `{wanted}`, only {}{close}", tasks.join(", "))
            }
        }
    }

    /// The task named, or else all of them.
    pub fn tasks_or(&self, named: Option<&str>) -> Result<Vec<String>> {
        Ok(if named.is_some() { vec![self.task(named)?] } else { self.tasks() })
    }

    pub fn task_folder(&self, task: &str) -> PathBuf {
        self.folder().unwrap_or(Path::new("built-in")).join(task)
    }

    pub fn settings_files(&self, task: &str) -> Result<SettingsFiles> {
        let path = self.task_folder(task).join(SETTINGS_FILE);
        let Some(folder) = self.folder() else {
            let own = SettingsFile { path, text: built_in_settings(task) };
            return Ok(SettingsFiles { task_name: task.into(), task: own, lab: None });
        };
        let lab = self.is_lab().then(|| read_settings(folder.join(LAB_FILE))).transpose()?;
        Ok(SettingsFiles { task_name: task.into(), task: read_settings(path)?, lab })
    }

    /// Each file under `public` and `hidden`, in order.
    pub fn case_files(&self, task: &str) -> Result<Vec<CaseFile>> {
        let mut found = match self {
            Origin::BuiltIn => built_in_case_files(task),
            Origin::Folder(_) => read_case_files(&self.task_folder(task))?,
        };
        found.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(found)
    }
}

fn read_settings(path: PathBuf) -> Result<SettingsFile> {
    Ok(SettingsFile { text: toml_file::read(&path)?, path })
}

/// The model solutions stay in the repository, so that students can be given the executable.
fn built_in_settings(task: &str) -> String {
    let file = BUILT_IN.get_file(Path::new(task).join(SETTINGS_FILE));
    let lines =
        file.and_then(|file| file.contents_utf8()).unwrap_or_default().split_inclusive('\n');
    lines
        .map(|line| if line.starts_with("model =") { "# model = \"model.c\"\n" } else { line })
        .collect()
}

fn built_in_case_files(task: &str) -> Vec<CaseFile> {
    let sides = BUILT_IN.get_dir(task).into_iter().flat_map(Dir::dirs);
    let files = sides.flat_map(Dir::dirs).flat_map(Dir::files);
    files
        .map(|file| CaseFile {
            path: file.path().strip_prefix(task).unwrap_or(file.path()).display().to_string(),
            bytes: file.contents().into(),
        })
        .collect()
}

/// The input of every case that is built in.
pub(super) fn built_in_inputs() -> HashSet<Vec<u8>> {
    let files = Origin::BuiltIn.tasks().into_iter().flat_map(|task| built_in_case_files(&task));
    files.map(|file| file.bytes).collect()
}

/// Sizes are checked first, so that too much is refused unread.
fn read_case_files(root: &Path) -> Result<Vec<CaseFile>> {
    let mut paths = Vec::new();
    let mut total = 0;
    for side in ["public", "hidden"].map(|side| root.join(side)).iter().filter(|side| side.exists())
    {
        for entry in
            WalkDir::new(side).follow_links(true).into_iter().filter_entry(is_part_of_a_case)
        {
            let entry = entry.map_err(|error| bad_input!("{error}; mend or remove it"))?;
            if !entry.file_type().is_file() {
                continue;
            }
            let size = entry.metadata()?.len();
            if size > LARGEST_CASE_FILE {
                refuse!(
                    "{}: it is over the limit of {} MB for a case's file; make the case smaller",
                    entry.path().display(),
                    LARGEST_CASE_FILE >> 20
                );
            }
            total += size;
            paths.push(entry.into_path());
        }
    }
    if total > MOST_CASE_BYTES {
        refuse!(
            "{}: its cases are over the limit of {} MB for a task; remove some",
            root.display(),
            MOST_CASE_BYTES >> 20
        );
    }
    let mut found = Vec::new();
    for path in paths {
        let bytes = files::read(&path)?;
        found.push(CaseFile { path: path.strip_prefix(root)?.to_string_lossy().into(), bytes });
    }
    Ok(found)
}

/// Inside `<name>.given` and `<name>.wanted`, a name that starts with a dot may well be meant.
fn is_part_of_a_case(entry: &walkdir::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_meant = entry.depth() > 2
        && name.starts_with('.')
        && ![".DS_Store", ".git", "._"].iter().any(|start| name.starts_with(start));
    is_meant || !files::is_clutter(&name)
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Origin::BuiltIn => write!(f, "the built-in suite"),
            Origin::Folder(folder) => write!(f, "the suite in {}", folder.display()),
        }
    }
}
