//! One text that holds many edits, of which the running program makes those that it is told to.
//!
//! Each site asks `c4grade_pick` which version to run, and 0 is the student's own. Each statement
//! that prints calls a function that is told its number. `switches.h` declares all of these.

use super::prints::Print;
use super::sites::{self, EditSite, Shape};
use super::{Change, Edit, ParsedProgram, changed};
use crate::c::{Sources, tokens};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

/// As in `switches.h`.
pub const MOST_SITES: usize = 16_384;
/// An edit that needs a longer version is left out.
const MOST_VERSION_BYTES: usize = 4000;
/// What the compiler calls a version, before its site and number.
const VERSION_NAME: &str = "c4grade-version-";
/// What it calls the student's own code, before the last site.
const OWN_NAME: &str = "c4grade-own-";

/// One version of one site.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Switch {
    pub site: usize,
    /// Counted from 1.
    pub version: usize,
}

/// A statement that prints, and the index of its file.
pub struct PlacedPrint {
    pub file: usize,
    pub print: Print,
}

/// The sites of a program, and the versions that each has been given.
pub struct Switchboard<'a> {
    pub program: &'a ParsedProgram<'a>,
    /// By the numbers that the running program knows them by.
    pub prints: Vec<PlacedPrint>,
    /// By file and start, and the outer before the inner.
    sites: Vec<EditSite>,
    /// A version that does not compile is blanked, so that the others keep their numbers.
    versions: HashMap<usize, Vec<Option<String>>>,
    version_bytes: usize,
    /// The parts of each file that are left as they are.
    plain: Vec<(usize, Range<usize>)>,
}

