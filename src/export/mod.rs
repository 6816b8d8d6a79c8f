//! What leaves c4grade for other systems and other people.

pub mod bundle;
pub mod gradebook;
pub mod gradescope;
pub mod kit;
pub mod moodle_feedback;
pub mod sources;
