//! The marking page's script, by real keys in a browser.

use crate::browser::Browser;
use crate::marking::{Served, graded};
use crate::support::*;

fn shows(selector: &str, words: &str) -> String {
    format!("document.querySelector('{selector}')?.textContent.includes('{words}')")
}

#[test]
fn enter_finishes_the_next_student_and_one_key_settles_each_hold() {
    let desk = graded("");
    desk.write("class/s04-twice/a/hi.c", "oops");
    desk.write("class/s04-twice/b/hi.c", desk.read("class/s01-first/hi.c"));
    desk.grade_quickly("class");
    let served = Served::start(&desk, "--marker one");
    let Some(mut page) = Browser::open(&desk, &format!("{}&order=class", served.address())) else {
        return;
    };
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
fn items_are_repeated_only_on_the_tab_that_they_were_given_on() {
    let desk = graded("");
    desk.write("cases/lab.toml", "format = 1\n[[rubric]]\nname = \"Report\"\nmarks = 2\n");
    desk.grade_quickly("class --replace");
    let served = Served::start(&desk, "--marker one");
    let Some(mut page) = Browser::open(&desk, &format!("{}&order=class", served.address())) else {
        return;
    };
    page.press("Enter");
    page.wait_for(&shows("h1", "s02-second"));
    page.evaluate("document.querySelectorAll('#top nav a')[1].click()");
    page.press("1");
    page.press("r");
    page.wait_for(&shows("#message", "Nobody has been done on this tab"));
    assert_has(&desk.read("marks/one.toml"), &["Style/Names"]);
}
