//! What the monitor is to do in one run.

use std::fmt;

/// What unset memory starts with.
#[derive(Clone, Copy)]
pub enum Fill {
    /// As in an ordinary build. No use is checked.
    Zero,
    /// A mark. The run stops at the first use of a value that equals it.
    Mark,
    /// A byte that tells where it came from. Only the use with this number is checked.
    ByOrigin { only_use: u64 },
    /// The mark for this many origins, and 0 for later ones. No use is checked.
    FirstOrigins(usize),
}

/// A byte whose writer is to be found.
#[derive(Clone)]
pub struct WantedByte {
    /// `None` for stdout.
    pub file: Option<String>,
    pub offset: usize,
}

#[derive(Clone)]
pub struct Orders {
    /// Whether to stop at a memory error, and to look for leaks.
    pub checks_memory: bool,
    pub fill: Fill,
    /// A step is about one statement.
    pub most_steps: u64,
    /// Of CPU time, for a program that spends it inside the library.
    pub most_seconds: u64,
    /// In blocks from malloc.
    pub most_bytes: Option<u64>,
    /// Whether to report which way the run went.
    pub covers: bool,
    pub wanted: Option<WantedByte>,
}

impl Orders {
    /// For a run that only repeats the ordinary one.
    pub const REPEAT: Orders = Orders {
        checks_memory: false,
        fill: Fill::Zero,
        most_steps: 20_000_000,
        most_seconds: 5,
        most_bytes: None,
        covers: false,
        wanted: None,
    };

    pub fn filling(&self, fill: Fill) -> Orders {
        Orders { fill, ..self.clone() }
    }
}

/// As `report.c` reads them.
impl fmt::Display for Orders {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = i32::MAX;
        write!(f, "{} ", u8::from(self.checks_memory))?;
        match self.fill {
            Fill::Zero => write!(f, "0 0 0"),
            Fill::Mark => write!(f, "1 {all} 0"),
            Fill::ByOrigin { only_use } => write!(f, "2 {all} {only_use}"),
            Fill::FirstOrigins(count) => write!(f, "2 {count} 0"),
        }?;
        write!(f, " {} {} {} ", self.most_steps, self.most_seconds, self.most_bytes.unwrap_or(0))?;
        write!(f, "{} ", u8::from(self.covers))?;
        match &self.wanted {
            Some(WantedByte { file, offset }) => {
                write!(f, "{offset} {}", file.as_deref().unwrap_or(""))
            }
            None => write!(f, "-1"),
        }
    }
}
