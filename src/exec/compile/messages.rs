//! The compiler's text, as separate diagnostics, so that errors can be put first and advice can
//! rest on what the compiler said and not on the lines that it quoted.

use crate::util::{pattern, text};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;

const SHOWN_BYTES: usize = 6000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum DiagnosticKind {
    /// It names a line of a source.
    SourceError,
    /// From the linker, the assembler or the driver.
    OtherError,
    Warning,
}

/// One error or warning.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diagnostic {
    pub kind: DiagnosticKind,
    /// The line that states it.
    pub headline: String,
    /// That, with the lines that lead up to it, its quotations and its notes.
    text: String,
}

/// What a diagnostic says of a line of source.
pub struct LineMessage<'a> {
    pub file: &'a str,
    pub line: usize,
    pub message: &'a str,
}

/// The line that a diagnostic quotes, on each side of its caret.
pub struct Quotation {
    pub before: String,
    pub after: String,
}

impl Diagnostic {
    /// `None` if it names no line.
    pub fn statement(&self) -> Option<LineMessage<'_>> {
        let message = &self.headline[IN_SOURCE.find(&self.headline)?.end()..];
        let mut fields = self.headline.split(':');
        Some(LineMessage { file: fields.next()?, line: fields.next()?.parse().ok()?, message })
    }

    /// Its own, and those of its notes, such as where a macro was used.
    pub fn files(&self) -> Vec<String> {
        static PLACE: LazyLock<Regex> =
            pattern!(r"(?m)^([^\s:]+):\d+:\d+: (?:error|note: in expansion)");
        PLACE.captures_iter(&self.text).map(|place| place[1].into()).collect()
    }

    /// The lines of this file that it, or a macro that it is in, is on.
    pub fn lines_in(&self, file: &str) -> Vec<usize> {
        let places =
            self.text.lines().filter_map(|line| line.strip_prefix(file)?.strip_prefix(':'));
        let own =
            places.filter(|rest| rest.contains("error: ") || rest.contains("note: in expansion"));
        own.filter_map(|rest| rest.split(':').next()?.parse().ok()).collect()
    }

    /// What the linker finds twice, or not at all.
    pub fn linked_name(&self) -> Option<&str> {
        static NAME: LazyLock<Regex> = pattern!(
            r"(?:undefined reference to|multiple definition of) [`'](\w+)'|symbol: (\w+)$"
        );
        let found = NAME.captures(&self.headline)?;
        Some(found.get(1).or(found.get(2))?.as_str())
    }

    pub fn is_defined_twice(&self) -> bool {
        self.headline.contains("multiple definition") || self.headline.contains("duplicate symbol")
    }

    /// Without the linker's offsets.
    pub fn in_one_line(&self) -> String {
        static OFFSET: LazyLock<Regex> = pattern!(r"^(\S*ld\S*: )?([^ :]*):.*?\(\.[^)]*\):");
        text::one_line(&*OFFSET.replace(&self.headline, "$2:"))
    }

    pub fn quotation(&self) -> Option<Quotation> {
        static MARGIN: LazyLock<Regex> = pattern!(r"^ *\d* \| ");
        let mut lines = self.text.lines().skip_while(|line| *line != self.headline).skip(1);
        let quoted = lines.next()?;
        let carets = lines.next()?;
        let margin = MARGIN.find(carets).map_or(0, |margin| margin.end());
        let column = carets[margin..].find('^')?;
        let code = quoted.get(margin..)?.chars();
        Some(Quotation {
            before: code.clone().take(column).collect(),
            after: code.skip(column).collect(),
        })
    }
}

/// All that one run of the compiler said, errors first.
pub struct Messages(Vec<Diagnostic>);

impl Messages {
    pub fn parse(stderr: &[u8]) -> Messages {
        let stderr = String::from_utf8_lossy(stderr);
        let lines: Vec<&str> = stderr.lines().collect();
        let mut diagnostics: Vec<Diagnostic> = Vec::new();
        let mut lead = String::new();
        for (index, line) in lines.iter().enumerate() {
            let is_quoted = is_quotation(line, lines.get(index + 1).unwrap_or(&""));
            let line = if is_quoted { (*line).into() } else { without_temporary_names(line) };
            let shown = format!("{}\n", text::shortened(&line, 400));
            if !is_quoted && let Some(kind) = kind(&line) {
                let text = std::mem::take(&mut lead) + &shown;
                diagnostics.push(Diagnostic { kind, headline: line, text });
            } else if let Some(last) = diagnostics.last_mut()
                && lead.is_empty()
                && (is_quoted || !is_lead(&line))
            {
                last.text.push_str(&shown);
            } else {
                lead.push_str(&shown);
            }
        }
        if !lead.is_empty() {
            let headline = lead.lines().next().unwrap_or_default().to_owned();
            diagnostics.push(Diagnostic { kind: DiagnosticKind::Warning, headline, text: lead });
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.kind);
        Messages(diagnostics)
    }

