//! Every way in which results are shown. These read the results model and nothing else.

mod board;
mod csv;
pub mod folder;
pub mod gradescope;
pub mod html;
mod overview;
pub mod style;
pub mod summary;
pub mod terminal;
pub mod text;
