//! The zip that Moodle's "Upload multiple feedback files in a zip" takes.

use crate::results::{Layout, Results, student_page};
use crate::util::bundle::Bundle;
use crate::util::files;
use crate::util::problem::refuse;
use anyhow::Result;
use std::path::Path;

/// With the students who have no participant number, and so get no file.
pub fn bundle(results: &Results, reports: &Path) -> Result<(Bundle, Vec<String>)> {
    if results.layout != Layout::Moodle {
        refuse!(
            "{}: these results are not from a Moodle download; grade that, so that students have Moodle's numbers",
            reports.display()
        );
    }
    let (mut bundle, mut left_out) = (Bundle::default(), Vec::new());
    for student in &results.students {
        let Some(number) = &student.lms_id else {
            left_out.push(student.label());
            continue;
        };
        // Moodle splits the name at underscores, and reads the second part as the number.
        let name = student
            .name
            .as_deref()
            .unwrap_or("Participant")
            .replace(['_', '/', '\\', '.', '~'], " ");
        let page = files::read(&reports.join(student_page(&student.id)))?;
        bundle.add(format!("{}_{number}_assignsubmission_file_report.html", name.trim()), page);
    }
    Ok((bundle, left_out))
}
