//! Earlier years' work, which a class's programs are compared with.

use super::inputs::Inputs;
use super::tasks::Tasks;
use crate::c::is_header;
use crate::lms::download::{self, File, OwnFolders};
use crate::results::{Archived, SourceFile};
use crate::util::problem::refuse;
use crate::util::text;
use anyhow::Result;
use std::collections::{BTreeMap, HashSet};

/// As much as is kept of a student's.
const MOST_BYTES: usize = 60_000;

/// Each program once. Refuses an archive that has none.
pub fn read(inputs: &Inputs, tasks: &Tasks) -> Result<Vec<Archived>> {
    let mut programs = Vec::new();
    let deliverables = inputs.origin()?.deliverables();
    for path in &inputs.run.archive {
        let own = OwnFolders { out: Some(&inputs.reports), others: Vec::new() };
        let class = download::read(&inputs.course.join(path), &own, &deliverables, None)?;
        let before = programs.len();
        for files in class.people.iter().flat_map(|own| &own.attempts).map(|own| &own.files) {
            for task in &tasks.graded {
                let each =
                    by_program(tasks, task, files).into_iter().map(|(name, files)| Archived {
                        task: task.clone(),
                        path: text::one_line(format!(
                            "{}/{name}",
                            path.components().as_path().display()
                        )),
                        files: files.into_iter().filter_map(source_file).collect(),
                    });
                programs.extend(each);
            }
        }
        if programs.len() == before {
            refuse!(
                "{}: there is no program in it for {}; name a folder or a download of earlier work",
                path.display(),
                text::listed(&tasks.graded, 5)
            );
        }
    }
    let mut seen = HashSet::new();
    programs.retain(|own| {
        seen.insert((
            own.task.clone(),
            Vec::from_iter(own.files.iter().map(|own| own.hash.clone())),
        ))
    });
    Ok(programs)
}

/// What seems to be one student may be a whole year, so a program is one file or one folder.
fn by_program<'a>(
    tasks: &Tasks,
    task: &str,
    files: &'a [File],
) -> BTreeMap<&'a str, Vec<&'a File>> {
    let mut programs = BTreeMap::<_, Vec<_>>::new();
    let is_split = tasks.deliverable(task).has_several_files();
    let own = if tasks.graded.len() == 1 && !tasks.is_lab {
        files.iter().collect()
    } else {
        tasks.files_for(task, files)
    };
    for file in own.into_iter().filter(|file| file.is_source() || is_split && is_header(&file.path))
    {
        let folder = file.full_path.rsplit_once('/').filter(|_| is_split);
        programs
            .entry(folder.map_or(file.full_path.as_str(), |(folder, _)| folder))
            .or_default()
            .push(file);
    }
    programs
}

fn source_file(file: &File) -> Option<SourceFile> {
    let bytes = file.read_if_possible()?;
    Some(SourceFile {
        name: text::one_line(&file.path),
        hash: blake3::hash(&bytes).to_string(),
        text: text::excerpt(text::decode(&bytes), MOST_BYTES),
    })
}
