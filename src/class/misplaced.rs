//! Notices a build that failed for want of a file which exists, though not where it looked.

use crate::lms::download::File;
use crate::results::{Flag, Reason};
use crate::suite::Suite;
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::sync::LazyLock;

/// A build gets only its own folder, so it may work on the student's machine. `all` are the
/// files of the attempt.
pub fn sought_by_build(suite: &Suite, messages: &str, all: &[File]) -> Option<Flag> {
    static SOUGHT: LazyLock<Regex> = pattern!(
        r"No rule to make target [`']([^']+)'|(\S+): No such file or directory|'([^']+)' file not found"
    );
    suite.settings.build.as_ref()?;
    let tests = suite.test_files();
    let exists = |path: &&str| {
        let name = path.rsplit('/').next().unwrap_or(path);
        let mut provided = suite.provided.iter().filter_map(|(own, _)| own.rsplit('/').next());
        all.iter().any(|file| file.is_called(name))
            || provided.any(|own| own == name)
            || tests.iter().any(|file| file.name == name)
    };
    let sought = SOUGHT.captures_iter(messages);
    let mut paths =
        sought.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()));
    let path = text::code(&text::one_line(paths.find(exists)?));
    Some(
        Reason::UnseenBuild
            .flag(format!("its build lacks {path}, and there is such a file elsewhere")),
    )
}
