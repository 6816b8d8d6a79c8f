//! What a key in the marking page waits for: its change is posted, and the page is fetched again.

use crate::timing::{medians, seconds};
use crate::workbench::Workbench;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::Instant;

const RUBRIC: &str =
    "\n[[rubric]]\nname = \"Style\"\nmarks = 5\nitems = [{ name = \"Names\", marks = -1 }]\n";
const KEYS: usize = 41;

pub fn measure(size: usize) {
    let bench = Workbench::new();
    seconds(&mut bench.c4grade("init", ".".as_ref()));
    bench.write(
        "cases/replay/task.toml",
        &(include_str!("../../cases/replay/task.toml").to_owned() + RUBRIC),
    );
    seconds(&mut bench.grade_quickly(&crate::classes::all_ending(&bench, size).path));
    let mut server = bench
        .command(env!("CARGO_BIN_EXE_c4grade"))
        .arg("mark")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut said = BufReader::new(server.stdout.take().unwrap()).lines();
    let address = said.next().unwrap().unwrap().replace("http://", "");
    let (host, home) = address.split_at(address.find('/').unwrap());
    let request = |start: &str, body: &str| {
        let mut stream = TcpStream::connect(host).unwrap();
        let head =
            format!("Host: {host}\r\nOrigin: http://{host}\r\nContent-Length: {}", body.len());
        stream
            .write_all(
                format!("{start} HTTP/1.1\r\nConnection: close\r\n{head}\r\n\r\n{body}").as_bytes(),
            )
            .unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert!(reply.starts_with("HTTP/1.1 200"), "{reply}");
        reply
    };
    let page = request(&format!("GET {home}"), "");
    let [own, files] = ["data-address=\"", "data-files=\""].map(|name| {
        page.split(name).nth(1).unwrap().split('"').next().unwrap().replace("&#38;", "&")
    });
    let change = format!(r#"{{"kind": "toggle", "item": "Style/Names", "files": "{files}"}}"#);
    let [taken] = medians(KEYS, || {
        let start = Instant::now();
        request(&format!("POST {}", own.replacen('/', "/change", 1)), &change);
        request(&format!("GET {own}"), "");
        [start.elapsed().as_secs_f64()]
    });
    server.kill().and_then(|()| server.wait()).unwrap();
    println!("a key in the marking page, with {size} students: {:.0} ms", taken * 1e3);
}
