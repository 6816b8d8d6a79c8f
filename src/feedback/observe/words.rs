//! The monitor's reports of faults, in a student's words. Each is `None` where no line of the
//! student's had a part in it.

use super::faults::{MEMORY_ERROR, MEMORY_LEAK};
use super::{Observer, line_from};
use crate::exec::monitor::instrument::{Site, Unset};
use crate::exec::monitor::{Event, Observations};
use crate::results::Diagnosis;
use crate::util::text::{self, counted};

/// Fewer calls than this fill the stack only with a huge array.
const DEEP_CALLS: i64 = 100;

fn quoted(name: &str) -> String {
    text::code(&text::shortened(&text::one_line(name.trim_start_matches("c4g_own_")), 40))
}

/// What the site is about, or else these words.
fn name_or(site: &Site, otherwise: &str) -> String {
    if site.name.is_empty() { otherwise.into() } else { quoted(&site.name) }
}

pub fn unset_use(observer: &Observer, report: &Observations) -> Option<Diagnosis> {
    let origin = observer.monitor.sites.get(report.origin);
    let Some(site) = observer.own_site(&[report.at.site]) else {
        return unset_dependence(observer, report.origin);
    };
    let source = origin.map_or(String::new(), |origin| {
        let line = line_from(origin, site);
        match origin.makes {
            Some(Unset::Variable) if origin.name == site.name => {
                format!(" ({line} declares it with none)")
            }
            Some(Unset::Variable) => {
                format!(" (it comes from {}, on {line})", quoted(&origin.name))
            }
            Some(Unset::Result) => {
                format!(" ({} ended with no `return`)", quoted(&origin.function))
            }
            _ => format!(" (it comes from malloc on {line}, which sets nothing)"),
        }
    });
    let what = if report.event == Event::UnsetText {
        format!(
            "reads a string as far as a character that was never set{source}; it may lack its `'\\0'`"
        )
    } else {
        format!("uses {} before it has been given a value{source}", name_or(site, "a pointer"))
    };
    observer.diagnosis(Diagnosis::UNSET_VARIABLE, site, &what)
}

pub fn unset_dependence(observer: &Observer, origin: usize) -> Option<Diagnosis> {
    let site = observer.own_site(&[origin])?;
    let what = match site.makes? {
        Unset::Variable => format!(
            "declares {}, which is used before it has been given a value",
            quoted(&site.name)
        ),
        Unset::Block => format!(
            "gets {} from malloc, and part of it is used before it has been given a value",
            name_or(site, "a block")
        ),
        Unset::Result => format!(
            "starts {}, which ends with no `return` though its result is used",
            quoted(&site.function)
        ),
    };
    observer.diagnosis(Diagnosis::UNSET_VARIABLE, site, &what)
}

pub fn leak(observer: &Observer, report: &Observations) -> Option<Diagnosis> {
    let site = observer.own_site(&[report.at.site])?;
    let blocks = counted(usize::try_from(report.value).ok()?, "block");
    let bytes = counted(usize::try_from(report.size).ok()?, "byte");
    let receiver =
        if site.name.is_empty() { String::new() } else { format!(" for {}", quoted(&site.name)) };
    let what =
        format!("allocates memory{receiver} that is lost and never freed ({bytes} in {blocks})");
    observer.diagnosis(MEMORY_LEAK, site, &what)
}

pub fn memory_error(observer: &Observer, report: &Observations) -> Option<Diagnosis> {
    let origin = observer.own_site(&[report.origin]);
    let Some(site) = observer.own_site(&[report.at.site, report.at.caller]) else {
        let what = match report.event {
            Event::Freed | Event::DoubleFree => "frees memory that the task's own code still uses",
            Event::Outside | Event::Index => {
                "makes a block that the task's own code goes outside of"
            }
            _ => return None,
        };
        return observer.diagnosis(MEMORY_ERROR, origin?, what);
    };
    let mut what =
        access_in_words(report, observer.monitor.sites.get(report.at.site)?, site, origin)?;
    if observer.own_site(&[report.at.site]).is_none() {
        what = format!("calls the task's own code, which then {what}");
    }
    observer.diagnosis(MEMORY_ERROR, site, &what)
}

