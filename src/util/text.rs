//! Reading text as people save it, and showing any bytes as harmless text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::fmt::Write;

/// How a file was saved, so that a copy of it can be saved the same way.
#[derive(Clone, Copy)]
pub struct Saved {
    encoding: &'static Encoding,
    mark_length: usize,
}

impl Saved {
    pub fn detect(bytes: &[u8]) -> Saved {
        // The detector is slow to say the same of UTF-8.
        let plain = || str::from_utf8(bytes).ok().map(|_| (UTF_8, 0));
        let (encoding, mark_length) =
            Encoding::for_bom(bytes).or_else(plain).unwrap_or_else(|| {
                let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
                detector.feed(bytes, true);
                (detector.guess(None, Utf8Detection::Allow), 0)
            });
        Saved { encoding, mark_length }
    }

    pub fn is_unicode(self) -> bool {
        self.encoding.output_encoding() == UTF_8
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        self.encoding.decode(bytes).0.into_owned()
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let text = format!("{}{text}", if self.mark_length > 0 { "\u{feff}" } else { "" });
        match self.encoding {
            e if e == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            e if e == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            other => other.encode(&text).0.into_owned(),
        }
    }
}

/// The text of a file in any usual encoding, with `\n` for every kind of line end.
pub fn decode(bytes: &[u8]) -> String {
    let text = Saved::detect(bytes).decode(bytes);
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}

/// Keeps line feeds and tabs, and spells out whatever else could act on a terminal or a page.
pub fn printable(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\n' | '\t' => write!(text, "{c}"),
                '\r' => write!(text, "\\r"),
                _ if c.is_ascii_control() => write!(text, "\\x{:02X}", c as u32),
                _ if is_invisible(c) => write!(text, "{}", c.escape_unicode()),
                _ => text.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Includes the marks that make a display reorder the text around them.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// A name that is safe to show within a line.
pub fn one_line(bytes: impl AsRef<[u8]>) -> String {
    printable(bytes).replace('\n', "\\n").replace('\t', "\\t")
}

/// At most this many characters, with `…` where it was cut.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The last line of an excerpt that is not the whole.
pub const LEFT_OUT: &str = "[… the rest is left out]";

/// The start of some output, made printable.
pub fn excerpt(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let bytes = bytes.as_ref();
    match bytes.get(..most).filter(|start| start.len() < bytes.len()) {
        Some(start) => format!("{}\n{LEFT_OUT}\n", printable(start).trim_end()),
        None => printable(bytes),
    }
}

/// As [`excerpt`], but binary data is only summarised. A few stray bytes leave a text a text.
pub fn contents(bytes: &[u8], most: usize) -> String {
    let strays = bytes.iter().filter(|&&byte| !is_text(&[byte])).count();
    if strays > 2 && strays * 20 >= bytes.len() {
        summary_of_binary(bytes)
    } else {
        excerpt(bytes, most)
    }
}

pub fn summary_of_binary(bytes: &[u8]) -> String {
    let start: String = bytes.iter().take(16).map(|byte| format!(" {byte:02x}")).collect();
    format!(
        "[binary, {}:{start}{}]\n",
        counted(bytes.len(), "byte"),
        if bytes.len() > 16 { " …" } else { "" }
    )
}

/// Between backticks, as in Markdown: text that has its own gets more of them, and spaces.
pub fn code(text: &str) -> String {
    match text.split(|c| c != '`').map(str::len).max() {
        None | Some(0) => format!("`{text}`"),
        Some(longest) => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

/// A piece of a sentence that [`code`] wrote, and the text on each side.
pub struct CodeSpan<'a> {
    pub before: &'a str,
    pub code: &'a str,
    pub after: &'a str,
}

pub fn first_code_span(text: &str) -> Option<CodeSpan<'_>> {
    let (before, rest) = text.split_at(text.find('`')?);
    let inside = rest.trim_start_matches('`');
    let (code, after) = match &rest[..rest.len() - inside.len()] {
        "`" => inside.split_once('`')?,
        fence => inside.strip_prefix(' ')?.split_once(&format!(" {fence}"))?,
    };
    Some(CodeSpan { before, code, after })
}

/// One word of a POSIX shell command.
pub fn shell_word(word: &str) -> String {
    // No word of a command can hold a NUL, which is all that this refuses.
    shlex::try_quote(word).map_or_else(|_| one_line(word), Into::into)
}

pub fn with_last_newline(text: &str) -> String {
    let is_whole = text.is_empty() || text.ends_with('\n');
    if is_whole { text.to_owned() } else { format!("{text}\n") }
}

/// With its first letter as a capital.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "1 case", "2 cases".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a, b, c and 4 more".
pub fn listed(items: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    let items: Vec<_> = items.into_iter().collect();
    let shown = items.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(most) {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// Whether it has no control character but white space, a bell, a backspace or an escape.
pub fn is_text(bytes: &[u8]) -> bool {
    !bytes.iter().any(|byte| matches!(byte, 0..=6 | 14..=26 | 28..=31))
}

/// A text file as it is on Unix, if it has a byte order mark or every line ends as on Windows.
pub fn from_windows(bytes: &[u8]) -> Option<Vec<u8>> {
    let unmarked = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => encoding
            .decode_without_bom_handling_and_without_replacement(&bytes[mark..])?
            .into_owned()
            .into(),
        None => bytes.to_vec(),
    };
    let plain = with_plain_line_ends(&unmarked);
    let lines = plain.iter().filter(|&&byte| byte == b'\n').count();
    let mended = if unmarked.len() - plain.len() == lines { plain } else { unmarked };
    (is_text(&mended) && mended != bytes).then_some(mended)
}

pub fn with_plain_line_ends(text: &[u8]) -> Vec<u8> {
    let kept = (0..text.len()).filter(|&at| !text[at..].starts_with(b"\r\n"));
    kept.map(|at| text[at]).collect()
}

/// Whether two files differ only in their spacing and encoding.
pub fn has_same_words(one: &[u8], other: &[u8]) -> bool {
    decode(one).split_whitespace().eq(decode(other).split_whitespace())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_copy_is_saved_as_its_original_was() {
        let originals: [&[u8]; 5] = [
            b"Zo\xeb",
            b"Zo\xc3\xab",
            b"\xef\xbb\xbfZo\xc3\xab",
            b"\xff\xfeZ\0o\0\xeb\0",
            b"\xfe\xff\0Z\0o\0\xeb",
        ];
        for bytes in originals {
            let saved = Saved::detect(bytes);
            assert_eq!(saved.decode(bytes), "Zoë");
            assert_eq!(saved.encode("Zoë"), bytes);
        }
    }

    #[test]
    fn escapes_and_stray_bytes_are_spelt_out() {
        assert_eq!(printable(b"a\xff\0\x1b[2J\r\n"), "a\\xFF\\x00\\x1B[2J\\r\n");
        assert_eq!(one_line("a\u{202e}\n"), "a\\u{202e}\\n");
    }

    proptest! {
        #![proptest_config(crate::util::seeded(2000))]

        #[test]
        fn code_is_found_again_whatever_backticks_it_has(text in "[a` ]{1,8}") {
            let sentence = format!("is {} or `b`", code(&text));
            let span = first_code_span(&sentence).unwrap();
            prop_assert_eq!([span.before, span.code, span.after], ["is ", &text, " or `b`"]);
        }

        #[test]
        fn no_bytes_come_out_as_control_characters(bytes: Vec<u8>) {
            prop_assert!(!one_line(&bytes).contains(char::is_control));
            prop_assert!(!decode(&bytes).contains('\r'));
        }
    }
}
