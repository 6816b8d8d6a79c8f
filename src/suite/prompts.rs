//! A prompt is text that a program writes just before it reads, and that holds nothing from its input.

use super::compare::{contains, lines};
use crate::c::{Sources, tokens};
use crate::exec::{Job, Limits, Runner};
use crate::util::text;
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// A line, or the part of one that was printed between two reads.
type Piece = Range<usize>;

/// The pieces that came before each read and hold nothing from the input, the nearest first.
#[derive(Default)]
pub struct Prompts(Vec<Stretch>);

struct Stretch {
    pieces: Vec<Piece>,
    /// Whether nothing had been read yet.
    is_opening: bool,
}

/// The bytes of an output that are left out of its comparison. Empty if there are none.
#[derive(Default, Clone)]
pub struct Cuts(Vec<bool>);

impl Prompts {
    /// `stdout` is what the program prints on this job.
    pub fn observe(
        runner: &dyn Runner,
        job: &Job,
        limits: Limits,
        stdout: &[u8],
    ) -> Result<Prompts> {
        let pauses = runner.pauses(job, limits, stdout)?;
        let Some(sources) = runner.sources().filter(|_| !pauses.is_empty()) else {
            return Ok(Prompts::default());
        };
        let literals = lines_of_literals(sources);
        let on_other_input = runner.run(&with_other_input(job), limits)?.stdout;
        let has_only_stdin = job.arguments.is_empty() && job.files.is_empty();
        let mut known = HashMap::new();
        let mut is_own_text = |piece| {
            *known.entry(piece).or_insert_with(|| {
                let words = <[u8]>::trim_ascii(piece);
                let is_fixed = literals.contains(&text::decode(words))
                    || is_more_than_a_value(words) && contains(&on_other_input, piece);
                words.is_empty() || is_fixed && !contains(&job.stdin, words)
            })
        };
        let mut stretches = Vec::new();
        let mut start = 0;
        for pause in pauses {
            let is_opening = pause.read == 0;
            let mut end = pause.printed;
            let mut pieces = Vec::new();
            for piece in lines(&stdout[start..end]).into_iter().rev() {
                if !(is_opening && has_only_stdin || is_own_text(piece)) {
                    break;
                }
                pieces.push(end - piece.len()..end);
                end -= piece.len();
            }
            stretches.push(Stretch { pieces, is_opening });
            start = pause.printed;
        }
        Ok(Prompts(stretches))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each way to take them out of a student's output, the likeliest last. Fixed words such as `yes`
    /// may be an answer to what was read before, so what one of the `answers` has is left in.
    pub fn cuts_for_student(&self, stdout: &[u8], answers: &[&[u8]]) -> Vec<Cuts> {
        let all = answers.join(&b'\n');
        let whole_lines: HashSet<&[u8]> = lines(&all).into_iter().map(<[u8]>::trim_ascii).collect();
        let mut parts = HashMap::new();
        let mut ways = Vec::new();
        for with_blanks in [false, true] {
            ways.push(self.cuts(stdout, with_blanks, &mut |_, words| {
                *parts.entry(words).or_insert_with(|| !contains(&all, words))
            }));
            ways.push(self.cuts(stdout, with_blanks, &mut |_, words| !whole_lines.contains(words)));
        }
        ways
    }

    /// The reference's answers, the usual one first. Nothing says what it would answer, so once it has
    /// read anything a prompt must also ask, or repeat an opening one.
    pub fn answers_of_reference(&self, stdout: &[u8]) -> Vec<Vec<u8>> {
        let opening = self.0.iter().filter(|stretch| stretch.is_opening);
        let opening = opening.flat_map(|stretch| &stretch.pieces);
        let opening = Vec::from_iter(opening.map(|piece| stdout[piece.clone()].trim_ascii()));
        let mut is_prompt = |stretch: &Stretch, words| {
            stretch.is_opening || asks(words) || opening.contains(&words)
        };
        let [with, without] = [true, false].map(|blanks| self.cuts(stdout, blanks, &mut is_prompt));
        let mut answers = vec![with.apply(stdout), without.apply(stdout), stdout.into()];
        answers.dedup();
        answers
    }

    /// `with_blanks` takes the blank lines above a prompt too, and the end of its line.
    fn cuts<'s>(
        &self,
        stdout: &'s [u8],
        with_blanks: bool,
        is_prompt: &mut dyn FnMut(&Stretch, &'s [u8]) -> bool,
    ) -> Cuts {
        let words = |piece: &Piece| stdout[piece.clone()].trim_ascii();
        let mut is_cut = vec![false; stdout.len()];
        let (mut is_at_line_start, mut seen) = (true, 0);
        for stretch in &self.0 {
            let taken = stretch.pieces.iter();
            let taken = taken
                .take_while(|piece| words(piece).is_empty() || is_prompt(stretch, words(piece)));
            let taken = Vec::from_iter(taken);
            let Some(first) = taken.iter().rfind(|piece| !words(piece).is_empty()) else {
                continue;
            };
            let mut start = if with_blanks { taken[taken.len() - 1].start } else { first.start };
            if let Some(last_kept) = (seen..start).rfind(|&at| !is_cut[at]) {
                is_at_line_start = stdout[last_kept] == b'\n';
            }
            // That blank is the end of an answer's line.
            if start < first.start && !is_at_line_start {
                (start, is_at_line_start) = (taken[taken.len() - 1].end, true);
            }
            seen = taken[0].end;
            let has_own_line =
                is_at_line_start && stdout[seen - 1] != b'\n' && stdout.get(seen) == Some(&b'\n');
            is_cut[start..seen + usize::from(with_blanks && has_own_line)].fill(true);
        }
        Cuts(is_cut)
    }
}

impl Cuts {
    pub fn apply(&self, output: &[u8]) -> Vec<u8> {
        self.kept(output.len()).map(|at| output[at]).collect()
    }

