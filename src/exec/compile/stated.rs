//! The compiler that a task's settings name.

use super::plan::locate;
use crate::util::pattern;
use regex_lite::Regex;
use std::sync::LazyLock;

#[derive(Debug, PartialEq)]
pub struct StatedCompiler {
    /// Only ever a plain name of gcc's or clang's, since settings travel in kits.
    pub command: String,
}

impl StatedCompiler {
    /// From a command such as `gcc-12`, or a line such as "Debian clang version 14.0.6".
    pub fn new(stated: &str) -> Option<StatedCompiler> {
        static COMMAND: LazyLock<Regex> = pattern!(r"\b(gcc|clang)(-\d+)?\b");
        Some(StatedCompiler { command: COMMAND.find(&stated.to_lowercase())?.as_str().into() })
    }

    pub fn is_installed(&self) -> bool {
        locate(&self.command).is_some()
    }

    /// `gcc` or `clang`.
    pub fn family(&self) -> &str {
        self.command.split('-').next().unwrap_or_default()
    }
}
