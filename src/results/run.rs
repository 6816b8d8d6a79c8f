//! How `grade` was called, so that it can be called that way again.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GradeRun {
    /// Where it was run: from the reports folder if that is inside it, so that both can be moved.
    pub folder: String,
    /// From that folder, like the paths among the flags.
    pub submissions: String,
    /// Those that bear on the results, but for the roster, the adjustments and `--reveal`.
    pub flags: Vec<String>,
    pub reveal: bool,
}
