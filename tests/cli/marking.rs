//! `c4grade mark`, by the requests that its page makes.

use crate::support::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

const SETTINGS: &str = "format = 1\nrules = \"custom\"\n[custom]\n[submission]\nfile = \"hi.c\"\n\
    [[group]]\nname = \"all\"\nmarks = 10\n\
    [[rubric]]\nname = \"Style\"\nmarks = 5\n\
    items = [{ name = \"Names\", marks = -1 }, { name = \"Staff's secret\", marks = -2 }]\n";
const SOURCE: &str = "/* s01-first </pre><script>alert(1)</script> */\nint puts(const char *);\nint main(void) { puts(\"hi\"); }\n";

/// With two students who have one program, and one whose file has the wrong name.
pub fn graded(flags: &str) -> Desk {
    let desk = Desk::new();
    desk.write("cases/hi/task.toml", SETTINGS);
    for case in ["public/all/open", "hidden/all/secret"] {
        desk.write(format!("cases/hi/{case}.in"), case);
        desk.write(format!("cases/hi/{case}.out"), "hi\n");
    }
    for path in ["s01-first/hi.c", "s02-second/hi.c", "s03-misnamed/<b>.c"] {
        desk.write(format!("class/{path}"), SOURCE);
    }
    desk.run(&format!("grade class --quick {flags}")).gives(0, &["2 still to mark by hand"]);
    desk
}

pub struct Served {
    process: Child,
    /// With the port.
    host: String,
    /// The printed address, from its first slash.
    home: String,
}

