//! The one model of a graded class. `results.json` is this, and every report is drawn from it.
//!
//! Stored files must open in every later release: a field is never renamed or removed, and a new
//! one needs `#[serde(default)]`. Text from students is already printable.

mod appeals;
mod class;
mod identity;
mod lab;
pub mod marks;
mod rubric;
mod run;
mod similar;
mod task;
mod view;

pub use appeals::*;
pub use class::*;
pub use identity::*;
pub use lab::{LabTotal, Scored, shown};
pub use marks::{Marks, Parts};
pub use rubric::*;
pub use run::GradeRun;
pub use similar::*;
pub use task::*;
pub use view::StudentView;
