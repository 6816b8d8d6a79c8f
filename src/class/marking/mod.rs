//! Marks and comments given by hand. The files under `marks/` are the truth, and the results are
//! worked out from them.

pub mod alike;
mod changes;
mod files;
mod items;
mod score;
mod standing;
mod work;

pub use changes::Pen;
pub use files::{FOLDER, Markers, check_name, folder, marks_files};
pub use items::Rubric;
pub use score::{apply, lab_basis, leave_out};
pub use standing::Register;
pub use work::MarkedWork;
