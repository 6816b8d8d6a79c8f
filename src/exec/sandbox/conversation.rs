//! A program and a partner, who take turns. Each runs until it waits for input, and only then does
//! the other, so what comes of it depends on no clock.

use super::wire::{Answer, Step};
use super::{End, Run, Session};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::fmt;
use std::sync::Arc;

/// The exit statuses of a referee or a validator, as in the problem package format.
pub const ACCEPTED: i32 = 42;
pub const REJECTED: i32 = 43;

/// A slow referee would take minutes over all that a program may print.
const HEARD_OF_A_FLOOD: usize = 16 << 10;

/// Who is at the other end of a program's terminal.
#[derive(Clone)]
pub enum Partner {
    /// Types the job's stdin, a line at a time. After that the input ends, or there is just no more.
    Typist {
        ends_input: bool,
    },
    Referee(Arc<dyn Referee>),
}

/// A program of staff's, with its own job.
pub trait Referee: Send + Sync {
    fn start(&self) -> Result<Session<'_>>;

    /// Equal for two that do the same.
    fn id(&self) -> Result<[u8; 32]>;
}

impl Partner {
    pub fn id(&self) -> Result<[u8; 32]> {
        match self {
            Partner::Typist { ends_input } => Ok([u8::from(*ends_input); 32]),
            Partner::Referee(referee) => referee.id(),
        }
    }
}

impl fmt::Debug for Partner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if let Partner::Referee(_) = self { "Referee" } else { "Typist" })
    }
}

/// A point at which a program reads stdin. Both count bytes from the start of the run.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Pause {
    pub printed: usize,
    pub read: usize,
}

/// What was said to a program, and when.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Conversation {
    /// Each time that it waited.
    pub pauses: Vec<Pause>,
    pub typed: ByteBuf,
    pub referee: Option<Run>,
    /// Whether the referee ended before it could know that the program had.
    pub has_referee_ended_first: bool,
}

impl Conversation {
    fn pause(&mut self, printed: usize) {
        self.pauses.push(Pause { printed, read: self.typed.len() });
    }

    fn input(&mut self, bytes: &[u8]) -> Answer {
        self.typed.extend(bytes);
        Answer::Input(bytes.to_vec().into())
    }
}

/// Takes a program to its end.
pub(super) fn hold(mut program: Session, partner: &Partner, stdin: &[u8]) -> Result<Run> {
    let mut conversation = Conversation::default();
    let mut run = match partner {
        Partner::Referee(referee) => with_referee(program, referee.start()?, &mut conversation)?,
        &Partner::Typist { ends_input } => {
            let mut lines = stdin.split_inclusive(|&byte| byte == b'\n');
            let mut printed = 0;
            loop {
                match program.step()? {
                    Step::Ended(run) => break run,
                    Step::Waiting(said) => printed += said.len(),
                }
                conversation.pause(printed);
                program.answer(match lines.next() {
                    Some(line) => conversation.input(line),
                    None if ends_input => Answer::EndOfInput,
                    None => Answer::Stop,
                })?;
            }
        }
    };
    run.conversation = Some(conversation.into());
    Ok(run)
}

/// A referee, and what it has printed.
struct Speaker<'s> {
    session: Session<'s>,
    said: Vec<u8>,
    run: Option<Run>,
}

impl Speaker<'_> {
    fn listen(&mut self) -> Result<()> {
        match self.session.step()? {
            Step::Waiting(more) => self.said.extend(more),
            Step::Ended(mut run) => {
                self.said = std::mem::take(&mut run.stdout);
                self.run = Some(run);
            }
        }
        Ok(())
    }

    fn tell(&mut self, answer: Answer) -> Result<()> {
        if self.run.is_some() || matches!(&answer, Answer::Input(bytes) if bytes.is_empty()) {
            return Ok(());
        }
        self.session.answer(answer)?;
        self.listen()
    }
}

fn with_referee(mut program: Session, referee: Session, record: &mut Conversation) -> Result<Run> {
    let mut referee = Speaker { session: referee, said: Vec::new(), run: None };
    referee.listen()?;
    let mut printed = 0;
    let mut run = loop {
        let said = match program.step()? {
            Step::Ended(run) => break run,
            Step::Waiting(said) => said,
        };
        printed += said.len();
        record.pause(printed);
        referee.tell(Answer::Input(said))?;
        let news = referee.said.get(record.typed.len()..).unwrap_or_default();
        program.answer(match referee.run.as_ref().map(|run| run.end) {
            None | Some(End::Exited(ACCEPTED)) if !news.is_empty() => record.input(news),
            Some(End::Exited(ACCEPTED)) => Answer::EndOfInput,
            _ => Answer::Stop,
        })?;
    };
    let mut last_words = run.stdout.get(printed..).unwrap_or_default();
    let is_flood = run.end == End::TooMuchOutput;
    if is_flood {
        last_words = &last_words[..last_words.len().min(HEARD_OF_A_FLOOD)];
    }
    referee.tell(Answer::Input(last_words.to_vec().into()))?;
    record.has_referee_ended_first = referee.run.is_some();
    // It asks for ever, and never waits for an answer.
    if is_flood && referee.run.is_none() && referee.said.len() > record.typed.len() {
        run.end = End::StillComputing;
    }
    referee.tell(Answer::EndOfInput)?;
    record.referee = referee.run;
    Ok(run)
}
