//! Rewrites a preprocessed program so that it tells the monitor what it does: each statement that
//! it begins, each variable that it leaves unset, and each value, index and pointer that it uses.
//! `probes.h` has the calls that are put in.

mod declarations;
mod expressions;
mod names;
mod rewriter;
mod sites;
mod statements;
#[cfg(test)]
mod tests;

pub use sites::{Site, Sites, Unset};

use crate::c::expanded::Expanded;
use crate::c::{Sources, syntax};
use crate::util::pattern;
use anyhow::{Context, Result};
use names::DeclaredNames;
use regex_lite::Regex;
use rewriter::Rewriter;
use std::collections::BTreeSet;
use std::sync::LazyLock;
use tree_sitter::Tree;

/// The declarations of the probes, which the monitor defines.
pub const PROBES: &str = include_str!("probes.h");

/// The library's functions that the monitor stands in for.
static REPLACED: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    static NAME: LazyLock<Regex> = pattern!(r"c4g_lib_(\w+)");
    NAME.captures_iter(PROBES).filter_map(|found| Some(found.get(1)?.as_str())).collect()
});

/// A program with probes in it.
pub struct Instrumented {
    pub sources: Sources,
    pub sites: Sites,
    /// Each name that it mentions and does not define, the library's functions among them.
    /// `thread_local` stands for that keyword in any spelling.
    pub outside_names: BTreeSet<String>,
}

/// `outputs` has the preprocessor's output for each unit. `reserved` has the library's functions
/// that the monitor calls, so that a program's own of those names are given others.
/// The `Err` says why the program cannot be instrumented.
pub fn instrument(
    sources: &Sources,
    outputs: &[impl AsRef<[u8]>],
    reserved: &BTreeSet<&str>,
) -> Result<Instrumented> {
    let mut units = Vec::new();
    for output in outputs {
        let mut expanded = Expanded::new(sources, output.as_ref());
        let tree = parse(&mut expanded).context("it is too involved to parse")?;
        let names = DeclaredNames::declared_in(&tree, &expanded.view);
        units.push((expanded, tree, names));
    }
    let shared: Vec<DeclaredNames> = units.iter().map(|(_, _, names)| names.exported()).collect();
    let mut sites = Sites::default();
    let mut files = Vec::new();
    let mut outside_names = BTreeSet::new();
    for (expanded, tree, mut names) in units {
        shared.iter().for_each(|exported| names.import(exported));
        outside_names.extend(names.mentioned.iter().filter(|name| !names.defines(name)).cloned());
        if ["__thread", "_Thread_local"].iter().any(|word| expanded.view.contains(word)) {
            outside_names.insert("thread_local".into());
        }
        // A variable that is `register` has no address to fill.
        let mut text = format!("{PROBES}#define register\n");
        for name in reserved.union(&REPLACED).filter(|name| names.defines(name)) {
            text += &format!("#define {name} c4g_own_{name}\n");
        }
        let rewritten = Rewriter::new(&expanded, &tree, &names, &mut sites).unit(&tree)?;
        files.push((format!("unit{}.c", files.len()), [text.into_bytes(), rewritten].concat()));
    }
    Ok(Instrumented { sources: Sources::from_units(files), sites, outside_names })
}

/// Only a unit that fails to parse is worth a search for functions with no type.
fn parse(expanded: &mut Expanded) -> Option<Tree> {
    let tree = syntax::parse(&expanded.view)?;
    let items = names::children(tree.root_node());
    let has_stray_block = items.iter().any(|item| item.kind() == "compound_statement");
    if !tree.root_node().has_error() && !has_stray_block {
        return Some(tree);
    }
    expanded.add_missing_types();
    syntax::parse(&expanded.view)
}
