//! A temporary folder, and the commands that are measured in it.

use c4grade_reference::replay;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Workbench(tempfile::TempDir);

impl Workbench {
    pub fn new() -> Workbench {
        Workbench(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }

    /// The `replay` suite, as the baseline wants it.
    pub fn write_answers(&self) {
        let files = walkdir::WalkDir::new(format!("{PROJECT}/cases/replay")).min_depth(3);
        for (number, file) in files.into_iter().flatten().enumerate() {
            let input = fs::read_to_string(file.path()).unwrap();
            let outputs =
                replay::Game::replay(&replay::parse(&input).unwrap()).outputs(&[replay::DRAW]);
            self.write(&format!("flat/{number}.txt"), &input);
            self.write(&format!("flat/{number}.ans"), &outputs[0]);
        }
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdout(Stdio::null());
        command
    }

    pub fn c4grade(&self, action: &str, path: &Path) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_c4grade"));
        command.arg(action).arg(path);
        command
    }

    pub fn grade_afresh(&self, class: &Path) -> Command {
        if self.path("reports").exists() {
            fs::remove_dir_all(self.path("reports")).unwrap();
        }
        self.c4grade("grade", class)
    }

    pub fn grade_quickly(&self, class: &Path) -> Command {
        let mut command = self.grade_afresh(class);
        command.arg("--quick");
        command
    }

    pub fn baseline(&self, class: &Path) -> Command {
        let cores = std::thread::available_parallelism().unwrap();
        let script = format!(
            "ls -d \"$0\"/* | xargs -P {cores} -n 1 sh \"$1/benches/baseline.sh\" \"$PWD/flat\""
        );
        let mut command = self.command("sh");
        command.args(["-c", &script]).arg(class).arg(PROJECT).stderr(Stdio::null());
        command
    }

    /// No speed may cost a right program a mark.
    pub fn assert_full_marks(&self, programs: usize) {
        let grades = fs::read_to_string(self.path("reports/grades.csv")).unwrap();
        assert_eq!(grades.matches(",graded,100,").count(), programs);
    }
}
