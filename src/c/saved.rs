//! A C file as it was saved, and what it takes to make it fit for the compiler.

use crate::util::text;

/// Far above any solution.
const MOST_BYTES: usize = 1 << 20;

/// What files that are not C begin with.
const SIGNATURES: [(&[u8], &str); 10] = [
    (b"PK\x03\x04", "a Word document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a Word document"),
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"%PDF", "a PDF document"),
    (b"\x7fELF", "a compiled Linux executable"),
    (b"MZ\x90", "a compiled Windows executable"),
    (b"\xcf\xfa\xed\xfe", "a compiled macOS executable"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"\x1f\x8b", "a compressed archive"),
];

/// Says what a file is, if it cannot be C.
pub fn why_not_c(name: &str, bytes: &[u8]) -> Option<String> {
    let advice = "Hand in the plain text of your program.";
    let name = text::one_line(name);
    if let Some((_, kind)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Some(format!("{name} is {kind}, not source code. {advice}"));
    }
    if bytes.len() > MOST_BYTES {
        return Some(format!("{name} is over 1 MB, which is too large to be a solution. {advice}"));
    }
    let is_binary = text::decode(bytes).trim_end_matches('\0').contains('\0');
    is_binary.then(|| format!("{name} holds binary data, not source code. {advice}"))
}

/// Compilers read neither UTF-16 nor stray marks. Other encodings keep their bytes, so that a
/// string prints as it would for its author.
pub fn for_compiler(bytes: &[u8]) -> Vec<u8> {
    if text::Saved::detect(bytes).is_unicode() {
        return text::decode(bytes).into();
    }
    let mut mended = bytes.to_vec();
    for (at, window) in bytes.windows(3).enumerate() {
        // In GBK, Big5 and Shift JIS a character may end in the byte for `\`. At the end of a
        // comment that would swallow the next line.
        if matches!(window, [0x80..=0xff, b'\\', b'\r' | b'\n']) {
            mended[at + 1] = b'?';
        }
    }
    mended
}