impl<'a> Switchboard<'a> {
    /// With no edits so far.
    pub fn new(program: &'a ParsedProgram<'a>) -> Switchboard<'a> {
        let mut sites = Vec::new();
        let mut prints = Vec::new();
        for (index, file) in program.files.iter().enumerate() {
            sites.extend(sites::find(index, file));
            let found = file.nodes().into_iter().filter_map(|node| Print::new(node, &file.text));
            prints.extend(found.map(|print| PlacedPrint { file: index, print }));
        }
        sites.sort_by_key(|site| (site.file, site.span.start, Reverse(site.span.end)));
        sites.truncate(MOST_SITES);
        Switchboard {
            program,
            prints,
            sites,
            versions: HashMap::new(),
            version_bytes: 0,
            plain: Vec::new(),
        }
    }

    /// The site of each of an edit's changes. `None` if it cannot be made as the program runs.
    pub fn sites_for(&self, edit: &Edit) -> Option<Vec<usize>> {
        edit.changes.iter().map(|change| self.site_for(edit.file, change)).collect()
    }

    /// Adds an edit, and gives the switches that make it.
    pub fn add(&mut self, edit: &Edit) -> Option<Vec<Switch>> {
        let sites = self.sites_for(edit)?;
        let mut by_site: BTreeMap<usize, Vec<&Change>> = BTreeMap::new();
        for (change, &own) in edit.changes.iter().zip(&sites) {
            let outermost = sites
                .iter()
                .copied()
                .filter(|&site| self.sites[site].covers(&self.sites[own]))
                .min();
            by_site.entry(outermost.unwrap_or(own)).or_default().push(change);
        }
        let mut texts = by_site
            .keys()
            .map(|&site| &self.program.files[edit.file].text[self.sites[site].span.clone()]);
        // A second `#define` would change the code after it, whichever version runs.
        if texts.any(|text| text.len() > MOST_VERSION_BYTES || text.contains("#define")) {
            return None;
        }
        let mut switches = Vec::new();
        for (site, changes) in by_site {
            let text = self.version(site, changes);
            self.version_bytes += text.len();
            let text = Some(text);
            let versions = self.versions.entry(site).or_default();
            let known = versions.iter().position(|version| *version == text);
            let index = known.unwrap_or(versions.len());
            versions.extend(known.is_none().then_some(text));
            switches.push(Switch { site, version: index + 1 });
        }
        Some(switches)
    }

    /// The innermost site that holds a part of a file.
    pub fn site_around(&self, file: usize, span: &Range<usize>) -> Option<usize> {
        self.site_for(file, &Change { span: span.clone(), text: String::new() })
    }

    /// Whether a site is a statement that still asks for its version with these switches on.
    pub fn is_statement_beside(&self, site: usize, switches: &[Switch]) -> bool {
        let site = &self.sites[site];
        site.shape == Shape::Statement
            && switches.iter().all(|own| !self.sites[own.site].covers(site))
    }

    /// Whether one run can have both.
    pub fn are_compatible(&self, one: Switch, other: Switch) -> bool {
        let [one, other] = [one, other].map(|switch| &self.sites[switch.site]);
        !one.covers(other) && !other.covers(one)
    }

    /// Whether this version has not been dropped.
    pub fn has(&self, switch: Switch) -> bool {
        let site = &self.sites[switch.site];
        self.versions[&switch.site][switch.version - 1].is_some()
            && !self.is_plain(site.file, site.span.start)
    }

    /// Drops the versions that the compiler finds fault with, and counts them. If it is the student's
    /// own code that does not build so, or this `is_last_chance`, the whole function goes without switches.
    pub fn drop_named(&mut self, files: &BTreeSet<String>, is_last_chance: bool) -> usize {
        let versions =
            files.iter().filter_map(|name| name.strip_prefix(VERSION_NAME)?.split_once('-'));
        let versions = Vec::from_iter(versions.filter_map(|(site, version)| {
            Some((site.parse::<usize>().ok()?, version.parse::<usize>().ok()?.checked_sub(1)?))
        }));
        let texts = versions
            .iter()
            .filter_map(|(site, version)| self.versions.get(site)?.get(*version)?.clone());
        let texts = BTreeSet::from_iter(texts.map(|text| text.trim().to_owned()));
        // gcc reports an unknown name once in a function, so the same text goes wherever it is.
        for version in self.versions.values_mut().flatten() {
            version.take_if(|text| texts.contains(text.trim()));
        }
        if !texts.is_empty() && !is_last_chance {
            return texts.len();
        }
        let own = files.iter().filter_map(|name| name.strip_prefix(OWN_NAME)?.parse().ok());
        let sites = own
            .chain(versions.iter().map(|&(site, _)| site))
            .filter_map(|site| self.sites.get(site));
        let parts = Vec::from_iter(
            sites.map(|site| (site.file, self.program.files[site.file].part_at(site.span.start))),
        );
        self.plain.extend_from_slice(&parts);
        parts.len()
    }

    /// Drops the versions that use a name, such as that of a function which an `#if` leaves out.
    pub fn drop_using(&mut self, name: &str) -> usize {
        let has_name = |text: &mut String| tokens::split(text).iter().any(|own| own.text == name);
        self.versions.values_mut().flatten().filter_map(|version| version.take_if(has_name)).count()
    }

    fn is_plain(&self, file: usize, at: usize) -> bool {
        self.plain.iter().any(|(own, span)| *own == file && (span.start..=span.end).contains(&at))
    }

    /// How much text the edits so far have added.
    pub fn version_bytes(&self) -> usize {
        self.version_bytes
    }

    /// The same sites with no edits, for another build.
    pub fn emptied(&self) -> Switchboard<'a> {
        Switchboard { plain: self.plain.clone(), ..Switchboard::new(self.program) }
    }

    /// Sites are numbered from 0 up to this.
    pub fn site_count(&self) -> usize {
        self.sites.len()
    }

    /// The program with a switch at every site.
    pub fn sources(&self) -> Sources {
        let mut sources = self.program.sources.clone();
        for (index, file) in self.program.files.iter().enumerate() {
            let mut ends = Vec::new();
            let mut gaps = Vec::new();
            let mut starts = Vec::new();
            for (number, site) in self.sites.iter().enumerate() {
                if site.file != index || self.is_plain(index, site.span.start) {
                    continue;
                }
                let [start, end] = self.around(number);
                if site.span.is_empty() {
                    gaps.push(inserted(site.span.start, start + &end));
                } else {
                    starts.push(inserted(site.span.start, start));
                    ends.push(inserted(site.span.end, end));
                }
            }
            ends.reverse();
            // Of those at one byte, this is the order in which they must come.
            let all = [ends, gaps, starts, self.print_numbers(index, 0..file.text.len())].concat();
            let text = changed(&file.text, 0..file.text.len(), all.iter().collect());
            sources = sources.with_file(&file.name, &file.saved.encode(&text));
        }
        sources
    }

    fn site_for(&self, file: usize, change: &Change) -> Option<usize> {
        let end = self
            .sites
            .partition_point(|site| (site.file, site.span.start) <= (file, change.span.start));
        let mut earlier = (0..end).rev().take_while(|&index| self.sites[index].file == file);
        earlier.find(|&index| self.sites[index].can_hold(change))
    }

    fn version(&self, site: usize, changes: Vec<&Change>) -> String {
        let EditSite { file, span, .. } = &self.sites[site];
        let numbers = self.print_numbers(*file, span.clone());
        let mut all = changes.clone();
        for pair in numbers.chunks(2) {
            let name = Change { span: pair[0].span.start..pair[1].span.start, text: String::new() };
            if !changes.iter().any(|change| change.overlaps(&name)) {
                all.extend(pair);
            }
        }
        changed(&self.program.files[*file].text, span.clone(), all)
    }

    /// Two changes for each statement that prints, which turn `printf(` into `c4grade_printf(7, `.
    fn print_numbers(&self, file: usize, part: Range<usize>) -> Vec<Change> {
        let mut changes = Vec::new();
        for (number, PlacedPrint { file: own, print }) in self.prints.iter().enumerate() {
            if *own == file
                && part.contains(&print.span.start)
                && !self.is_plain(file, print.span.start)
            {
                changes.push(inserted(print.head.start, "c4grade_".into()));
                changes.push(inserted(print.after_bracket, format!("{number}, ")));
            }
        }
        changes
    }

    /// The text before a site, and the text after it.
    fn around(&self, site: usize) -> [String; 2] {
        let shape = self.sites[site].shape;
        let cast = match shape {
            Shape::Test => "!!",
            Shape::Effect => "(void)",
            _ => "",
        };
        let mut others = String::new();
        for (index, text) in self.versions.get(&site).into_iter().flatten().enumerate() {
            let Some(text) = text else { continue };
            let text =
                if shape == Shape::Unset { text.trim_start_matches([' ', '=']) } else { text };
            let version = index + 1;
            let named = format!("\n#line 1 \"{VERSION_NAME}{site}-{version}\"\n");
            let is_chosen = format!("c4grade_versions[{site}] == {version}");
            others += &match shape {
                Shape::Statement | Shape::Gap => format!("{named}if ({is_chosen}) {{ {text}\n}}"),
                _ => format!("{named}{is_chosen} ? {cast}({text}\n) :"),
            };
        }
        let own_name = format!("\n#line 1 \"{OWN_NAME}{site}\"\n");
        others += &own_name;
        let is_own = format!("!c4grade_pick({site})");
        let [start, end] = match shape {
            Shape::Statement | Shape::Gap => {
                [format!("{{ if ({is_own}) {{"), format!("}} else {{ {others} }} }}")]
            }
            // It may be a struct, so only the student's own value can end the chain.
            Shape::Value => [format!("((void)c4grade_pick({site}), {others} ("), "))".into()],
            Shape::Unset => [format!(" = ({is_own} ? 0"), format!(" : {others} 0)")],
            _ => [format!("({is_own} ? {cast}("), format!(") : {others} {cast}0)")],
        };
        [own_name + &start, end]
    }
}

fn inserted(at: usize, text: String) -> Change {
    Change { span: at..at, text }
}
