//! The autograder zip for Gradescope.

mod libraries;

use super::kit::{self, KitUser};
use crate::c::Language;
use crate::exec::compile::StatedCompiler;
use crate::suite::Suite;
use crate::util::bundle::Bundle;
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use libraries::Library;
use std::path::Path;

/// All that Gradescope needs: its two scripts, this executable with its libraries, and the suite.
pub fn autograder(
    suites: &[Suite],
    compiler: Option<StatedCompiler>,
    visibility: &str,
) -> Result<Bundle> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        refuse!(
            "the autograder holds this executable, and Gradescope runs x86-64 Linux; export it on such a machine"
        );
    }
    let mut bundle = Bundle::default();
    let candidates = match &compiler {
        None => "cc gcc-12 clang".into(),
        Some(stated) if stated.family() == "gcc" => format!("{} gcc gcc-12", stated.command),
        Some(stated) => format!("{} clang", stated.command),
    };
    bundle.add(
        "setup.sh",
        include_str!("setup.sh")
            .replace("@COMPILERS@", &candidates)
            .replace("@TOOLS@", &tools(suites)),
    );
    bundle.add(
        "run_autograder",
        include_str!("run_autograder.sh").replace("@VISIBILITY@", visibility),
    );
    let executable = files::read(Path::new("/proc/self/exe"))?;
    let libraries = libraries::in_use()?;
    if libraries.is_empty() {
        refuse!(
            "this is the static executable, which is for students; export with the one that `cargo install` gives"
        );
    }
    bundle.add("bin/c4grade", include_str!("c4grade.sh"));
    bundle.add("bin/program", executable);
    for Library { name, path } in libraries {
        bundle.add(format!("bin/{name}"), files::read(&path)?);
    }
    for suite in suites {
        kit::pack(&mut bundle, suite, KitUser::Grader)?;
    }
    Ok(bundle)
}

/// The commands that these tasks need besides a C compiler, each of which names its package too.
fn tools(suites: &[Suite]) -> String {
    let mut tools = std::collections::BTreeSet::new();
    for settings in suites.iter().map(|suite| &suite.settings) {
        let programs = settings.custom().programs().into_iter().map(|program| program.file);
        for file in programs.chain([settings.submission.file.clone()]) {
            tools.extend(match Language::of(&file) {
                Some(Language::Cpp) => Some("g++"),
                Some(Language::Python) => Some("python3"),
                _ => None,
            });
        }
        tools.extend(settings.build.iter().flat_map(|build| {
            ["make", "cmake"].into_iter().filter(|tool| build.command.contains(tool))
        }));
    }
    Vec::from_iter(tools).join(" ")
}
