//! An empty folder to work in, and short ways to fill it and to run c4grade there.

use serde_json::Value;
use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const EXECUTABLE: &str = env!("CARGO_BIN_EXE_c4grade");
pub const REPLAY: &str = include_str!("../../reference/c/replay/connect.c");
pub const SCORE: &str = include_str!("../../reference/c/score/connect.c");
/// Right on draws and on lines in a row or a column.
pub const NO_DIAGONALS: &str =
    include_str!("../../examples/class/s07-no-diagonals/replay/connect.c");

/// A path in the repository.
pub fn project(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// The model solution for `replay`, called as `solve()` from a `main` with this body.
pub fn around_solution(body: &str) -> String {
    let headers = ["stdio", "stdlib", "string", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    format!(
        "{headers}{}\nint main(void) {{ {body}; return 0; }}\n",
        REPLAY.replace("int main(", "int solve(")
    )
}

pub fn program(functions: &str, main: &str) -> String {
    let headers = ["stdio", "stdlib", "string", "time", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"));
    format!("{}{functions}\nint main(void) {{\n{main}\nreturn 0;\n}}\n", headers.concat())
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// The long limit only ends a test that has already failed.
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn assert_has(text: &str, wanted: &[&str]) {
    for words in wanted {
        assert!(text.contains(words), "`{words}` is not in:\n{text}");
    }
}

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn from_command(command: &mut Command) -> Ran {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ran { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    /// Asserts the exit status, and words on either stream.
    #[track_caller]
    pub fn gives(self, status: i32, words: &[&str]) -> Ran {
        let both = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{both}");
        assert_has(&both, words);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}

pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Desk {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755)).unwrap();
        Desk(folder)
    }

    /// With a `replay` suite of four cases, whose settings end in these.
    pub fn with_small_suite(settings: &str) -> Desk {
        let desk = Desk::new();
        let groups = "[[group]]\nname = \"wins\"\nmarks = 6\nhint = \"Try a diagonal.\"\n[[group]]\nname = \"draws\"\nmarks = 4\n";
        desk.write(
            "cases/replay/task.toml",
            format!("format = 1\nrules = \"replay\"\n{groups}{settings}\n"),
        );
        desk.write("cases/replay/public/wins/row.txt", "0\n0\n1\n1\n2\n2\n3\n");
        desk.write(
            "cases/replay/hidden/wins/secret-diagonal.txt",
            "5\n3\n2\n4\n5\n5\n3\n4\n4\n7\n5\n0\n",
        );
        desk.write("cases/replay/public/draws/short.txt", "3\n4\n");
        desk.write("cases/replay/hidden/draws/secret-draw.txt", "7\n7\n6\n");
        desk
    }

    /// The task `t`, worth 10, with these inputs and answers as its public cases.
    pub fn with_task(settings: &str, cases: &[(&str, &str)]) -> Desk {
        let desk = Desk::new();
        let group = "[[group]]\nname = \"all\"\nmarks = 10";
        desk.write(
            "cases/t/task.toml",
            format!("format = 1\nrules = \"custom\"\n{settings}\n{group}"),
        );
        for (number, (input, answer)) in cases.iter().enumerate() {
            desk.write(format!("cases/t/public/all/{number}.in"), input);
            if !answer.is_empty() {
                desk.write(format!("cases/t/public/all/{number}.out"), answer);
            }
        }
        desk
    }

    /// A copy of a folder of the project.
    pub fn copy_of(folder: &str) -> Desk {
        let desk = Desk::new();
        desk.shell(&format!("cp -R {}/. .", project(folder))).gives(0, &[]);
        desk
    }

    pub fn report(&self, student: &str) -> String {
        self.read(&format!("reports/students/{student}/report.txt"))
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn absolute(&self, name: &str) -> String {
        self.path(name).to_str().unwrap().into()
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert_has(&self.read(name), &[from]);
        self.write(name, self.read(name).replacen(from, to, 1));
    }

    /// Every file under a folder, by its path from there.
    pub fn files(&self, folder: &str) -> Vec<(String, Vec<u8>)> {
        let root = self.path(folder);
        let files = walkdir::WalkDir::new(&root)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .filter(|e| e.file_type().is_file());
        files
            .map(|e| {
                (
                    e.path().strip_prefix(&root).unwrap().display().to_string(),
                    fs::read(e.path()).unwrap(),
                )
            })
            .collect()
    }

    pub fn hand_in(&self, student: &str, source: impl AsRef<[u8]>) {
        self.write(format!("class/{student}/connect.c"), source);
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        let folder = Path::new(EXECUTABLE).parent().unwrap().display();
        command.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
        command.current_dir(self.path("")).stdin(Stdio::null()).env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs c4grade with arguments that spaces separate.
    pub fn run(&self, arguments: &str) -> Ran {
        Ran::from_command(self.command(EXECUTABLE).args(arguments.split_whitespace()))
    }

    pub fn shell(&self, script: &str) -> Ran {
        Ran::from_command(self.command("sh").args(["-ec", script]))
    }

    pub fn compile(&self, source: &str, executable: &str) {
        Ran::from_command(self.command("cc").args(["-w", "-pthread", "-o", executable, source]))
            .gives(0, &[]);
    }

    /// Runs `grade`, which must succeed.
    #[track_caller]
    pub fn grade(&self, arguments: &str) -> Graded {
        self.run(&format!("grade {arguments}")).gives(0, &[]);
        self.results()
    }

    /// The same with no search for causes, for a test that is not about feedback.
    #[track_caller]
    pub fn grade_quickly(&self, arguments: &str) -> Graded {
        self.grade(&format!("{arguments} --quick"))
    }

    pub fn results(&self) -> Graded {
        Graded(serde_json::from_str(&self.read("reports/results.json")).unwrap())
    }
}

/// `results.json`.
pub struct Graded(pub Value);

impl Graded {
    pub fn ids(&self) -> Vec<&str> {
        strings(&self.0["students"], "id")
    }

    #[track_caller]
    pub fn student(&self, id: &str) -> &Value {
        let students = self.0["students"].as_array().unwrap();
        students
            .iter()
            .find(|student| student["id"] == id)
            .unwrap_or_else(|| panic!("no {id} in {:?}", self.ids()))
    }

    /// The student's first task.
    #[track_caller]
    pub fn task_of(&self, id: &str) -> &Value {
        &self.student(id)["tasks"][0]
    }

    /// "graded 10", or "ambiguous null".
    #[track_caller]
    pub fn outcome(&self, id: &str) -> String {
        let task = self.task_of(id);
        format!(
            "{} {}",
            task["status"].as_str().unwrap(),
            task["score"].to_string().trim_end_matches(".0")
        )
    }
}

/// One field of each item in a list.
pub fn strings<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}

/// The different verdicts in a task's result, in alphabetical order.
pub fn verdicts(task: &Value) -> Vec<&str> {
    strings(&task["cases"], "verdict")
        .into_iter()
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}
