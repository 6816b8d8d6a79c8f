//! Follows `#include "..."` through a program's own files.

use super::{Language, is_header, saved};
use serde::Serialize;
use std::collections::HashSet;

/// Counts the files that are looked for, whether or not they are there.
const MOST_FILES: usize = 200;
const MOST_BYTES: usize = 8 << 20;

/// A path, and the file's bytes.
pub type NamedBytes = (String, Vec<u8>);

/// A name that Windows or macOS would take for one of the program's files.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Alias {
    pub name: String,
    pub target: String,
}

impl Alias {
    /// A file that includes the target. A copy would get past `#pragma once`.
    pub fn forwarder(&self) -> NamedBytes {
        let to_root = "../".repeat(self.name.matches('/').count());
        (self.name.clone(), format!("#include \"{to_root}{}\"\n", self.target).into())
    }
}

/// One `#include "..."` that stays under the root.
pub struct Include {
    /// The path from the root that the compiler will try.
    pub path: String,
    /// The highest folder that it passes through.
    pub via: String,
}

/// Adds what `files` include, and what that includes. `find` may give a file whose path is spelt
/// a little differently. The `Err` says why the program is not worth compiling.
pub fn follow(
    files: &mut Vec<NamedBytes>,
    aliases: &mut Vec<Alias>,
    find: &dyn Fn(&str) -> Option<NamedBytes>,
) -> Result<(), String> {
    let mut sought: HashSet<String> = files.iter().map(|(path, _)| path.clone()).collect();
    sought.extend(aliases.iter().map(|alias| alias.name.clone()));
    let mut next = 0;
    while let Some(includer) = files.get(next) {
        for Include { path: wanted, .. } in included_by(includer) {
            check_size(files, sought.len())?;
            if !sought.insert(wanted.clone()) {
                continue;
            }
            let Some((path, bytes)) = find(&wanted) else { continue };
            if path != wanted {
                aliases.push(Alias { name: wanted, target: path.clone() });
            }
            if !files.iter().any(|(known, _)| *known == path) {
                add(files, path, &bytes)?;
            }
        }
        next += 1;
    }
    Ok(())
}

/// The `Err` says why the program is not worth compiling.
pub fn add(files: &mut Vec<NamedBytes>, path: String, bytes: &[u8]) -> Result<(), String> {
    if let Some(cause) = saved::why_not_c(&path, bytes) {
        files.push((path, Vec::new()));
        return Err(cause);
    }
    files.push((path, saved::for_compiler(bytes)));
    check_size(files, files.len())
}

fn check_size(files: &[NamedBytes], count: usize) -> Result<(), String> {
    let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
    if count > MOST_FILES || bytes > MOST_BYTES {
        return Err(format!(
            "The program has over {MOST_FILES} files, or over {} MB of source. Hand in only what \
             the task needs.",
            MOST_BYTES >> 20
        ));
    }
    Ok(())
}

/// The files that a file asks for.
pub fn included_by((path, bytes): &NamedBytes) -> Vec<Include> {
    let text = String::from_utf8_lossy(bytes);
    if Language::of(path) == Some(Language::Python) {
        let modules = text.lines().flat_map(imported_names);
        return modules.filter_map(|name| resolve(folder(path), &format!("{name}.py"))).collect();
    }
    let names = text.lines().filter_map(quoted_name);
    names.filter_map(|name| resolve(folder(path), name)).collect()
}

fn imported_names(line: &str) -> Vec<String> {
    let names = match line.trim_start().split_once(' ') {
        Some(("import", names)) => names.split(',').collect(),
        Some(("from", name)) => vec![name],
        _ => Vec::new(),
    };
    names
        .iter()
        .filter_map(|name| Some(name.split_whitespace().next()?.replace('.', "/")))
        .collect()
}

fn quoted_name(line: &str) -> Option<&str> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.trim_start().strip_prefix('"')?.split('"').next()
}

fn resolve(folder: &str, name: &str) -> Option<Include> {
    if !is_header(name) && !Language::is_source(&name.to_lowercase()) || name.starts_with('/') {
        return None;
    }
    let mut parts: Vec<&str> = folder.split_terminator('/').collect();
    let mut least_depth = parts.len();
    for part in name.split('/') {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().checked_sub(1)?),
            _ => parts.push(part),
        }
        least_depth = least_depth.min(parts.len());
    }
    let via = parts[..least_depth].iter().map(|part| format!("{part}/")).collect();
    Some(Include { path: parts.join("/"), via })
}

/// The path among these that Windows would open for `wanted`, if there is just one.
pub fn closest<'a>(wanted: &str, paths: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let loose = as_windows_reads(wanted)?.to_lowercase();
    let alike: Vec<&String> = paths.filter(|path| path.to_lowercase() == loose).collect();
    match alike[..] {
        [only] => Some(only),
        _ => alike.into_iter().find(|path| *path == wanted),
    }
}

/// The same path, with `\` taken to part its folders.
pub fn as_windows_reads(path: &str) -> Option<String> {
    Some(resolve("", &path.replace('\\', "/"))?.path)
}

/// Empty, or ending in `/`.
pub fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    &path[folder(path).len()..]
}

/// The innermost folder that holds the files and every way from one to another.
pub fn common_folder(files: &[NamedBytes], aliases: &[Alias]) -> String {
    let paths = files.iter().map(|(path, _)| path).chain(aliases.iter().map(|alias| &alias.name));
    let mut folders: Vec<String> = paths.map(|path| folder(path).to_owned()).collect();
    folders.extend(files.iter().flat_map(included_by).map(|include| include.via));
    let mut common = folders.first().map_or("", String::as_str);
    while !folders.iter().all(|folder| folder.starts_with(common)) {
        common = folder(&common[..common.len() - 1]);
    }
    common.to_owned()
}
