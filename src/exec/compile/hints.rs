//! Plain words for the compile errors that come from the student's own computer or editor.

use crate::c::{Sources, tokens};

/// Any of these words in the compiler's messages, and what to say then.
const HINTS: [(&[&str], &str); 7] = [
    (
        &["conio.h"],
        "conio.h exists only on Windows and DOS. Remove that #include, and calls such as getch() \
         and clrscr(): the task needs neither.",
    ),
    (
        &["windows.h", "Windows.h", "stdafx.h", "pch.h"],
        "That header exists only on Windows or in Visual Studio. Remove its #include, and use \
         standard C.",
    ),
    (
        &["scanf_s", "fopen_s", "printf_s", "strcpy_s", "gets_s"],
        "Functions that end in _s, such as scanf_s and fopen_s, exist only in Visual Studio. Use \
         the standard ones: scanf, fscanf, fopen.",
    ),
    (
        &["iostream", "cstdio", "stdc++.h", "using namespace"],
        "This is C++, and the task is in C. Use stdio.h, with printf and scanf.",
    ),
    (
        &["reference to `main'", "reference to 'main'", "\"_main\", referenced"],
        "There is no function called main. Check its spelling, and that it is not inside a comment.",
    ),
    (
        &["`getch'", "`clrscr'", "`itoa'", "`strrev'"],
        "getch, clrscr, itoa and strrev are not part of standard C. Do without them.",
    ),
    (
        &["Permission denied", "No such file", "file not found"],
        "An #include can reach only the standard headers and your own .h and .c files, handed in \
         beside the program.",
    ),
];

pub fn for_failure(source: &Sources, messages: &str) -> Vec<String> {
    let applies = |(words, _): &&(&[&str], &str)| words.iter().any(|word| messages.contains(word));
    let mut hints: Vec<String> =
        HINTS.iter().find(applies).map(|h| h.1.into()).into_iter().collect();
    let text = source.text();
    let tokens = tokens::of(&text);
    let stray = |marks: &[char]| tokens.iter().find(|token| token.text.starts_with(marks));
    if let Some(token) = stray(&['“', '”', '‘', '’']) {
        hints.push(format!(
            "Line {} has curly quotes, which come from a word processor or a web page. Type them \
             again as straight ones: \" and '.",
            token.line
        ));
    } else if let Some(token) =
        stray(&['\u{a0}', '–', '—', '−', '；', '，', '（', '）', '\u{200b}'])
    {
        hints.push(format!(
            "Line {} has a character that only looks like C's own space, dash or punctuation. \
             Type the line again.",
            token.line
        ));
    }
    hints
}
