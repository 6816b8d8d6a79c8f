//! The pages: their content, and their behaviour in headless Chromium.

use crate::browser;
use crate::support::*;

const HOSTILE: &str = "<img src=x onerror=document.title='ran'>";

fn graded_class() -> Desk {
    let desk = Desk::with_small_suite("");
    desk.hand_in("right", REPLAY);
    desk.hand_in("weak", NO_DIAGONALS);
    desk.hand_in("weak-copy", format!("// mine\n{}", NO_DIAGONALS.replace("main(", "main (")));
    desk.hand_in("broken", "oops");
    desk.hand_in(
        HOSTILE,
        around_solution(&format!("/* </pre>{HOSTILE} */ puts(\"</pre>{HOSTILE}\")")),
    );
    desk.hand_in("silent", "int main(void) { return 0; }");
    desk.grade("class");
    desk
}

/// Asserts what an expression comes to in the page.
#[track_caller]
pub fn assert_in_browser(desk: &Desk, page: &str, expression: &str, expected: &str) {
    // Without its own ban on scripts, so that only the escaping stands between text and code.
    let probe = format!(
        "<script>onload = () => document.body.textContent = 'RESULT ' + ({expression}) + ' END'</script>"
    );
    desk.write(
        "probe.html",
        desk.read(page).replace("script-src 'none'", "script-src 'unsafe-inline'") + &probe,
    );
    let dom = Ran::from_command(
        desk.command(browser::chromium())
            .env("HOME", desk.path(""))
            .args(browser::FLAGS.split(' '))
            .arg("--dump-dom")
            .arg(desk.path("probe.html")),
    )
    .gives(0, &["RESULT "])
    .stdout;
    assert_has(&dom, &[&format!("RESULT {expected} END")]);
}

#[test]
fn the_class_page_leads_with_who_needs_a_look_and_needs_no_other_file() {
    let desk = graded_class();
    let page = desk.read("reports/index.html");
    let order = [
        "Need a human look (1)",
        "broken",
        "histogram\"",
        "Students by mistake",
        "no-diagonals",
        "nearly everyone fails",
        "hidden/wins/secret-diagonal",
        "Students by group",
    ];
    order.iter().fold(&page[..], |rest, words| {
        rest.split_once(words).unwrap_or_else(|| panic!("no `{words}` in its place")).1
    });
    assert!(
        !page.contains("http:")
            && !page.contains("https:")
            && !page.contains("<link")
            && !page.contains("<img")
    );
    assert_has(&desk.read("reports/staff/weak-copy.html"), &["// mine", "secret-diagonal"]);
}

#[test]
#[ignore = "needs Chromium, so .ci/run runs it"]
fn a_students_page_draws_both_boards_and_keeps_text_as_text() {
    let desk = graded_class();
    let facts = "(() => { const all = s => [...document.querySelectorAll(s)];
        getSelection().selectAllChildren(all('.listing pre').pop());
        return [['.board', '.board i', '.line', '.diff'].map(s => all(s).length), document.title,
            getComputedStyle(all('.diff')[0]).whiteSpace,
            getSelection().toString().trimEnd().split('\\n').length].join('|'); })()";
    let lines = NO_DIAGONALS.lines().count();
    let expected = format!("2,96,4,1|Feedback on replay for weak|pre|{lines}");
    assert_in_browser(&desk, "reports/students/weak/report.html", facts, &expected);
    let harm = "[document.images.length, document.title === 'ran']";
    assert_in_browser(&desk, &format!("reports/staff/{HOSTILE}.html"), harm, "0,false");
    assert!(!desk.read(&format!("reports/staff/{HOSTILE}.html")).contains("<img"));
}
