//! Text, time, files, errors and shutdown. Nothing here knows about grading.

pub mod bundle;
pub mod files;
pub mod hash;
pub mod named_bytes;
pub mod problem;
pub mod shutdown;
pub mod text;
pub mod time;
pub mod toml_file;

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($source:expr) => {
        std::sync::LazyLock::new(|| regex_lite::Regex::new($source).expect("a valid pattern"))
    };
}
pub(crate) use pattern;

/// Makes property tests try the same inputs in every run. Outside CI, only the first fifth of them.
#[cfg(test)]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: if std::env::var_os("CI").is_some() { cases } else { cases / 5 },
        rng_seed: proptest::test_runner::RngSeed::Fixed(4),
        failure_persistence: None,
        ..Default::default()
    }
}
