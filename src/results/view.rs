//! What a student may be handed.

use super::{Student, is_hidden};

impl Student {
    /// What this student may be handed.
    pub fn own_view(&self, reveal_hidden: bool) -> Student {
        let mut student = self.clone();
        for task in &mut student.tasks {
            task.flags.clear();
            task.failures
                .iter_mut()
                .chain(&mut task.smallest_failure)
                .for_each(|f| f.for_staff.clear());
            if let Some(source) = &mut task.source {
                (source.shape, source.text) = (None, None);
            }
            if !reveal_hidden {
                task.cases.retain(|case| !is_hidden(&case.name));
                task.failures.retain(|failure| !failure.is_hidden());
            }
        }
        student
    }
}
