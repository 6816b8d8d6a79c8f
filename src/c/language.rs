//! What a program is written in, by the ending of its file.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cpp,
    Python,
}

impl Language {
    /// `None` for a header, or any other file that is not compiled or run by itself.
    pub fn of(path: &str) -> Option<Language> {
        match path.rsplit_once('.')?.1 {
            "c" => Some(Language::C),
            "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Language::Cpp),
            "py" => Some(Language::Python),
            _ => None,
        }
    }

    pub fn is_source(path: &str) -> bool {
        Language::of(path).is_some()
    }

    /// A source's path without its ending.
    pub fn stem(path: &str) -> &str {
        path.rsplit_once('.').filter(|_| Language::is_source(path)).map_or(path, |(stem, _)| stem)
    }
}

pub fn is_header(path: &str) -> bool {
    [".h", ".inc", ".hpp", ".hh"].iter().any(|ending| path.to_lowercase().ends_with(ending))
}

/// Unity's own unit, which needs a file of tests to link.
pub fn is_test_framework(path: &str) -> bool {
    super::includes::file_name(path) == "unity.c"
}

/// Whether `make` would read a file of this name.
pub fn is_makefile(path: &str) -> bool {
    matches!(super::includes::file_name(path), "Makefile" | "makefile" | "GNUmakefile")
}
