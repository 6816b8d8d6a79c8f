//! Every way in which results are shown. These read the results model and nothing else.

mod board;
mod csv;
mod failure;
pub mod folder;
pub mod gradescope;
pub mod html;
mod lab;
pub mod listing;
pub mod marking;
mod outline;
mod overview;
mod rubric;
mod score;
mod staff;
pub mod style;
pub mod summary;
pub mod terminal;
pub mod text;