    /// The errors, in the compiler's order.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter().filter(|diagnostic| diagnostic.kind != DiagnosticKind::Warning)
    }

    /// Whether anything but a source's own error has one of these phrases.
    pub fn tools_mention(&self, phrases: &[&str]) -> bool {
        let mut from_tools = self.0.iter().filter(|d| !IN_SOURCE.is_match(&d.headline));
        from_tools.any(|d| phrases.iter().any(|phrase| d.text.contains(phrase)))
    }

    /// The start of the text, safe to show.
    pub fn shown(&self) -> String {
        let all: String = self.0.iter().map(|diagnostic| diagnostic.text.as_str()).collect();
        text::excerpt(all, SHOWN_BYTES)
    }
}

static IN_SOURCE: LazyLock<Regex> = pattern!(r"^[^:]+:\d+(?::\d+)?: (fatal error|error|warning): ");

fn kind(line: &str) -> Option<DiagnosticKind> {
    static NOTE: LazyLock<Regex> = pattern!(r"^[^:]+(:\d+)*: note: ");
    static WARNING: LazyLock<Regex> = pattern!(r"(?i)^[^'`]*: warning: ");
    static ERROR: LazyLock<Regex> = pattern!(concat!(
        r"(?i)^[^'`]*(\berror: |undefined reference|undefined symbol|multiple definition",
        r"|duplicate symbol|relocation truncated|cannot find|out of memory|memory exhausted)",
    ));
    if let Some(found) = IN_SOURCE.captures(line) {
        return Some(if &found[1] == "warning" {
            DiagnosticKind::Warning
        } else {
            DiagnosticKind::SourceError
        });
    }
    if NOTE.is_match(line) {
        return None;
    }
    if WARNING.is_match(line) {
        return Some(DiagnosticKind::Warning);
    }
    ERROR.is_match(line).then_some(DiagnosticKind::OtherError)
}

/// gcc and newer clang put a margin before a line of source; older clang only a caret under it.
fn is_quotation(line: &str, next: &str) -> bool {
    let is_caret = next.contains('^') && next.chars().all(|c| matches!(c, ' ' | '\t' | '~' | '^'));
    line.starts_with([' ', '\t']) || is_caret
}

/// Such as "connect.c: In function 'main':", which belongs to what follows.
fn is_lead(line: &str) -> bool {
    line.ends_with(':') || line.starts_with("In file included from")
}

/// The linker names the compiler's temporary file, which differs from run to run.
fn without_temporary_names(line: &str) -> String {
    static NAME: LazyLock<Regex> = pattern!(r"(\./)?(cc\w{6}|\w+-[0-9a-f]{6})\.[os]\b");
    NAME.replace_all(line, "program.o").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_comes_first_with_its_context_and_notes() {
        let warning = "a.c: In function 'f':\na.c:1:2: warning: unused 'error'\n    1 | error: x\n";
        let error = "a.c: In function 'g':\na.c:7:3: error: 'n' undeclared\na.c:7:3: note: once\n";
        let messages = Messages::parse(format!("{}{error}", warning.repeat(300)).as_bytes());
        assert!(messages.shown().starts_with(&format!("{error}{warning}")));
        assert_eq!(
            messages.errors().next().unwrap().in_one_line(),
            "a.c:7:3: error: 'n' undeclared"
        );
    }

    #[test]
    fn a_line_that_old_clang_quotes_is_no_diagnostic() {
        let stderr = b"a.c:1:1: warning: unused label\nerror: return 1;\n^~~~~~\n";
        assert_eq!(Messages::parse(stderr).errors().count(), 0);
    }

    #[test]
    fn the_linkers_error_loses_its_offset() {
        let stderr = b"/usr/bin/ld: ./ccAb12Cd.o: in function `main':\n\
            a.c:(.text+0x5): undefined reference to `f'\ncollect2: error: ld returned 1 exit status";
        let messages = Messages::parse(stderr);
        assert_eq!(
            messages.errors().next().unwrap().in_one_line(),
            "a.c: undefined reference to `f'"
        );
        assert!(messages.shown().starts_with("/usr/bin/ld: program.o: in function"));
    }
}
