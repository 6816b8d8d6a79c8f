use super::*;

fn instrumented(source: &str) -> Result<Instrumented> {
    let output =
        format!("# 1 \"a.c\"\n# 1 \"/usr/include/stdio.h\" 1\nnot C {{\n# 1 \"a.c\" 2\n{source}");
    instrument(&Sources::of_text("a.c", source), &[output], &BTreeSet::new())
}

/// The expressions whose values are checked.
fn uses(body: &str) -> Vec<String> {
    static USE: LazyLock<Regex> = pattern!(r"C4G_(?:USE|CHECK|CHANGE)\((\d+)");
    let program = instrumented(&format!("void g(int n) {{}} void f(void) {{ {body} }}")).unwrap();
    let text = program.sources.text();
    let numbers = USE.captures_iter(&text).map(|found| found[1].parse().unwrap());
    numbers.map(|number| program.sites.get(number).unwrap().name.clone()).collect()
}

#[test]
fn a_value_is_checked_where_it_is_used_and_not_where_it_is_copied() {
    assert_eq!(
        uses("int a, b, v[2]; b = a; g(a); v[0] = a; (void)a; a &= 1; b = sizeof a;"),
        [""; 0]
    );
    assert_eq!(uses("int a, b, v[2]; if (a) b++; putchar(v[b]);"), ["a", "b", "v[b]", "b"]);
    assert_eq!(uses("int set = 0; set++; if (set) g(set + 1);"), [""; 0]);
    assert_eq!(uses("int true, bool; if (true) bool++;"), ["true", "bool"]);
}

#[test]
fn what_cannot_be_followed_is_refused() {
    assert!(instrumented("int f(void) { return 1 +; }").is_err());
    let deep = format!("int f(int n) {{ return {}n{}; }}", "(".repeat(5000), ")".repeat(5000));
    assert!(instrumented(&deep).is_err());
}
