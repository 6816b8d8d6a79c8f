//! A C file among the cases. Each test in it is a case, which passes only by returning.

mod asserts;
mod gaps;

pub use gaps::Gaps;

use super::task::InvalidInput;
use super::{Files, Input, Stated, Test, Way};
use crate::c::{NamedBytes, syntax};
use crate::util::{hash, pattern, text};
use asserts::Change;
use regex_lite::Regex;
use serde::{Serialize, Serializer};
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, LazyLock};
use tree_sitter::Node;

/// As `runner.c` has it.
pub const RESULT_FILE: &str = "c4grade-result";
/// What it holds after a failure that Unity has told of on stdout.
pub const UNITY_FAILED: &str = "unity";
const TESTS_UNIT: &str = "c4grade-tests.c";
const RUNNER_UNIT: &str = "c4grade-runner.c";
const STAND_INS_UNIT: &str = "c4grade-missing.c";

#[derive(Debug)]
pub struct TestFile {
    /// Without its folder.
    pub name: String,
    pub text: String,
    functions: Vec<Function>,
    changes: Vec<Change>,
    digest: blake3::Hash,
}

#[derive(Debug)]
struct Function {
    name: String,
    span: Range<usize>,
    body: Range<usize>,
    lines: RangeInclusive<usize>,
    is_test: bool,
    gives_status: bool,
}

impl TestFile {
    pub fn parse(name: &str, text: String) -> Result<Arc<TestFile>, InvalidInput> {
        static LISTED: LazyLock<Regex> = pattern!(r"(?m)^\s*RUN_TEST\s*\(\s*(\w+)");
        let fault = |cause: &str| InvalidInput { line: 1, cause: cause.into() };
        let tree = syntax::parse(&text).ok_or_else(|| fault("it is too long to read; split it"))?;
        let listed = Vec::from_iter(LISTED.captures_iter(&text).map(|found| found[1].to_owned()));
        let (mut functions, mut changes) = (Vec::new(), Vec::new());
        syntax::walk(&tree, |node| {
            functions.extend(Function::new(node, &text, &listed));
            changes.extend(asserts::changes(node, &text, name));
            let condition =
                node.child_by_field_name("condition").filter(|_| node.kind() == "preproc_if");
            condition.is_none_or(|condition| syntax::text(condition, &text) != "0")
        });
        if !functions.iter().any(|function| function.is_test) {
            let main = functions.iter_mut().find(|function| function.name == "main");
            let main = main.ok_or_else(|| {
                fault("it has no `void test_name(void)` and no `main`; add one, or list the file under `provided`")
            })?;
            main.is_test = true;
            // Under another name it would not do so by itself.
            let end = main.body.end - 1;
            changes.extend(main.gives_status.then(|| (end..end, "return 0;".into())));
        }
        changes.sort_by_key(|(span, _)| (span.start, span.end));
        let digest = hash::digest(&(name, &text));
        Ok(Arc::new(TestFile { name: name.into(), text, functions, changes, digest }))
    }

    /// Each with the name of its function, which is empty for `main`.
    pub fn tests(self: &Arc<Self>, given: &Files) -> Vec<(&str, Test)> {
        let tests = self.functions.iter().enumerate().filter(|(_, function)| function.is_test);
        let each = tests.map(|(number, function)| {
            let (stdin, way) = (format!("{number}\n").into(), Way::UnitTest(self.clone()));
            let stated = Stated {
                stdout: Some(Vec::new()),
                takes_any_stdout: true,
                files: [(RESULT_FILE.into(), Some(self.word_for_pass().into()))].into(),
                ..Stated::default()
            };
            let name = if function.name == "main" { "" } else { &function.name };
            (name, Test::new(Input { args: Vec::new(), stdin, files: given.clone(), way }, stated))
        });
        each.collect()
    }

    /// The source of the test that this stdin names.
    pub fn code_of(&self, stdin: &[u8]) -> &str {
        let number = String::from_utf8_lossy(stdin).trim().parse().unwrap_or(usize::MAX);
        self.functions.get(number).map_or("", |function| &self.text[function.span.clone()])
    }

    /// Which program a job is for.
    pub fn program_name(&self) -> String {
        format!("tests-{}", &self.digest.to_hex()[..12])
    }

    /// A program cannot know that of a hidden file, and so cannot just write it.
    pub fn word_for_pass(&self) -> String {
        blake3::hash(self.digest.as_bytes()).to_hex()[..32].into()
    }

    /// Where the function that has this line starts.
    fn function_at(&self, line: usize) -> Option<usize> {
        let found = self.functions.iter().find(|function| function.lines.contains(&line));
        found.map(|function| function.span.start)
    }

