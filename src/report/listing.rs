//! A student's source with its line numbers, whole or around one line, and notes on its lines.

use super::style::{BAD, FAINT, paint};
use crate::results::SourceRecord;
use crate::util::text::{LEFT_OUT, shortened};
use askama::Template;

const TAB_WIDTH: usize = 4;
const LONGEST_QUOTED_LINE: usize = 160;

/// Lines of one file. It displays as HTML, so a template takes it as `{{ listing|safe }}`.
#[derive(Template)]
#[template(path = "listing.html", config = "src/report/pages/askama.toml")]
pub struct Listing {
    pub file: String,
    pub lines: Vec<Line>,
    /// If present, each line has this id on the page, followed by `-` and its number.
    pub anchor: Option<String>,
}

pub struct Line {
    /// Counted from 1.
    pub number: usize,
    pub text: String,
    pub is_marked: bool,
    pub notes: Vec<LineNote>,
}

/// Words that stand under a line.
pub struct LineNote {
    /// Who or what speaks, such as a marker's name.
    pub label: String,
    pub text: String,
}

impl Listing {
    /// Each of the program's files, the main one first. An executable has none.
    pub fn of_each_file(source: &SourceRecord) -> Vec<Listing> {
        source.files().map(|(name, text)| Listing::whole(name, text)).collect()
    }

    pub fn whole(file: &str, text: &str) -> Listing {
        let lines = text.lines().zip(1..).map(|(text, number)| Line {
            number,
            text: text.into(),
            is_marked: false,
            notes: Vec::new(),
        });
        Listing { file: file.into(), lines: lines.collect(), anchor: None }
    }

    /// One line, marked, and this many on each side. `None` if the record does not have it.
    pub fn around(source: &SourceRecord, file: &str, line: usize, context: usize) -> Option<Self> {
        let (name, text) = source.files().find(|(name, _)| *name == file)?;
        let mut listing = Listing::whole(name, text);
        listing.lines.retain(|near| near.number.abs_diff(line) <= context && near.text != LEFT_OUT);
        listing.lines.iter_mut().find(|near| near.number == line)?.is_marked = true;
        while listing.lines.first().is_some_and(Line::is_filler) {
            listing.lines.remove(0);
        }
        while listing.lines.pop_if(|last| last.is_filler()).is_some() {}
        listing.move_left();
        Some(listing)
    }

    /// Marks the line and puts the note under it. Says whether there is such a line.
    pub fn annotate(&mut self, line: usize, note: LineNote) -> bool {
        let Some(line) = self.lines.iter_mut().find(|own| own.number == line) else { return false };
        line.is_marked = true;
        line.notes.push(note);
        true
    }

    pub fn first_marked(&self) -> Option<&Line> {
        self.lines.iter().find(|line| line.is_marked)
    }

    /// As a compiler quotes it, with each marked line underlined.
    pub fn in_text(&self) -> String {
        let width = self.lines.last().map_or(1, |line| line.number.to_string().len());
        let margin = paint(FAINT, format!("  {:width$} |", ""));
        let place = self.first_marked().map(|line| format!(":{}", line.number)).unwrap_or_default();
        let mut text = format!("  {:width$}{} {}{place}\n", "", paint(FAINT, "-->"), self.file);
        for line in &self.lines {
            let number = paint(FAINT, format!("  {:width$} |", line.number));
            text += format!("{number} {}", line.text).trim_end();
            text.push('\n');
            let code = line.text.trim();
            if line.is_marked && !code.is_empty() {
                let carets = paint(BAD.bold(), "^".repeat(code.chars().count()));
                text += &format!("{margin} {}{carets}\n", " ".repeat(line.indent()));
            }
            for note in &line.notes {
                text += &format!("{margin} {}: {}\n", note.label, note.text);
            }
        }
        text
    }

    /// Takes off the indentation that all lines share, so that deep code fits a narrow screen.
    fn move_left(&mut self) {
        for line in &mut self.lines {
            line.text = line.text.trim_end().replace('\t', &" ".repeat(TAB_WIDTH));
        }
        let filled = self.lines.iter().filter(|line| !line.text.is_empty());
        let shared = filled.map(Line::indent).min().unwrap_or(0);
        for line in &mut self.lines {
            line.text = shortened(line.text.get(shared..).unwrap_or_default(), LONGEST_QUOTED_LINE);
        }
    }
}

impl Line {
    fn is_filler(&self) -> bool {
        !self.is_marked && self.text.trim().is_empty()
    }

    fn indent(&self) -> usize {
        self.text.bytes().take_while(|&byte| byte == b' ').count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::style::plain;

    fn record(text: &str) -> SourceRecord {
        SourceRecord { name: "a.c".into(), text: Some(text.into()), ..SourceRecord::default() }
    }

    #[test]
    fn a_quoted_line_is_underlined_whatever_its_indentation() {
        let source = record(&format!("{}\n\tif (a)\n\t\tb();\n\nc();\n", "\n".repeat(7)));
        let quoted = plain(&Listing::around(&source, "a.c", 10, 1).unwrap().in_text());
        assert_eq!(quoted, "    --> a.c:10\n   9 | if (a)\n  10 |     b();\n     |     ^^^^\n");
    }

    #[test]
    fn a_line_that_is_not_there_is_not_quoted() {
        let source = record(&format!("a\n{LEFT_OUT}\n"));
        for (file, line) in [("a.c", 0), ("a.c", 2), ("a.c", 3), ("driver.c", 1)] {
            assert!(Listing::around(&source, file, line, 2).is_none(), "{file}:{line}");
        }
    }

    #[test]
    fn a_note_stands_under_its_line_and_stays_text() {
        let mut listing = Listing::whole("a.c", "a<b\nc\n");
        assert!(listing.annotate(1, LineNote { label: "<i>".into(), text: "`<u>`".into() }));
        let page = listing.to_string();
        assert!(!page.contains("<i>") && !page.contains("<u>") && !page.contains("a<b"), "{page}");
        assert!(page.find("<code>") < page.find("data-number=\"2\""), "{page}");
    }
}
