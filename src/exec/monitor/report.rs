//! What the monitor saw in one run. Places are the numbers of sites, and 0 is none.

use serde::Deserialize;

/// Why the run came to an end.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Ended,
    /// It ended, having lost `value` blocks of `size` bytes in all, which were made `at` one place.
    Leak,
    /// It used a value that came from `origin`, and was never set.
    Unset,
    /// The same, for a character of a string that it gave to the library.
    UnsetText,
    /// It used index `value` where there are `size` elements, or -1 if that is not known.
    Index,
    /// It touched byte `value` of `size`, in the variable `name` or a block from `origin`.
    Outside,
    /// It touched a block that `origin` freed.
    Freed,
    /// It freed a block that `origin` freed.
    DoubleFree,
    BadFree,
    Null,
    /// It gave scanf something other than a pointer.
    NoAddress,
    /// It touched a local variable, perhaps `name`, that no longer exists.
    DeadLocal,
    /// It crashed on a divisor of 0.
    Division,
    /// It crashed on the address `value`.
    Address,
    /// It crashed on an address that no page could have.
    Wild,
    /// It crashed at the end of the stack.
    Stack,
    /// It crashed in another way.
    Signal,
    OutOfSteps,
    OutOfTime,
    /// It wrote all that it may.
    OutOfRoom,
    /// It asked for `size` more bytes than it may have.
    OutOfMemory,
}

/// Where a program is.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct Position {
    pub site: usize,
    /// The innermost of the student's calls that led there.
    pub caller: usize,
    /// The last of the student's statements that began.
    pub last: usize,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Observations {
    pub event: Event,
    pub at: Position,
    pub origin: usize,
    pub value: i64,
    pub size: i64,
    pub name: String,
    pub steps: u64,
    /// How many values it used.
    pub uses: u64,
    /// How many sites made unset memory.
    pub origins: usize,
    /// Under `Fill::FirstOrigins`, the last of those.
    pub last_filled: usize,
    /// How many calls had not returned.
    pub depth: i64,
    /// The first statement whose signed arithmetic overflowed.
    pub overflow: usize,
    /// The loop that was going round for the last quarter of the run.
    pub running_loop: usize,
    /// Whether it had tried to read past the end of stdin.
    pub has_input_ended: bool,
    /// Whether a `scanf` on stdin found less than its format asks for.
    pub has_short_read: bool,
    /// Under `Orders::covers`: whether it left more than white space in stdin.
    pub has_unread_input: bool,
    /// Under `Orders::covers`: a number for each step from one statement to another, and about how often.
    pub coverage: Vec<u16>,
    /// What wrote the wanted byte, or else what last wrote to its file.
    pub writer: Position,
    /// Whether the wanted byte was written.
    pub is_written: bool,
}