    /// The units to link a program with.
    pub fn units(&self, gaps: &Gaps) -> Vec<NamedBytes> {
        let mut changes = self.changes.clone();
        for function in &self.functions {
            let Some(words) = gaps.unbuilt.get(&function.span.start) else { continue };
            let breaks = "\n".repeat(self.text[function.body.clone()].matches('\n').count());
            changes.retain(|(span, _)| !function.body.contains(&span.start));
            changes.push((
                function.body.clone(),
                format!("{{ c4grade_forget(); c4grade_stop({});{breaks} }}", c_string(words)),
            ));
        }
        changes.sort_by_key(|(span, _)| (span.start, span.end));
        let mut text = format!(
            "{}{}#line 1 {}\n",
            include_str!("head.h"),
            gaps.renamings(),
            c_string(&self.name)
        );
        let mut done = 0;
        for (span, new) in changes {
            text += self.text.get(done..span.start).unwrap_or_default();
            text += &new;
            done = done.max(span.end);
        }
        text += &self.text[done..];
        text += &self.dispatcher();
        let mut units = vec![
            (TESTS_UNIT.into(), text.into()),
            (RUNNER_UNIT.into(), include_bytes!("runner.c").into()),
        ];
        units.extend(gaps.stand_ins().map(|text| (STAND_INS_UNIT.into(), text.into())));
        units
    }

    fn dispatcher(&self) -> String {
        let mut text = format!(
            "\n#line 1 \"{TESTS_UNIT}\"\n#ifdef UNITY_FRAMEWORK_H\n\
             #define C4GRADE_RUN(test) UnityBegin(\"\"); UnityDefaultTestRun(test, #test, 0); \
             if (Unity.TestFailures || Unity.TestIgnores) return \"{UNITY_FAILED}\"\n\
             #else\n#define C4GRADE_RUN(test) test()\n#endif\n\
             const char *c4grade_run_test(int c4grade_number) {{\n\
             static char *c4grade_arguments[] = {{\"tests\", 0}};\nswitch (c4grade_number) {{\n"
        );
        for (number, function) in self.functions.iter().enumerate().filter(|(_, own)| own.is_test) {
            let call = "((int (*)(int, char **))main)(1, c4grade_arguments)";
            let run = match function.name.as_str() {
                "main" if function.gives_status => {
                    format!("if ({call}) return \"The test's `main` does not return 0.\"")
                }
                "main" => call.into(),
                name => format!("C4GRADE_RUN({name})"),
            };
            text += &format!("case {number}: {run}; return \"{}\";\n", self.word_for_pass());
        }
        text + "}\nreturn \"\";\n}\n"
    }
}

impl Function {
    /// `listed` has the names that Unity is told to run.
    fn new(node: Node, source: &str, listed: &[String]) -> Option<Function> {
        let body =
            node.child_by_field_name("body").filter(|_| node.kind() == "function_definition")?;
        let name = syntax::text(syntax::declared_name(node)?, source);
        let gives = syntax::text(node.child_by_field_name("type")?, source);
        let parameters = node.child_by_field_name("declarator")?.child_by_field_name("parameters");
        let takes_nothing = parameters.is_some_and(|list| {
            matches!(syntax::text(list, source).trim_matches(['(', ')']).trim(), "" | "void")
        });
        let is_named_so = name.starts_with("test_") || listed.iter().any(|own| own == name);
        Some(Function {
            name: name.into(),
            span: node.byte_range(),
            body: body.byte_range(),
            lines: body.start_position().row + 1..=body.end_position().row + 1,
            is_test: is_named_so && gives == "void" && takes_nothing,
            gives_status: gives == "int",
        })
    }
}

/// A literal of C that holds this text.
fn c_string(words: &str) -> String {
    format!(
        "\"{}\"",
        text::one_line(words).replace('\\', "\\\\").replace('"', "\\\"").replace("??", "?\\?")
    )
}

/// A file is known by its hash, since each of its tests holds it.
impl PartialEq for TestFile {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for TestFile {}

impl Ord for TestFile {
    fn cmp(&self, other: &Self) -> Ordering {
        self.digest.as_bytes().cmp(other.digest.as_bytes())
    }
}

impl PartialOrd for TestFile {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for TestFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl Serialize for TestFile {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bytes(self.digest.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<String> {
        let file = TestFile::parse("t.c", text.into()).unwrap();
        file.tests(&Files::new()).into_iter().map(|(name, _)| name.into()).collect()
    }

    #[test]
    fn a_test_is_a_function_that_is_named_or_listed_as_one_and_takes_nothing() {
        let text = "static void\ntest_a(void) {}\nvoid test_b() {}\nvoid test_helper(int n) {}\nint test_c(void) {}\n\
                    #if 0\nvoid test_off(void) {}\n#endif\nvoid other(void) {}\nint main() {\n RUN_TEST(other);\n}";
        assert_eq!(names(text), ["test_a", "test_b", "other"]);
        assert_eq!(names("int main(void) { }"), [""]);
        assert!(TestFile::parse("t.c", "int helper(void) { }".into()).is_err());
    }
}
