//! What the monitor sees on a failing input that tells the search for an edit where to look.

use super::faults::CHECK;
use super::look;
use crate::exec::monitor::{Event, Fill};
use crate::feedback::Subject;
use crate::grade::JudgedRun;

#[derive(Default)]
pub struct Clues {
    pub has_overflow: bool,
    /// The name of an array that it goes outside of, which may be empty.
    pub overrun: Option<String>,
    /// The file and line that made, freed or left unset the memory that is at fault.
    pub origin: Option<(String, usize)>,
}

pub fn gather(subject: &Subject, failure: &JudgedRun) -> Clues {
    look(subject, failure, |observer| {
        let plain = observer.run(failure, &CHECK)?.report;
        let marked = observer.run(failure, &CHECK.filling(Fill::Mark))?.report;
        let origin = match marked.event {
            Event::Unset | Event::UnsetText => {
                let fill = Fill::ByOrigin { only_use: marked.uses };
                observer.run(failure, &CHECK.filling(fill))?.report.origin
            }
            _ => plain.origin,
        };
        let indexed = observer.monitor.sites.get(plain.at.site).map(|site| site.name.clone());
        Ok(Clues {
            has_overflow: plain.overflow != 0,
            overrun: match plain.event {
                Event::Index => indexed,
                Event::Outside => Some(plain.name),
                _ => None,
            },
            origin: observer.own_site(&[origin]).map(|site| (site.file.clone(), site.line)),
        })
    })
}
