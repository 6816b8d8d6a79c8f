//! The same text in other bytes.

use encoding_rs::*;
use unicode_normalization::UnicodeNormalization;

/// Those in which editors save C files, where that is not UTF-8.
#[rustfmt::skip]
const LEGACY: [&Encoding; 19] = [
    WINDOWS_1252, WINDOWS_1250, WINDOWS_1251, WINDOWS_1253, WINDOWS_1254, WINDOWS_1255, WINDOWS_1256,
    WINDOWS_1257, WINDOWS_1258, WINDOWS_874, ISO_8859_2, ISO_8859_15, MACINTOSH, IBM866, KOI8_R, GBK,
    BIG5, SHIFT_JIS, EUC_KR,
];

/// Both in composed UTF-8, if there is a way to read them in which they have the same letters beyond
/// ASCII. No encoding is guessed: one counts only if it gives just those.
pub(super) fn in_one(answer: &[u8], output: &[u8]) -> Option<[Vec<u8>; 2]> {
    let is_utf8 = |bytes| str::from_utf8(bytes).is_ok();
    if answer.is_ascii() && output.is_ascii() || !is_utf8(answer) && !is_utf8(output) {
        return None;
    }
    let letters = |text: &str| String::from_iter(text.chars().filter(|c| !c.is_ascii()));
    let outputs = readings(output);
    readings(answer).into_iter().find_map(|answer| {
        let output = outputs.iter().find(|output| letters(output) == letters(&answer))?;
        Some([answer.into(), output.clone().into()])
    })
}

fn readings(bytes: &[u8]) -> Vec<String> {
    let encodings = if str::from_utf8(bytes).is_ok() { &[UTF_8][..] } else { &LEGACY };
    let decoded = encodings.iter().map(|encoding| encoding.decode_with_bom_removal(bytes));
    decoded.filter(|(_, has_errors)| !has_errors).map(|(text, _)| text.nfc().collect()).collect()
}