    /// Where a byte of what is left was in the whole `output`.
    pub fn offset_in(&self, output: &[u8], offset: usize) -> usize {
        self.kept(output.len()).nth(offset).unwrap_or(output.len())
    }

    /// What is cut out of the `output`, line by line.
    pub fn texts<'o>(&self, output: &'o [u8]) -> Vec<&'o [u8]> {
        let mut rest = output;
        let runs = self
            .0
            .chunk_by(bool::eq)
            .filter_map(|run| rest.split_off(..run.len()).filter(|_| run[0]));
        runs.flat_map(lines).filter(|line| !line.trim_ascii().is_empty()).collect()
    }

    fn kept(&self, length: usize) -> impl Iterator<Item = usize> {
        (0..length).filter(|&at| self.0.get(at) != Some(&true))
    }
}

/// Whether a line of staff's ends as a question does.
pub fn asks(line: &[u8]) -> bool {
    text::decode(line.trim_ascii()).ends_with([':', '?', '>', '=', ')', ']', '：', '？'])
}

/// A number or a letter by itself can turn up in another run by chance.
fn is_more_than_a_value(words: &[u8]) -> bool {
    let is_number = words.iter().all(|byte| byte.is_ascii_digit() || b" .-".contains(byte));
    !is_number && (words.len() > 2 || !words.iter().all(u8::is_ascii_alphanumeric))
}

/// With every letter the next, and every digit one more, so that a count of things only grows.
fn with_other_input(job: &Job) -> Job {
    let next = |&byte: &u8| match byte {
        b'9' => b"10".to_vec(),
        b'z' | b'Z' => vec![byte - 25],
        _ => vec![byte + u8::from(byte.is_ascii_alphanumeric())],
    };
    Job { stdin: job.stdin.iter().flat_map(next).collect(), ..job.clone() }
}

fn lines_of_literals(sources: &Sources) -> HashSet<String> {
    let mut all = HashSet::new();
    for source in sources.files().iter().map(|(_, bytes)| text::decode(bytes)) {
        for token in tokens::split(&source) {
            let Some(inner) = token.text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'))
            else {
                continue;
            };
            let plain = inner
                .replace("\\t", "\t")
                .replace("\\\"", "\"")
                .replace("\\'", "'")
                .replace("%%", "%");
            all.extend(plain.split("\\n").map(|line| line.trim().to_owned()));
        }
    }
    all
}
