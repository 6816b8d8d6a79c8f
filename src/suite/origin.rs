//! Where a suite's files are: in a folder, or inside this executable.

use crate::suite::settings::Settings;
use crate::util::problem::{bad_input, refuse, suggestion};
use crate::util::{files, toml_file};
use anyhow::Result;
use include_dir::{Dir, DirEntry, include_dir};
use std::fmt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");

pub const SETTINGS_FILE: &str = "task.toml";
const USUAL_TASK: &str = "replay";

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    BuiltIn,
    Folder(PathBuf),
}

/// A task, and the file that students hand in for it.
pub struct Assignment {
    pub task: String,
    pub file: String,
}

impl Assignment {
    pub fn executable(&self) -> &str {
        self.file.trim_end_matches(".c")
    }

    /// The task whose file is there, if that is so of just one.
    pub fn task_asking_for(all: &[Assignment], is_there: impl Fn(&str) -> bool) -> Option<&str> {
        let mut found = all.iter().filter(|assignment| is_there(&assignment.file));
        found.next().filter(|_| found.next().is_none()).map(|assignment| assignment.task.as_str())
    }
}

impl Origin {
    /// The folder named, else `./cases` if that holds a suite, else the built-in suite.
    pub fn choose(named: Option<&Path>) -> Result<Origin> {
        let holding_suite =
            |path: PathBuf| Some(Origin::Folder(path)).filter(|o| !o.tasks().is_empty());
        let Some(named) = named else {
            return Ok(holding_suite("cases".into()).unwrap_or(Origin::BuiltIn));
        };
        holding_suite(named.into()).or_else(|| holding_suite(named.join("cases"))).ok_or_else(
            || {
                bad_input!(
                    "{}: there is no <task>/{SETTINGS_FILE} in it; name the folder that holds the \
                 tasks' folders, or make one with `c4grade init DIR`",
                    named.display()
                )
            },
        )
    }

    pub fn folder(&self) -> Option<&Path> {
        match self {
            Origin::BuiltIn => None,
            Origin::Folder(folder) => Some(folder),
        }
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
    pub fn assignments(&self) -> Vec<Assignment> {
        let of_task = |task: String| {
            let settings = self.settings(&task).ok().and_then(|text| toml::from_str(&text).ok());
            let Settings { submission, .. } = settings.unwrap_or_default();
            Assignment { task, file: submission.file }
        };
        self.tasks().into_iter().map(of_task).collect()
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

    pub fn settings(&self, task: &str) -> Result<String> {
        if self.folder().is_some() {
            return toml_file::read::<Settings>(&self.task_folder(task).join(SETTINGS_FILE));
        }
        let file = BUILT_IN.get_file(Path::new(task).join(SETTINGS_FILE));
        let text = file.and_then(|file| file.contents_utf8()).unwrap_or_default();
        // The model solutions stay in the repository, so that students can be given the executable.
        let unnamed = |line: &str| {
            if line.starts_with("model =") {
                "# model = \"model.c\"\n".into()
            } else {
                line.to_owned()
            }
        };
        Ok(text.split_inclusive('\n').map(unnamed).collect())
    }

    /// Each file under `public` and `hidden`, by its path from the task's folder, in order.
    pub fn case_files(&self, task: &str) -> Result<Vec<(String, Vec<u8>)>> {
        let mut found = Vec::new();
        for part in ["public", "hidden"] {
            let (root, folder) = (self.task_folder(task), self.task_folder(task).join(part));
            if self.folder().is_none() {
                let entries =
                    BUILT_IN.get_dir(format!("{task}/{part}")).map_or(&[][..], Dir::entries);
                let files = entries.iter().filter_map(DirEntry::as_dir).flat_map(Dir::files);
                let name =
                    |path: &Path| path.strip_prefix(task).unwrap_or(path).display().to_string();
                found.extend(files.map(|file| (name(file.path()), file.contents().to_vec())));
            } else if folder.exists() {
                let walk = WalkDir::new(folder).follow_links(true).into_iter();
                for entry in
                    walk.filter_entry(|e| !files::is_clutter(&e.file_name().to_string_lossy()))
                {
                    let entry = entry.map_err(|error| bad_input!("{error}; mend or remove it"))?;
                    if entry.file_type().is_file() {
                        let name = entry.path().strip_prefix(&root)?.to_string_lossy().into_owned();
                        found.push((name, files::read(entry.path())?));
                    }
                }
            }
        }
        found.sort();
        Ok(found)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Origin::BuiltIn => write!(f, "the built-in suite"),
            Origin::Folder(folder) => write!(f, "the suite in {}", folder.display()),
        }
    }
}
