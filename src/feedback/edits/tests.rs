use super::switchboard::Switchboard;
use super::*;

/// What a function with this body becomes, by each edit of this kind, with plain spacing.
fn bodies(kind: EditKind, body: &str) -> Vec<String> {
    let start = "typedef struct node { struct node *next; } Node; typedef long Count; int h(int);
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
        (EditKind::Boundary, "while (n < m) n++;", "while (n <= m) n++;"),
        (EditKind::OffByOne, "s[n] = 0;", "s[n - 1] = 0;"),
        (EditKind::Operator, "n =+ m;", "n += m;"),
        (EditKind::Operator, "if (n && m) g();", "if (n || m) g();"),
        (EditKind::Constant, "n = m / 360 + m % 360;", "n = m / 3600 + m % 3600;"),
        (EditKind::Link, "while (p->next) g();", "while (p) g();"),
        (EditKind::Guard, "if (n % 5 == 0) g();", "if (n % 5 == 0 && n != 0) g();"),
        (EditKind::Guard, r#"printf("%d", n - m);"#, r#"printf("%d", n - m > 0 ? n - m : 0);"#),
        (EditKind::Omission, "int k; g(s[n], k);", "int k; k = s[n]; g(s[n], k);"),
        (EditKind::Omission, "g(s[n]);", "s[n] = m; g(s[n]);"),
        (EditKind::Omission, "while (p) { g(p); }", "while (p) { g(p); p = p->next; }"),
        (EditKind::Omission, "while (n > 0) { g(n, m); }", "while (n > 0) { g(n, m); n -= m; }"),
        (
            EditKind::Omission,
            "Node *q = malloc(8); g(q, p);",
            "Node *q = malloc(8); q->next = NULL; g(q, p);",
        ),
        (EditKind::NullCheck, "g(p->next);", "if (p == NULL) return; g(p->next);"),
        (EditKind::NullCheck, "while (p->next) g();", "while (p != NULL && p->next) g();"),
        (EditKind::Reset, "if (n) g();", "if (n) { g(); m = 0; }"),
        (EditKind::Conversion, r#"printf("0%d", n);"#, r#"printf("%02d", n);"#),
        (EditKind::Spelling, r#"g(n ? "FOUND" : "QUIT");"#, r#"g(n ? "Found" : "quit");"#),
        (
            EditKind::EndOfInput,
            "fgets(s, n, stdin);",
            r#"fgets(s, n, stdin); s[strcspn(s, "\n")] = '\0';"#,
        ),
        (EditKind::Order, "n = m;", "m = n;"),
        (EditKind::OffByOne, "g(n * m);", "g(n * (m + 1));"),
        (
            EditKind::Variable,
            "uint16_t a = 1; Count b = 2; g(a);",
            "uint16_t a = 1; Count b = 2; g(b);",
        ),
        (
            EditKind::Else,
            "if (n) g(); else if (m) g(); else h(1);",
            "if (n) g(); else if (m) g(); h(1);",
        ),
        (
            EditKind::EndOfInput,
            "do { n = getchar(); g(); } while (m);",
            "do { n = getchar(); if (n == EOF) break; g(); } while (m);",
        ),
        (
            EditKind::Separator,
            r#"for (; n < m; n++) printf("%d ", n); for (; m > 0; m--) printf("%d ", m);"#,
            r#"for (; n < m; n++) { printf("%d", n); if (n < m - 1) printf(" "); } for (; m > 0; m--) printf(" %d", m);"#,
        ),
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
        (EditKind::EndOfInput, r"while (n != '\n') g();", r"while (n != '\n' && n != EOF) g();"),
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
fn an_edit_that_leaves_an_operator_idle_is_not_offered() {
    assert!(!bodies(EditKind::Variable, "g(n - m);").iter().any(|body| body == "g(n - n);"));
    assert_eq!(bodies(EditKind::Constant, "g(n * 2);"), ["g(n * 3);"]);
}

#[test]
fn a_slice_follows_values_through_calls_and_branches_in_code_that_ran() {
    let text = "int twice(int n) {
        return 2 * n; }
        int main(void) {
        int a = 1;
        int other = 5;
        int b = twice(a);
        if (a > 9)
        b = 0;
        other++;
        printf(\"%d\", b); }";
    let sources = Sources::of_text("a.c", text);
    let program = ParsedProgram::new(&sources);
    let skipped = text.find("b = 0").unwrap();
    let slice = program.slice((0, 10), &|_, span| span.start != skipped);
    assert_eq!(Vec::from_iter(slice.sources.clone()), [(0, 6)]);
    let distance = |code: &str| {
        let at = text.find(code).unwrap();
        let changes = vec![Change { span: at..at + 1, text: String::new() }];
        slice.distance_of(&program, &Edit { kind: EditKind::Value, file: 0, changes })
    };
    let distances = ["printf", "twice(a)", "2 * n", "a = 1", "other++", "b = 0"].map(distance);
    assert_eq!(distances, [Some(0), Some(1), Some(2), Some(2), None, None]);
}

#[test]
fn staffs_files_are_not_edited() {
    let staff = [("driver.c".to_owned(), b"int main(void) { return f() < 1; }".to_vec())];
    let sources = Sources::of_text("a.c", "int f(void) { return 1; }").with_provided(&staff);
    let program = ParsedProgram::new(&sources);
    assert_eq!(Vec::from_iter(program.files.iter().map(|file| &file.name)), ["a.c"]);
}

proptest::proptest! {
    #![proptest_config(crate::util::seeded(2000))]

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
