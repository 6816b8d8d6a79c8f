//! The marking page's script, by real keys in a browser.

use crate::browser::Browser;
use crate::marking::{Served, graded};
use crate::support::*;

fn shows(selector: &str, words: &str) -> String {
    format!("document.querySelector('{selector}')?.textContent.includes('{words}')")
}

#[test]
#[ignore = "needs Chromium, so .ci/run runs it"]
fn enter_finishes_the_next_student_and_one_key_settles_each_hold() {
    let desk = graded("");
    desk.write("class/s04-twice/a/hi.c", "oops");
    desk.write("class/s04-twice/b/hi.c", desk.read("class/s01-first/hi.c"));
    desk.grade_quickly("class");
    let served = Served::start(&desk, "--marker one");
    let mut page = Browser::open(&desk, &format!("{}&order=class", served.address()));
    wait_until("an item has the focus", || {
        page.press("Tab");
        page.evaluate("document.activeElement.id") == "item-1-1"
    });
    page.press(" ");
    page.wait_for("document.querySelector('#item-1-1[aria-pressed=true]')");
    page.press("ArrowRight");
    page.wait_for(&shows("h1", "s02-second"));
    page.press("Enter");
    wait_until("the reports", || desk.results().outcome("s02-second") == "graded 15");

    page.press("f");
    page.wait_for(&shows("#side", "Held (wrong-name)"));
    page.press("a");
    page.wait_for(&format!("!{}", shows("#side", "Held")));
    ["f", "j", "j", "a"].iter().for_each(|key| page.press(key));
    wait_until("the choice", || desk.results().outcome("s04-twice") == "graded null");
    assert_eq!(desk.results().task_of("s03-misnamed")["held"].to_string(), "[]");
}

#[test]
#[ignore = "needs Chromium, so .ci/run runs it"]
fn items_are_repeated_only_on_the_tab_that_they_were_given_on() {
    let desk = graded("");
    desk.write("cases/lab.toml", "format = 1\n[[rubric]]\nname = \"Report\"\nmarks = 2\n");
    desk.grade_quickly("class --replace");
    let served = Served::start(&desk, "--marker one");
    let mut page = Browser::open(&desk, &format!("{}&order=class", served.address()));
    page.press("Enter");
    page.wait_for(&shows("h1", "s02-second"));
    page.evaluate("document.querySelectorAll('#top nav a')[1].click()");
    page.press("1");
    page.press("r");
    page.wait_for(&shows("#message", "Nobody has been done on this tab"));
    assert_has(&desk.read("marks/one.toml"), &["Style/Names"]);
}

#[test]
#[ignore = "needs Chromium, so .ci/run runs it"]
fn every_decision_is_seen_and_undone_in_the_page() {
    let desk = graded("");
    let renamed = desk.read("class/s01-first/hi.c").replace("\nint main", "\n\n\nint main");
    desk.write("class/s02-second/hi.c", renamed);
    desk.write("adjustments.toml", "format = 1\n# Kept\n[[adjustment]]\nstudent = \"s01-first\"\nscore = 3\nreason = \"Appeal\"\n");
    desk.grade_quickly("class");
    let served = Served::start(&desk, "--marker one");
    let mut page = Browser::open(&desk, &format!("{}&order=class", served.address()));
    let click = |page: &mut Browser, selector: &str| {
        page.wait_for(&format!("document.querySelector('{selector}')"));
        page.evaluate(&format!("document.querySelector('{selector}').click()"));
    };
    page.press("ArrowLeft");
    page.wait_for(&shows(".decision", "Score set to 3"));
    click(&mut page, "#undo-0");
    page.wait_for("!document.querySelector('.decision')");
    assert!(
        !desk.read("adjustments.toml").contains("Appeal")
            && desk.read("adjustments.toml").contains("# Kept")
    );

    click(&mut page, ".criterion h2 button");
    page.wait_for("document.querySelector('#item[open]')");
    page.evaluate("const { name, marks } = document.querySelector('#item form').elements; name.value = 'Slip'; marks.value = -4");
    click(&mut page, "#item .main");
    page.wait_for(&shows("#side", "Slip"));
    page.press("3");
    page.wait_for(&shows("#draft", "once you press"));
    page.press("Enter");
    page.wait_for(&shows("h1", "s02-second"));
    page.evaluate("history.back()");
    page.wait_for(&shows(".total", "11 of 15"));
    click(&mut page, "[data-added] .quiet");
    page.wait_for("document.querySelector('#item[open]')");
    click(&mut page, "#remove-item");
    page.wait_for(&shows(".total", "15 of 15"));

    page.press("/");
    "mark".chars().for_each(|key| page.press(&key.to_string()));
    page.wait_for("!document.querySelector('#list a:not([hidden])')");
}

#[test]
fn a_shared_comment_keeps_its_line_in_a_twin_and_changes_for_all_who_have_it() {
    let desk = graded("");
    let source = program(
        "int twice(int n) { return n + n + n - n + 0 * n; }",
        "\nint count = twice(2);\nputs(\"hi\");",
    );
    desk.write("class/s01-first/hi.c", &source);
    desk.write("class/s02-second/hi.c", format!("// mine\n{}", source.replace("count", "tally")));
    desk.grade_quickly("class");
    let served = Served::start(&desk, "--marker one");
    let line = source.lines().position(|own| own.contains("count")).unwrap() + 1;
    let comment = |more: serde_json::Value| {
        let mut change = serde_json::json!({"kind": "comment", "file": 0, "line": line});
        change.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        served.post("s01-first", change, 200);
        desk.read("marks/one.toml")
    };
    let marks = comment(serde_json::json!({"text": "Unused", "audience": "same-program"}));
    assert_has(&marks, &[&format!("line = {line}\n"), &format!("line = {}\n", line + 1)]);
    assert_eq!(
        comment(serde_json::json!({"old_text": "Unused", "text": "Idle"})).matches("Idle").count(),
        2
    );
    assert!(!comment(serde_json::json!({"old_text": "Idle"})).contains("[[comment]]"));
}
