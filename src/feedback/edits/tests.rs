use super::switchboard::Switchboard;
use super::*;

/// What a function with this body becomes, by each edit of this kind, with plain spacing.
fn bodies(kind: EditKind, body: &str) -> Vec<String> {
    let start = "typedef struct node { struct node *next; } Node; int h(int);
        void f(int n, int m, double x, char *s, Node *p) { ";
    let sources = Sources::of_text("a.c", &format!("{start}{body} }}"));
    let program = ParsedProgram::new(&sources);
    let mut styles = NumberStyles::default();
    styles.learn(b"07 1.50");
    let mut vocabulary = Vocabulary::default();
    vocabulary.learn(b"quit", b"Found");
    let edits = program.edits(&styles, &vocabulary).into_iter().filter(|edit| edit.kind == kind);
    let texts = edits.map(|edit| program.edited(&[edit]).text());
    let bodies = texts.map(|text| {
        text[start.len()..text.len() - 1].split_whitespace().collect::<Vec<_>>().join(" ")
    });
    bodies.collect()
}

#[test]
fn each_usual_mistake_has_its_edit() {
    for (kind, wrong, right) in [
        (EditKind::Comparison, "while (n < m) n++;", "while (n <= m) n++;"),
        (EditKind::OffByOne, "s[n] = 0;", "s[n - 1] = 0;"),
        (EditKind::Operator, "n =+ m;", "n += m;"),
        (EditKind::Operator, "if (n && m) g();", "if (n || m) g();"),
        (EditKind::Constant, "n = m / 360 + m % 360;", "n = m / 3600 + m % 3600;"),
        (EditKind::Link, "while (p->next) g();", "while (p) g();"),
        (EditKind::Guard, "if (n % 5 == 0) g();", "if (n % 5 == 0 && n != 0) g();"),
        (EditKind::Guard, r#"printf("%d", n - m);"#, r#"printf("%d", n - m > 0 ? n - m : 0);"#),
        (EditKind::MissingStatement, "int k; g(s[n], k);", "int k; k = s[n]; g(s[n], k);"),
        (EditKind::MissingStatement, "g(s[n]);", "s[n] = m; g(s[n]);"),
        (EditKind::Spelling, r#"puts("f0und");"#, r#"puts("Found");"#),
        (EditKind::Constant, "x = 3.14;", "x = 3.141592653589793;"),
        (EditKind::Link, "g(p);", "g(p->next);"),
        (EditKind::Result, "h(n);", "n = h(n);"),
        (EditKind::MissingTerm, r#"printf("%f", x);"#, r#"printf("%f", x / n);"#),
        (EditKind::Spelling, r#"s = "found\n";"#, r#"s = "Found\n";"#),
        (EditKind::Spelling, r#"g(s, "qiut");"#, r#"g(s, "quit");"#),
        (EditKind::Variable, "g(n);", "g(m);"),
        (EditKind::Address, r#"scanf("%d", n);"#, r#"scanf("%d", &n);"#),
        (EditKind::InitialValue, "int product;", "int product = 1;"),
        (EditKind::Division, "x = n / m;", "x = (double) n / m;"),
        (EditKind::Brackets, "x = n + m / 2;", "x = (n + m) / 2;"),
        (EditKind::Brackets, "if (0 < n < 9) g();", "if (0 < n && n < 9) g();"),
        (EditKind::Semicolon, "if (n); g();", "if (n) g();"),
        (EditKind::Equals, "if (n = 1) g();", "if (n == 1) g();"),
        (EditKind::Else, "if (n) g(); if (m) h();", "if (n) g(); else if (m) h();"),
        (
            EditKind::Break,
            "switch (n) { case 1: g(); case 2: ; }",
            "switch (n) { case 1: g(); break; case 2: ; }",
        ),
        (EditKind::Braces, "while (n) g(); n--;", "while (n) { g(); n--; }"),
        (EditKind::Placement, "while (n) { n--; g(); }", "while (n) { n--; } g();"),
        (EditKind::Order, "g(n, m);", "g(m, n);"),
        (EditKind::Conversion, r#"printf("%d:%d", n, m);"#, r#"printf("%02d:%02d", n, m);"#),
        (EditKind::Conversion, r#"printf("%f", x);"#, r#"printf("%.2f", x);"#),
        (EditKind::Conversion, r#"scanf("%f", &x);"#, r#"scanf("%lf", &x);"#),
        (EditKind::Type, r#"int k; scanf("%d", &k);"#, r#"float k; scanf("%f", &k);"#),
        (EditKind::Condition, r"while (n != '\n') g();", r"while (n != '\n' && n != EOF) g();"),
        (
            EditKind::Separator,
            r#"for (; n < m; n++) printf("%d,\t", n);"#,
            r#"for (; n < m; n++) { printf("%d,", n); if (n < m - 1) printf("\t"); }"#,
        ),
    ] {
        let bodies = bodies(kind, wrong);
        assert!(bodies.iter().any(|body| body == right), "{kind:?} of `{wrong}` gives {bodies:#?}");
    }
}

#[test]
fn what_would_not_compile_is_not_offered() {
    assert!(!bodies(EditKind::Operator, "x = x / n;").iter().any(|body| body.contains('%')));
    assert_eq!(bodies(EditKind::Variable, "s[n] = 0;"), ["s[m] = 0;"]);
    assert_eq!(bodies(EditKind::Placement, "while (n) { int k; g(k); }"), [""; 0]);
}

#[test]
fn staffs_files_are_not_edited() {
    let staff = [("driver.c".to_owned(), b"int main(void) { return f() < 1; }".to_vec())];
    let sources = Sources::of_text("a.c", "int f(void) { return 1; }").with_provided(&staff);
    let program = ParsedProgram::new(&sources);
    assert_eq!(Vec::from_iter(program.files.iter().map(|file| &file.name)), ["a.c"]);
}

proptest::proptest! {
    #![proptest_config(crate::util::seeded())]

    #[test]
    fn any_text_can_be_edited_and_given_switches(
        body in r#"(n|1|'|"|é|;|;|\(|\)|\{|\}| = |<|/|if \(n\) |else |while \(n<2\) |printf\("é %d ", n\);|int k;|\n){0,20}"#
    ) {
        let sources = Sources::of_text("a.c", &format!("void f(int n) {{ n++; {body} }}"));
        let program = ParsedProgram::new(&sources);
        let mut board = Switchboard::new(&program);
        for edit in program.edits(&NumberStyles::default(), &Vocabulary::default()) {
            board.add(&edit);
            assert!(program.edited(&[edit]).text().starts_with("void f("));
        }
        assert!(board.sources().text().len() >= sources.text().len());
    }
}