/// `access` is where it happened, and `shown` is the line that the sentence is about.
fn access_in_words(
    report: &Observations,
    access: &Site,
    shown: &Site,
    origin: Option<&Site>,
) -> Option<String> {
    let Observations { value, size, .. } = *report;
    let line = origin.map(|origin| line_from(origin, shown));
    let freer = line.as_deref().map_or("was freed".into(), |line| format!("{line} freed"));
    let maker = line.map_or(String::new(), |line| format!(" on {line}"));
    Some(match report.event {
        Event::Index if size > 0 => {
            let kind = if origin.is_some() { "" } else { "the array " };
            let name = quoted(&access.name);
            format!("uses index {value} of {kind}{name}, where only 0 to {} exist", size - 1)
        }
        Event::Index => {
            format!("uses index {value} of {}, which is outside it", quoted(&access.name))
        }
        Event::Outside if origin.is_some() => {
            let name = origin.filter(|origin| !origin.name.is_empty());
            let name = name.map_or(String::new(), |origin| format!(", {}", quoted(&origin.name)));
            format!("goes outside a block from malloc{maker}{name}, {}", extent(value, size))
        }
        Event::Outside if report.name.is_empty() => "goes outside an array".into(),
        Event::Outside => {
            // What a number is read into with the wrong conversion need be no array.
            let kind = if size <= 4 && value == 0 { "" } else { "an array, " };
            format!("goes outside {kind}{}, {}", quoted(&report.name), extent(value, size))
        }
        Event::Freed if access.name.is_empty() => format!("uses memory that {freer}"),
        Event::Freed => format!("uses {}, whose memory {freer}", quoted(&access.name)),
        Event::DoubleFree => format!("frees the same memory twice: it is what {freer}"),
        Event::BadFree => "frees a pointer that malloc did not return".into(),
        Event::Null if access.name.is_empty() => "uses a pointer that is NULL".into(),
        Event::Null => format!("uses a pointer that is NULL, {}", quoted(&access.name)),
        Event::NoAddress => format!(
            "gives scanf the value of {} where it needs an address; put `&` before the variable",
            quoted(&access.name)
        ),
        Event::DeadLocal if report.name.is_empty() => {
            "uses a local variable that no longer exists".into()
        }
        Event::DeadLocal => {
            format!("uses {}, a local variable that no longer exists", quoted(&report.name))
        }
        _ => return None,
    })
}

fn extent(offset: i64, size: i64) -> String {
    let bytes = counted(size.unsigned_abs() as usize, "byte");
    if offset < 0 {
        format!("before the start of its {bytes}")
    } else {
        format!("which has only {bytes}")
    }
}

pub fn crash(observer: &Observer, report: &Observations) -> Option<Diagnosis> {
    let at = report.at;
    let mut site = observer.own_site(&[at.site, at.caller]);
    let what = match report.event {
        Event::Division => {
            let divisor = observer.monitor.sites.get(at.site)?;
            format!("divides by zero, as {} is 0", quoted(&divisor.name))
        }
        Event::Stack if report.depth > DEEP_CALLS => {
            site = observer.own_site(&[at.caller, at.site]);
            "runs out of stack, with calls inside calls that do not return".into()
        }
        Event::Stack => {
            site = site.or(observer.monitor.sites.main().filter(|_| at.site == 0));
            "runs out of stack; look for a local array that is huge".into()
        }
        Event::Address => {
            format!("uses a bad pointer or index, which leads to {:#x}", report.value)
        }
        Event::Wild => "uses a bad pointer or index".into(),
        _ => "is where the program crashes".into(),
    };
    match site {
        Some(site) => observer.diagnosis(MEMORY_ERROR, site, &what),
        None if matches!(report.event, Event::Address | Event::Wild) => None,
        None => crash_in_staff_code(observer, report),
    }
}

/// The student's last line, if the program went wrong later and outside any call of theirs.
pub fn crash_in_staff_code(observer: &Observer, report: &Observations) -> Option<Diagnosis> {
    let is_staffs = observer.own_site(&[report.at.site, report.at.caller]).is_none();
    let site = observer
        .own_site(&[report.at.last])
        .filter(|_| is_staffs && report.event != Event::Ended)?;
    let what = "is the last of your lines to run before the crash, which is in the task's own code";
    observer.diagnosis(MEMORY_ERROR, site, what)
}
