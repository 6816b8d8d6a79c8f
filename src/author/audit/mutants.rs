//! Small changes to a C program, each of which a good suite should notice.

use crate::feedback::edits::{Edit, EditKind, ParsedProgram, changed};
use crate::util::text;

/// Of a longer program, so many are taken, evenly through it.
const MOST_MUTANTS: usize = 400;

/// The slips that are most often made.
const KINDS: [EditKind; 9] = [
    EditKind::Boundary,
    EditKind::Comparison,
    EditKind::Operator,
    EditKind::Constant,
    EditKind::Condition,
    EditKind::ExtraClause,
    EditKind::Else,
    EditKind::ExtraStatement,
    EditKind::ExtraOutput,
];

/// In order of place.
pub fn list(program: &ParsedProgram) -> Vec<Edit> {
    let mut edits = program.edits(&Default::default(), &Default::default());
    edits.retain(|edit| KINDS.contains(&edit.kind) && edit.changes.len() == 1);
    edits.sort_by_key(|edit| (edit.file, edit.changes[0].span.start));
    let count = edits.len();
    let is_taken = |index: usize| index * MOST_MUTANTS % count < MOST_MUTANTS;
    edits
        .into_iter()
        .enumerate()
        .filter(|(index, _)| is_taken(*index))
        .map(|(_, own)| own)
        .collect()
}

/// Such as "line 7: `if (row < 6)` to `if (row <= 6)`".
pub fn in_words(program: &ParsedProgram, mutant: &Edit) -> String {
    let (file, change) = (&program.files[mutant.file], &mutant.changes[0]);
    let line = file.line_at(change.span.start);
    let lines = file.start_of(line)..file.start_of(file.line_at(change.span.end) + 1);
    let [old, new] =
        [&file.text[lines.clone()], &changed(&file.text, lines, vec![change])].map(abridged);
    let name = if program.files.len() > 1 {
        format!(" of {}", text::one_line(&file.name))
    } else {
        String::new()
    };
    match mutant.kind {
        EditKind::ExtraStatement | EditKind::ExtraOutput => {
            format!("line {line}{name}: without {}", abridged(&file.text[change.span.clone()]))
        }
        _ => format!("line {line}{name}: {old} to {new}"),
    }
}

fn abridged(code: &str) -> String {
    let words = Vec::from_iter(code.split_whitespace()).join(" ");
    text::code(&text::shortened(&text::one_line(words), 70))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::c::Sources;

    #[test]
    fn operators_constants_and_statements_change_but_includes_and_strings_do_not() {
        let text =
            "#include <a.h>\nvoid f(int i) {\n  while (i < 2)\n    puts(\"1+1\");\n  g();\n}";
        let sources = Sources::of_text("a.c", text);
        let program = ParsedProgram::new(&sources);
        let all = Vec::from_iter(list(&program).iter().map(|own| in_words(&program, own)));
        for wanted in ["`while (i <= 2)`", "`while (i < 3)`", "line 5: without `g();`"] {
            assert!(all.iter().any(|own| own.ends_with(wanted)), "{wanted} in {all:#?}");
        }
        assert!(!all.iter().any(|own| own.contains("include") || own.contains("1-1")));
    }
}
