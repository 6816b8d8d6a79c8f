//! The autograder zip for Gradescope.

use super::kit::{self, Reader};
use crate::suite::Suite;
use crate::util::bundle::Bundle;
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::path::Path;

pub fn autograder(suite: &Suite, visibility: &str) -> Result<Bundle> {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        refuse!(
            "the autograder holds this executable, and Gradescope runs x86-64 Linux; export it on such a machine"
        );
    }
    let mut bundle = Bundle::default();
    bundle.add("setup.sh", include_str!("setup.sh"));
    bundle.add(
        "run_autograder",
        include_str!("run_autograder.sh").replace("@VISIBILITY@", visibility),
    );
    bundle.add("bin/c4grade", include_str!("c4grade.sh"));
    bundle.add("bin/program", files::read(Path::new("/proc/self/exe"))?);
    let maps =
        std::fs::read_to_string("/proc/self/maps").context("cannot list the libraries in use")?;
    let mapped: BTreeSet<&str> =
        maps.lines().filter_map(|line| Some(&line[line.find('/')?..])).collect();
    for path in mapped {
        let name = path.rsplit('/').next().unwrap_or_default();
        let Some((stem, version)) = name.split_once(".so") else { continue };
        let major: String = version.split_inclusive('.').take(2).collect();
        let name = if stem.starts_with("ld-") {
            "loader".into()
        } else {
            format!("{stem}.so{}", major.trim_end_matches('.'))
        };
        bundle.add(format!("bin/{name}"), files::read(Path::new(path))?);
    }
    kit::pack(&mut bundle, suite, Reader::Grader)?;
    Ok(bundle)
}
