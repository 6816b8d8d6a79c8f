//! One unit as the preprocessor left it, and where each of its lines came from.

use crate::c::{Sources, tokens};
use crate::util::pattern;
use regex_lite::Regex;
use std::sync::LazyLock;

/// A line of one of the program's files.
#[derive(Clone)]
pub struct SourceLine {
    pub file: String,
    pub line: usize,
    pub is_own: bool,
}

/// The preprocessor's output for one unit.
pub struct Expanded {
    /// Without its line markers. A string in it may be in any encoding.
    pub text: Vec<u8>,
    /// The same, byte for byte, but in ASCII, and blank where the parser need not look.
    pub view: String,
    /// `None` for a line of the system's.
    pub lines: Vec<Option<SourceLine>>,
}

impl Expanded {
    /// Follows the markers `# 12 "list.h" 1`, where 1 enters a file and 2 goes back. The name
    /// counts only on entering, since `#line` can give any.
    pub fn new(sources: &Sources, output: &[u8]) -> Expanded {
        static MARKER: LazyLock<Regex> = pattern!(r#"^# (\d+) "((?:[^"\\]|\\.)*)"(?: (\d))?"#);
        let mut text = Vec::new();
        let mut view = Vec::new();
        let mut lines = Vec::new();
        let mut open_files: Vec<Option<String>> = Vec::new();
        let mut line = 1;
        for bytes in output.split(|&byte| byte == b'\n') {
            if bytes.starts_with(b"# ")
                && let Some(marker) = MARKER.captures(&String::from_utf8_lossy(bytes))
            {
                line = marker[1].parse().unwrap_or(1);
                match marker.get(3).map(|flag| flag.as_str()) {
                    Some("2") => open_files.truncate(open_files.len().saturating_sub(1)),
                    Some("1") => open_files.push(program_path(&marker[2])),
                    _ if open_files.is_empty() => open_files.push(program_path(&marker[2])),
                    _ => {}
                }
                continue;
            }
            let file = open_files.last().cloned().flatten().filter(|_| !bytes.starts_with(b"#"));
            text.extend(bytes.iter().chain(b"\n"));
            match file {
                Some(_) => view.extend(bytes.iter().map(|&b| if b.is_ascii() { b } else { b'_' })),
                None => view.resize(view.len() + bytes.len(), b' '),
            }
            view.push(b'\n');
            lines.push(file.map(|file| SourceLine {
                is_own: !sources.is_provided(&file),
                file,
                line,
            }));
            line = line.saturating_add(1);
        }
        blank_arguments_with_types(&mut view);
        disguise_later_keywords(&mut view);
        Expanded { text, view: String::from_utf8_lossy(&view).into(), lines }
    }

    /// Puts `int` before each function that has no type, such as `main() {`, as the grammar needs.
    pub fn add_missing_types(&mut self) {
        let mut starts = Vec::new();
        let mut depth = 0;
        let mut is_first = true;
        let tokens = tokens::split(&self.view);
        for (token, next) in tokens.iter().zip(tokens.iter().skip(1)) {
            let is_called =
                next.text == "(" && !self.view[next.end()..].trim_start().starts_with('*');
            if depth == 0
                && is_first
                && token.is_name()
                && !token.text.starts_with('_')
                && is_called
            {
                starts.push(token.start);
            }
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            is_first = matches!(token.text, ";" | "}") || is_first && token.text == "static";
        }
        for start in starts.into_iter().rev() {
            self.view.insert_str(start, "int ");
            self.text.splice(start..start, *b"int ");
        }
    }
}

/// The path of the program's file that a marker names, or `None` for the system's.
fn program_path(marked: &str) -> Option<String> {
    if marked.starts_with(['/', '<']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in marked.split('/') {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().saturating_sub(1)),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The grammar reserves these words, which before C23 a program may use as its own names.
fn disguise_later_keywords(view: &mut [u8]) {
    let reserved: [&[u8]; 5] = [b"true", b"false", b"TRUE", b"FALSE", b"bool"];
    for word in view.split_mut(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_') {
        if reserved.contains(&&*word) {
            word[1] = b'_';
        }
    }
}

/// The grammar takes no type as an argument, as `va_arg` and `offsetof` have.
fn blank_arguments_with_types(view: &mut [u8]) {
    static CALL: LazyLock<Regex> = pattern!(concat!(
        r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#,
        r"|\b(__builtin_(?:va_arg|offsetof|types_compatible_p)|_Static_assert)\s*\(",
    ));
    let mut starts = Vec::new();
    let mut offset = 0;
    for line in String::from_utf8_lossy(view).split_inclusive('\n') {
        if line.contains("__builtin_") || line.contains("_Static_assert") {
            let calls = CALL.captures_iter(line).filter(|found| found.get(1).is_some());
            starts.extend(calls.filter_map(|found| Some(offset + found.get(0)?.end())));
        }
        offset += line.len();
    }
    for start in starts {
        // One that was inside another has gone with it.
        let mut depth = i32::from(view[start - 1] == b'(');
        for byte in &mut view[start..] {
            depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
            if depth <= 0 {
                break;
            }
            if *byte != b'\n' {
                *byte = b' ';
            }
        }
    }
}
