//! The terminal of a program that has a partner. It passes bytes as they are, and echoes nothing.

use crate::util::shutdown::lock;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, OptionalActions};
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::{Arc, Mutex};

/// What a terminal takes before anyone reads it.
const MOST_TYPED: usize = 1000;

pub struct Terminal {
    /// The program's end.
    pub device: File,
    pub screen: Arc<Screen>,
    untyped: VecDeque<u8>,
    /// How much of the screen the partner has had.
    passed_on: usize,
    /// How much of it had been printed when it was last seen whether it had filled up.
    drained: usize,
}

/// What the program prints. The watchdog reads it too, so that a long turn never blocks for long.
pub struct Screen {
    master: File,
    printed: Mutex<Vec<u8>>,
    most: usize,
}

impl Screen {
    /// Takes in what has been printed, and gives how many bytes that was.
    pub fn read(&self) -> usize {
        let mut printed = lock(&self.printed);
        let before = printed.len();
        let mut piece = [0; 4096];
        while printed.len() <= self.most
            && let Ok(length @ 1..) = (&self.master).read(&mut piece)
        {
            printed.extend(&piece[..length]);
        }
        printed.len() - before
    }

    pub fn is_flooded(&self) -> bool {
        lock(&self.printed).len() > self.most
    }
}

impl Terminal {
    /// It keeps a little over `most` bytes of output.
    pub fn open(most: u64) -> io::Result<Terminal> {
        let master = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?);
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC)?;
        rustix::fs::fcntl_setfl(&master, OFlags::NONBLOCK)?;
        pty::grantpt(&master)?;
        pty::unlockpt(&master)?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let device = rustix::fs::open(pty::ptsname(&master, Vec::new())?, flags, Mode::empty())?;
        let mut settings = termios::tcgetattr(&device)?;
        settings.make_raw();
        termios::tcsetattr(&device, OptionalActions::Now, &settings)?;
        let screen = Screen { master, printed: Mutex::default(), most: most as usize };
        Ok(Terminal {
            device: device.into(),
            screen: screen.into(),
            untyped: VecDeque::new(),
            passed_on: 0,
            drained: 0,
        })
    }

    /// Whether a read would get anything now.
    pub fn has_input(&mut self) -> io::Result<bool> {
        let mut polled = [PollFd::new(&self.device, PollFlags::IN)];
        Ok(poll(&mut polled, Some(&Timespec::default()))? == 1 || self.type_more()?)
    }

    /// Makes room. A thread that seemed at rest may have been waiting for that.
    pub fn may_have_been_full(&mut self) -> bool {
        self.screen.read();
        let printed = lock(&self.screen.printed).len();
        printed - std::mem::replace(&mut self.drained, printed) > MOST_TYPED
    }

    /// For a program that has read all that came before.
    pub fn type_in(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.untyped.extend(bytes);
        self.type_more().map(drop)
    }

    fn type_more(&mut self) -> io::Result<bool> {
        let piece = Vec::from_iter(self.untyped.drain(..self.untyped.len().min(MOST_TYPED)));
        (&self.screen.master).write_all(&piece)?;
        Ok(!piece.is_empty())
    }

    /// What has been taken in since this was last asked.
    pub fn news(&mut self) -> Vec<u8> {
        let printed = lock(&self.screen.printed);
        printed[std::mem::replace(&mut self.passed_on, printed.len())..].into()
    }

    pub fn all_printed(self) -> Vec<u8> {
        self.screen.read();
        std::mem::take(&mut lock(&self.screen.printed))
    }
}
