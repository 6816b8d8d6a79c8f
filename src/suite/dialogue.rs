//! `<name>.dialogue`: what a program prints, and what is typed each time that it waits.

use super::task::InvalidInput;
use super::{Input, Stated, Test, Way};
use crate::exec::Run;
use serde::Serialize;

/// A line that ends the input, as Ctrl-D does.
const END_OF_INPUT: &str = "^D";

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Dialogue {
    /// What is expected before each line that is typed, and then after the last.
    pub turns: Vec<String>,
    /// If so, the end of the input counts as a last line.
    pub ends_input: bool,
}

impl Dialogue {
    /// With the lines that are typed.
    pub fn parse(text: &str) -> Result<(Dialogue, String), InvalidInput> {
        let mut dialogue = Dialogue { turns: vec![String::new()], ends_input: false };
        let mut typed = String::new();
        for (line, number) in text.lines().zip(1..) {
            let fault = |cause: &str| Err(InvalidInput { line: number, cause: cause.into() });
            let (mark, rest) = line.trim_start().split_at_checked(1).unwrap_or(("?", line));
            let rest = rest.strip_prefix(' ').unwrap_or(rest);
            match mark {
                _ if line.trim().is_empty() => {}
                "#" => {}
                "<" => dialogue
                    .turns
                    .last_mut()
                    .into_iter()
                    .for_each(|turn| *turn += &format!("{rest}\n")),
                _ if dialogue.ends_input => {
                    return fault("nothing can be typed after `^D`; remove one of them");
                }
                ">" => {
                    typed += &format!("{rest}\n");
                    dialogue.turns.push(String::new());
                }
                _ if line.trim() == END_OF_INPUT => {
                    dialogue.ends_input = true;
                    dialogue.turns.push(String::new());
                }
                _ => {
                    return fault(
                        "start it with `<` for what the program prints, or `>` for what is typed",
                    );
                }
            }
        }
        if dialogue.turns == [""] {
            return Err(InvalidInput {
                line: 1,
                cause: "it has no line; add `< text` or `> text`".into(),
            });
        }
        Ok((dialogue, typed))
    }

    /// The text of its file.
    pub fn write(&self, typed: &[u8]) -> String {
        let typed = String::from_utf8_lossy(typed);
        let mut inputs = typed
            .lines()
            .map(|line| format!("> {line}\n"))
            .chain(self.ends_input.then(|| format!("{END_OF_INPUT}\n")));
        let mut text = String::new();
        for turn in &self.turns {
            text.extend(turn.lines().map(|line| format!("< {line}").trim_end().to_owned() + "\n"));
            text.extend(inputs.next());
        }
        text
    }

    /// The test that expects all that a program did in this run, which had a typist.
    pub fn recorded(run: &Run, input: Input, stated: Stated) -> Test {
        let talk = run.conversation.as_deref().cloned().unwrap_or_default();
        let turns = printed_by_turn(run).into_iter();
        let turns = turns.map(|turn| {
            String::from_utf8_lossy(turn).trim_end().trim_start_matches('\n').to_owned()
        });
        let turns =
            Vec::from_iter(turns.map(|turn| if turn.is_empty() { turn } else { turn + "\n" }));
        let ends_input = talk.pauses.last().is_some_and(|last| last.read == talk.typed.len());
        let stated = Stated { stdout: Some(turns.concat().into()), ..stated };
        let way = Way::Dialogue(Dialogue { turns, ends_input });
        Test::new(Input { stdin: talk.typed.into_vec(), way, ..input }, stated)
    }
}

/// What a program printed before each time that it waited, and then after the last.
pub fn printed_by_turn(run: &Run) -> Vec<&[u8]> {
    let ends = run
        .conversation
        .iter()
        .flat_map(|talk| &talk.pauses)
        .map(|pause| pause.printed)
        .chain([run.stdout.len()]);
    let mut start = 0;
    ends.map(|end| run.stdout.get(std::mem::replace(&mut start, end)..end).unwrap_or_default())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dialogue_is_read_as_people_type_it_and_written_back_plainly() {
        let (dialogue, typed) =
            Dialogue::parse("# sum\n<n?\n\n  > 3\n>\n<  *\n<\n< done\n^D\n< bye").unwrap();
        assert_eq!(typed, "3\n\n");
        assert_eq!(dialogue.turns, ["n?\n", "", " *\n\ndone\n", "bye\n"]);
        assert_eq!(dialogue.write(typed.as_bytes()), "< n?\n> 3\n> \n<  *\n<\n< done\n^D\n< bye\n");
        for (text, line) in [("< a\nhello", 2), ("é", 1), ("^D\n> 1", 2), ("\n", 1)] {
            assert_eq!(Dialogue::parse(text).unwrap_err().line, line, "{text}");
        }
    }
}
