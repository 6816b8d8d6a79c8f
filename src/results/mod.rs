//! What was measured (`outcomes.json`), and the results that are derived from it (`results.json`).
//!
//! Stored files must open in every later release: a field is never renamed or removed, and a new
//! one needs `#[serde(default)]`. Text from students is already printable.

mod appeals;
mod class;
mod flag;
mod grading;
mod identity;
pub mod marks;
pub mod migrate;
mod outcome;
mod rubric;
mod scorecard;
mod similar;
mod submission;
mod view;

pub use appeals::*;
pub use class::*;
pub use flag::*;
pub use grading::*;
pub use identity::*;
pub use marks::{Marks, Parts};
pub use outcome::*;
pub use rubric::*;
pub use scorecard::*;
pub use similar::*;
pub use submission::*;
pub use view::StudentView;

/// Shows a value as it is spelt in JSON.
macro_rules! display_as_serialised {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }
    )*};
}
display_as_serialised!(Layout, MarkingState, Reason, Speaker, Status, Verdict);

fn is_zero<T: Default + PartialEq>(count: &T) -> bool {
    *count == T::default()
}