impl Served {
    pub fn start(desk: &Desk, flags: &str) -> Served {
        let mut command = desk.command(EXECUTABLE);
        command.arg("mark").args(flags.split_whitespace()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let line =
            BufReader::new(process.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let address = line.strip_prefix("http://").unwrap();
        let (host, home) = address.split_at(address.find('/').unwrap());
        Served { host: host.into(), home: home.into(), process }
    }

    pub fn address(&self) -> String {
        format!("http://{}{}", self.host, self.home)
    }

    /// The whole reply.
    fn send(&self, start: &str, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(stream, "{start} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n\r\n{body}").unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        reply
    }

    fn get(&self, path: &str) -> String {
        self.send(&format!("GET {path}"), &format!("Host: {}", self.host), "")
    }

    fn page(&self, student: &str) -> String {
        let home = self.get(&self.home);
        let row = home.split("<a href=\"").find(|row| row.contains(&format!("who\">{student}<")));
        self.get(&unescaped(row.unwrap().split('"').next().unwrap()))
    }

    fn post_with(&self, origin: &str, student: &str, mut change: Value) -> String {
        let page = self.page(student);
        if change.get("files").is_none() {
            change["files"] = attribute(&page, "data-files").into();
        }
        let path = attribute(&page, "data-address").replacen('/', "/change", 1);
        let body = change.to_string();
        let headers = format!("Host: {}{origin}\r\nContent-Length: {}", self.host, body.len());
        self.send(&format!("POST {path}"), &headers, &body)
    }

    #[track_caller]
    pub fn post(&self, student: &str, change: Value, status: u16) -> String {
        let reply = self.post_with(&format!("\r\nOrigin: http://{}", self.host), student, change);
        assert_status(&reply, status);
        reply
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

fn unescaped(address: &str) -> String {
    address.replace("&#38;", "&").replace("&amp;", "&")
}

fn attribute(page: &str, name: &str) -> String {
    unescaped(page.split(&format!("{name}=\"")).nth(1).unwrap().split('"').next().unwrap())
}

#[track_caller]
fn assert_status(reply: &str, status: u16) {
    assert!(reply.starts_with(&format!("HTTP/1.1 {status} ")), "{reply}");
}

#[test]
fn only_its_own_page_gets_in_and_students_text_stays_text() {
    let desk = graded("");
    for name in ["../up", "a/b", ".hidden"] {
        desk.run(&format!("mark --results none --marker {name}")).gives(2, &["marker's name"]);
    }
    let served = Served::start(&desk, "--marker one");
    let Served { host, home, .. } = &served;
    assert!(host.starts_with("127.0.0.1:"));
    let port: u16 = host.rsplit(':').next().unwrap().parse().unwrap();
    let sockets = desk.read(&format!("/proc/{}/net/tcp", served.process.id()));
    assert_has(&sockets, &[&format!("0100007F:{port:04X} 00000000:0000 0A")]);

    let another_start = Served::start(&desk, "--marker two").home.clone();
    for path in ["/", "/?token=", "/status", "/mark.js", &another_start] {
        assert_status(&served.get(path), 403);
    }
    for headers in [
        "Host: elsewhere.invalid".into(),
        format!("Host: elsewhere.invalid:{port}"),
        "Accept: */*".into(),
    ] {
        assert_status(&served.send(&format!("GET {home}"), &headers, ""), 403);
    }
    for origin in ["", "\r\nOrigin: null", "\r\nOrigin: http://elsewhere.invalid"] {
        assert_status(&served.post_with(origin, "s01-first", json!({"kind": "finish"})), 403);
    }
    for path in ["/results.json", "/../cases/hi/task.toml", "/reports/index.html"] {
        assert_status(&served.get(&home.replacen('/', path, 1)), 404);
    }
    served.post("s01-first", json!({"kind": "finish", "padding": "x".repeat(70_000)}), 413);
    served.post("s01-first", json!({"kind": "finish", "files": "other"}), 400);
    served.post("s01-first", json!({"kind": "toggle", "item": "none"}), 400);
    let mut stream = TcpStream::connect(host).unwrap();
    write!(stream, "POST / HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}\r\n\r\n", 1u64 << 60)
        .unwrap();
    assert_status(&BufReader::new(stream).lines().next().unwrap().unwrap(), 413);
    let padding = format!("Host: {host}\r\nCookie: {}", "x".repeat(66_000));
    let mut stream = TcpStream::connect(host).unwrap();
    write!(stream, "GET {home} HTTP/1.1\r\n{padding}\r\n\r\n").unwrap();
    assert_status(&BufReader::new(stream).lines().next().unwrap().unwrap(), 431);
    assert!(!desk.path("marks").exists());

    for student in ["s01-first", "s03-misnamed"] {
        let page = served.page(student);
        assert_has(
            &page,
            &["alert(1)", "Content-Security-Policy: default-src 'none'; script-src 'self'"],
        );
        assert!(!page.contains("<script>") && !page.contains("<b>.c"), "{page}");
    }
    let address = attribute(&served.page("s01-first"), "data-address");
    let nameless = served.get(&format!("{address}&names=hidden"));
    assert_has(&nameless, &["alert(1)"]);
    assert!(!nameless.contains("s01-") && !nameless.contains("s02-"), "{nameless}");
}

#[test]
fn what_is_done_in_the_page_reaches_the_reports_and_the_exports() {
    let desk = graded("--reveal");
    desk.write(
        "sheet.csv",
        "Student,ID,Section,Lab (1)\nPoints Possible,,,30\nA,s01-first,,\nB,s02-second,,\n",
    );
    let mut served = Served::start(&desk, "--marker one");
    served.post("s01-first", json!({"kind": "toggle", "item": "Style/Names"}), 200);
    let comment = json!({"kind": "comment", "file": 0, "line": 3, "text": "<i>Return", "audience": "same-program"});
    served.post("s01-first", comment, 200);
    served.post("s01-first", json!({"kind": "finish"}), 200);
    wait_until("the reports", || {
        desk.read("reports/grades.csv").contains("s01-first,hi,graded,14,15")
    });
    desk.run("export canvas sheet.csv")
        .gives(0, &["A,s01-first,,28\nFilled in 1", "Held (unmarked)"]);
    let report = desk.read("reports/students/s01-first/report.html");
    assert_has(&report, &["14 of 15", "-1 Names", "Return"]);
    assert!(!report.contains("<i>Return") && !report.contains("s secret"), "{report}");
    assert_has(
        &desk.read("reports/students/s02-second/report.txt"),
        &["hi.c:3", "Marker: <i>Return"],
    );

    // A run in another terminal is not locked out, and is noticed.
    desk.write("class/s04-later/hi.c", SOURCE);
    desk.grade("class --quick --reveal");
    served.post("s04-later", json!({"kind": "finish"}), 200);
    desk.shell(&format!("kill -INT {}", served.process.id())).gives(0, &[]);
    assert_eq!(served.process.wait().unwrap().code(), Some(130));
    assert_eq!(desk.results().outcome("s04-later"), "graded 15");

    desk.write("marks/two.toml", desk.read("marks/one.toml").replace("s01-first", "s02-second"));
    desk.run("export canvas sheet.csv").gives(0, &["B,s02-second,,28\n"]);
    assert_has(
        &desk.read("reports/students/s02-second/report.json"),
        &["hidden/all/secret", "14.0"],
    );
    desk.edit("marks/two.toml", "[[marking]]\nstudent = \"s02", "[[marking]]\nstudent = \"S02");
    desk.run("grade class --quick").gives(0, &["count for nobody: S02-second"]);
    desk.write("marks/two.toml", "format = 2\n");
    desk.run("export canvas sheet.csv").gives(2, &["two.toml:1", "upgrade"]);
}

#[test]
fn a_flag_is_settled_in_a_course_that_has_moved() {
    let first = graded("--reveal");
    let desk = Desk::new();
    desk.shell(&format!("mkdir course; mv {}/* course", first.absolute(""))).gives(0, &[]);
    let written = "# By mail\nformat = 1\n";
    desk.write("course/adjustments.toml", written);
    let served = Served::start(&desk, "--results course/reports");
    let too_much = json!({"kind": "settle", "adjustment": {"score": 16, "reason": "Kind"}});
    assert_has(&served.post("s03-misnamed", too_much, 400), &["write 0 to 15"]);
    assert_eq!(desk.read("course/adjustments.toml"), written);

    let waiver = json!({"kind": "settle", "chosen_file": 0, "adjustment": {"reason": "Waived"}});
    let case = "course/cases/hi/public/all/open.out";
    desk.write(case, "hello\n");
    assert_has(&served.post("s03-misnamed", waiver.clone(), 400), &["has changed since"]);
    assert_eq!(desk.read("course/adjustments.toml"), written);
    desk.write(case, "hi\n");
    served.post("s03-misnamed", waiver, 200);
    assert_has(&desk.read("course/adjustments.toml"), &[written, "file = \"<b>.c\""]);
    let report = desk.read("course/reports/students/s03-misnamed/report.json");
    assert_has(&report, &["\"unmarked\"", "Waived", "hidden/all/secret"]);
    served.post("s03-misnamed", json!({"kind": "finish"}), 200);
    assert!(desk.path("course/marks").is_dir());
}

#[test]
fn students_and_gradescope_get_the_tests_alone() {
    let desk = graded("");
    desk.run("export student-kit").gives(0, &[]);
    assert!(!desk.read("student-kit/cases/hi/task.toml").contains("Style"));
    desk.run("check class/s01-first/hi.c --quick").gives(0, &[]);
    desk.shell("rm -r class/s02* class/s03*").gives(0, &[]);
    desk.grade("class --quick");
    assert_eq!(desk.run("export gradescope-results").json()["score"], 10.0);
}

#[test]
fn nothing_that_is_saved_is_lost_with_two_servers_under_one_name() {
    let desk = graded("");
    let servers = [Served::start(&desk, "--marker one"), Served::start(&desk, "--marker one")];
    std::thread::scope(|scope| {
        for (number, served) in servers.iter().cycle().take(4).enumerate() {
            scope.spawn(move || {
                for words in (0..10).map(|turn| format!("words-{number}-{turn}.")) {
                    served.post(
                        "s01-first",
                        json!({"kind": "comment", "file": 0, "text": words}),
                        200,
                    );
                    let adjustment = json!({"add": -0.1, "reason": words});
                    served.post(
                        "s02-second",
                        json!({"kind": "settle", "adjustment": adjustment}),
                        200,
                    );
                }
            });
        }
    });
    for file in ["marks/one.toml", "adjustments.toml"] {
        assert_eq!(desk.read(file).matches("words-").count(), 40, "{file}");
    }
}

#[test]
fn connections_that_are_opened_together_are_all_answered() {
    let desk = graded("");
    let served = Served::start(&desk, "--marker one");
    let mut streams = Vec::from_iter((0..24).map(|_| TcpStream::connect(&served.host).unwrap()));
    for stream in streams.iter_mut().rev() {
        write!(stream, "GET {} HTTP/1.1\r\nHost: {}\r\n\r\n", served.home, served.host).unwrap();
        assert_status(&BufReader::new(stream).lines().next().unwrap().unwrap(), 200);
    }
}

#[test]
fn an_extension_on_an_exercises_tab_is_the_labs_and_marks_stay_the_exercises() {
    let desk = Desk::new();
    desk.shell(&format!("cp -R {}/. .; rm -r class/s0[23]*", project("examples/lab")))
        .gives(0, &[]);
    let deadline = "[deadline]\ndue = \"2027-03-01 23:59\"\ntime_zone = \"UTC\"\n[compile]";
    desk.edit("cases/lab.toml", "[compile]", deadline);
    desk.write("roster.csv", "id,submitted\ns01-all-three,2027-03-02 12:00\n");
    desk.grade_quickly("class --roster roster.csv");
    let mut served = Served::start(&desk, "");
    served.home += "&task=2";
    let adjustment = json!({"extension": "2027-03-03 12:00", "add": -1, "reason": "Ill"});
    served.post("s01-all-three", json!({"kind": "settle", "adjustment": adjustment}), 200);
    assert_has(
        &desk.read("reports/grades.csv"),
        &["first,graded,10,", "mean,graded,9,", ",29,30,"],
    );
}
