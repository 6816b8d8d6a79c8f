//! Every way in which results are shown. These read the results model and nothing else.

mod board;
mod csv;
pub mod failure;
pub mod folder;
pub mod html;
mod lab;
pub mod listing;
mod outline;
mod overview;
mod rubric;
pub mod score;
mod staff;
pub mod style;
pub mod summary;
pub mod terminal;
pub mod text;
