//! The class page, and the pages on cases and pairs that it leads to.

use crate::pages::assert_in_browser;
use crate::support::*;

const SILENT: &str = "int main(void) { return 0; }";

/// The address in the first link that holds these words, without any `../` or fragment.
fn link(page: &str, words: &str) -> String {
    let mut links = page.split("href=\"").skip(1).filter_map(|rest| rest.split_once("</a>"));
    let (found, _) = links.find(|(link, _)| link.contains(words)).expect(words);
    let address = found.split(['"', '#']).next().unwrap();
    format!("reports/{}", address.trim_start_matches("../"))
}

fn students_files(desk: &Desk) -> String {
    let files = desk.files("reports/students");
    files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect()
}

#[test]
fn every_failed_case_has_its_own_input_and_outputs_until_it_is_passed() {
    let desk = Desk::new();
    let settings = "format = 1\nrules = \"custom\"\n[custom]\n[submission]\nfile = \"connect.c\"\n\
                    [[group]]\nname = \"all\"\nmarks = 10\n";
    desk.write("cases/echo/task.toml", settings);
    for (side, number) in [("public", 100), ("hidden", 201), ("hidden", 202), ("hidden", 203)] {
        desk.write(format!("cases/echo/{side}/all/{number}.in"), format!("{number} <in>\n"));
        desk.write(format!("cases/echo/{side}/all/{number}.out"), format!("is {number}\n"));
    }
    let program = |statements: &str| {
        format!("#include <stdio.h>\nint main() {{ int n; scanf(\"%d\", &n); {statements} }}")
    };
    let wrong = program(r#"printf("no\n<got> %d\n", n * 7);"#);
    desk.hand_in("one", &wrong);
    desk.hand_in("two", &wrong);
    let graded = desk.grade("class");
    let inputs = strings(&graded.0["tasks"][0]["failed_cases"], "input");
    assert_eq!(inputs, [100, 201, 202, 203].map(|number| format!("{number} <in>\n")));
    for number in [201, 202, 203] {
        let address = link(&desk.read("reports/staff/two.html"), &format!("hidden/all/{number}"));
        let page = desk.read(&address);
        assert_has(
            &page,
            &[&format!("{number} &#60;in"), &format!("is {number}"), "id=\"of-two\""],
        );
        assert_eq!(page.matches(&format!("&#60;got&#62; {}", number * 7)).count(), 1, "{page}");
    }
    assert!(!students_files(&desk).contains("> 1414") && !students_files(&desk).contains("cases/"));

    for student in ["one", "two"] {
        desk.hand_in(student, program(r#"printf("is %d\n", n);"#));
    }
    desk.grade("class");
    assert!(!desk.path("reports/staff/cases").exists());
}

#[test]
#[ignore = "needs Chromium, so .ci/run runs it"]
fn a_copy_that_does_not_compile_is_shown_beside_its_original_to_staff_alone() {
    let desk = Desk::with_small_suite("");
    desk.hand_in("author", NO_DIAGONALS);
    desk.hand_in("copier", format!("int spare(void) {{ return lost; }}\n/* <b> */{NO_DIAGONALS}"));
    desk.hand_in("other", SILENT);
    let graded = desk.grade("class");
    assert_eq!(graded.outcome("copier"), "compile-error 0");
    let pairs = graded.0["similar"].as_array().unwrap();
    assert_eq!(pairs.len(), 1);
    assert_eq!(pairs[0]["students"], serde_json::json!(["author", "copier"]));
    assert_eq!(pairs[0]["task"], "replay");
    assert_eq!(pairs[0]["similarity"], 1.0);
    let address = link(&desk.read("reports/index.html"), "author and copier");
    assert!(!desk.read(&address).contains("/* <b>"));
    let script = "(() => { const marked = words => [...document.querySelectorAll('.match')].filter(row => row.textContent.includes(words)).length;
        document.querySelector('.jump').click();
        return [marked('fopen'), marked('spare'), document.activeElement.id]; })()";
    assert_in_browser(&desk, &address, script, "2,0,match-1-1");
    for (name, bytes) in desk.files("reports/students/author") {
        assert!(!String::from_utf8_lossy(&bytes).contains("copier"), "{name}");
    }
}

#[test]
fn work_that_is_not_graded_can_be_read_with_its_headers() {
    let desk =
        Desk::with_small_suite("[deadline]\ndue = \"2026-03-01 23:59\"\ntime_zone = \"UTC\"");
    desk.write("class/misnamed/main.c", "// misnamed source\n");
    desk.write("class/misnamed/board.h", "// misnamed header\n");
    desk.write("class/two/v1/connect.c", "// first version\n");
    desk.write("class/two/v2/connect.c", "// second version\n");
    desk.hand_in("tardy", "// tardy source\n");
    desk.write("roster.csv", "id,submitted\nmisnamed,\ntwo,\ntardy,2026-04-01 10:00\n");
    let graded = desk.grade("class --roster roster.csv");
    assert_eq!(graded.outcome("tardy"), "late 0");
    assert_has(&desk.read("reports/staff/misnamed.html"), &["misnamed source", "misnamed header"]);
    assert_has(&desk.read("reports/staff/two.html"), &["first version", "second version"]);
    assert_has(&desk.read("reports/staff/tardy.html"), &["tardy source"]);
}

#[test]
#[ignore = "needs Chromium, so .ci/run runs it"]
fn the_class_page_says_each_reason_once_and_finds_students_as_people_type_them() {
    let desk = Desk::with_small_suite("");
    desk.write("class/a_LATE_11_901_connect.c", NO_DIAGONALS);
    desk.write("class/b_LATE_12_902_connect.c", NO_DIAGONALS);
    let fails_one_hidden_case = r#"char moves[9] = ""; fread(moves, 1, 8, fopen("connect1.txt", "r"));
        if (strcmp(moves, "7\n7\n6\n")) solve()"#;
    desk.write("class/c_13_903_connect.c", around_solution(fails_one_hidden_case));
    desk.write("class/d_14_904_main.c", SILENT);
    desk.write(
        "roster.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section\nOne,11,5107,u1,A\nTwo,12,5002,u2,A\n\
         José Slater,13,5003,js77,A\nSøren,14,0429,u4,A\n",
    );
    desk.write(
        "adjustments.toml",
        "format = 1\n[[adjustment]]\nstudent = \"13\"\nscore = 9\nreason = \"Appeal\"",
    );
    desk.grade("class --roster roster.csv");
    let page = desk.read("reports/index.html");
    assert_eq!(page.matches("marks this LATE").count(), 1);
    assert!(page.find("wrong-name</span>").unwrap() < page.find("marks this LATE").unwrap());
    assert_has(
        &page,
        &["never notices four discs", "no cause was found", "by hand", "13.html#task-1"],
    );

    let script = "(() => { const input = document.querySelector('a, input, button'), table = document.querySelector('.students');
        const shown = () => [...table.tBodies[0].rows].filter(row => row.offsetHeight).map(row => row.dataset.knownAs.slice(0, 2)).join('+');
        const type = words => { input.value = words; input.dispatchEvent(new Event('input', { bubbles: true })); return shown(); };
        const found = ['jose', 'soren', 'JS77', '107', '429', 'late', '10', 'diagonals two', 'unnamed', ''].map(type);
        const score = table.querySelectorAll('button')[2]; score.click(); score.click(); type('graded');
        dispatchEvent(new Event('pagehide')); score.click(); type('jose'); dispatchEvent(new Event('pageshow'));
        return [...found, input.value, shown()]; })()";
    let expected = "13,14,13,11,14,11+12,,12,13,11+12+13+14,graded,13+11+12";
    assert_in_browser(&desk, "reports/index.html", script, expected);
}
