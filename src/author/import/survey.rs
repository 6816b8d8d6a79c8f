//! Tells which kind of source a path is, and whether it holds one task or a lab.

use super::folder::Folder;
use super::names::{self, Taken};
use super::paired::{self, Pair};
use super::plan::{ImportedTask, Plan, USUAL_MARKS};
use super::{ImportRequest, classroom, kinds, package, unsw, vpl};
use crate::util::problem::{bad_input, refuse};
use crate::util::{files, text};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::Path;

/// Reads the source. The plan has at least one task, and each task at least one case.
pub fn plan(request: &ImportRequest) -> Result<Plan> {
    let source = request.source;
    let metadata = source.metadata().map_err(|error| {
        bad_input!("{}: cannot read it: {error}; check the path", source.display())
    })?;
    let ending = source.extension().unwrap_or_default().to_ascii_lowercase();
    let mut plan = if let Some(listing) = classroom::listing_in(source) {
        classroom::read(&listing, source, request.task)?
    } else if metadata.is_dir() {
        read_folder(source, request)?
    } else if source.ends_with(package::SETTINGS) || source.ends_with(unsw::LISTING) {
        read_folder(files::folder_of(source), request)?
    } else if vpl::ENDINGS.iter().any(|known| ending == *known) {
        let mut plan = Plan::default();
        let mut folder =
            Folder::scan(files::folder_of(source), request.destination, &mut Default::default())?;
        let name = folder_name(&folder.path)?;
        plan.tasks.push(vpl::read_listing(
            &mut folder,
            &source.file_name().unwrap_or_default().to_string_lossy(),
            &name,
        )?);
        plan
    } else if metadata.is_file() && ["json", "yml", "yaml"].iter().any(|known| ending == *known) {
        classroom::read(source, &classroom::repository_holding(source)?, request.task)?
    } else {
        refuse!(
            "{}: it is neither a folder nor a list of tests, such as autograding.json; name the folder that holds the \
             tests, and unpack an archive first",
            source.display()
        );
    };
    let mut taken = Taken::default();
    for task in &mut plan.tasks {
        task.name = match request.task {
            Some(name) => name.into(),
            None => taken.claim(&names::plain(&task.name, "task")),
        };
    }
    if !plan.is_lab {
        plan.tasks[0].omissions.append(std::mem::take(&mut plan.omissions));
    }
    Ok(plan)
}

/// The name of a folder, even where it is typed as `.`.
pub fn folder_name(path: &Path) -> Result<String> {
    let whole = if path.file_name().is_some() { path.into() } else { path.canonicalize()? };
    Ok(whole.file_name().unwrap_or_default().to_string_lossy().into())
}

fn read_folder(path: &Path, request: &ImportRequest) -> Result<Plan> {
    let mut plan = Plan::default();
    let mut folder = Folder::scan(path, request.destination, &mut plan.omissions)?;
    let name = folder_name(path)?;
    if let Some(read) = kinds::reader_for(&folder.names()) {
        plan.tasks.push(read(folder, &name)?);
        return Ok(plan);
    }
    take_whole_exercises(&mut folder, request, &mut plan)?;
    let pairs = paired::find(&mut folder, &name, request.reference.is_some(), &mut plan.omissions)?;
    let exercises = || pairs.iter().filter_map(Pair::exercise);
    let picked = request.task.and_then(|task| {
        exercises()
            .find(|name| *name == task)
            .or(exercises().find(|name| name.eq_ignore_ascii_case(task)))
    });
    if !plan.tasks.is_empty() || picked.is_some() {
        let wanted = picked.or(request.task).map(String::from);
        take_paired_exercises(&mut folder, pairs, wanted.as_deref(), &mut plan)?;
    } else if pairs.is_empty() {
        refuse!(
            "{}: there are no tests in it; c4grade reads paired files such as 1.in and 1.out, a \
             problem package with its problem.yaml, Classroom's autograding.json, classroom.yml and tests.json, \
             Unity's test_*.c, OSTEP's tests/1.run, UNSW's tests.txt and VPL's .cases{}",
            path.display(),
            plan.omissions.explanation()
        );
    } else if request.task.is_some() || pairs.iter().any(|pair| pair.exercise().is_none()) {
        plan.tasks.push(paired::task(&mut folder, &name, pairs)?);
    } else {
        refuse_labs(path, &pairs)?;
        take_paired_exercises(&mut folder, pairs, None, &mut plan)?;
        plan.notes.push(
            "Each folder is an exercise; --task with a new name would make them one task's groups."
                .into(),
        );
    }
    if plan.is_lab {
        weigh_equally(&mut plan.tasks);
    }
    Ok(plan)
}

/// The folders that each hold a whole exercise of some kind.
fn take_whole_exercises(
    folder: &mut Folder,
    request: &ImportRequest,
    plan: &mut Plan,
) -> Result<()> {
    let files = folder.names();
    let mut children: Vec<&str> =
        files.iter().filter_map(|name| Some(name.split_once('/')?.0)).collect();
    children.dedup();
    for child in children {
        let path = folder.path.join(child);
        let listing = classroom::listing_in(&path);
        let inside = Vec::from_iter(
            folder.names_under(child).iter().map(|name| name[child.len() + 1..].to_owned()),
        );
        let reader = kinds::reader_for(&inside);
        if listing.is_none() && reader.is_none() {
            continue;
        }
        let inner = folder.split_off(child);
        if request.task.is_some_and(|wanted| wanted != child) {
            plan.omissions.add(format!("{child}/"), "not the exercise that --task names");
        } else if let Some(listing) = listing {
            let read = classroom::read(&listing, &path, request.task)?;
            plan.omissions.append(read.omissions);
            plan.tasks.extend(read.tasks);
        } else if let Some(read) = reader {
            plan.tasks.push(read(inner, child)?);
        }
    }
    if let Some(deeper) =
        folder.names().into_iter().find(|name: &String| names::base(name) == package::SETTINGS)
    {
        refuse!(
            "{}: its problem packages are further down; name one, or the folder that holds \
             several, such as {}",
            folder.path.display(),
            folder.path.join(names::parent(names::parent(&deeper))).display()
        );
    }
    Ok(())
}

fn take_paired_exercises(
    folder: &mut Folder,
    pairs: Vec<Pair>,
    wanted: Option<&str>,
    plan: &mut Plan,
) -> Result<()> {
    let mut exercises = BTreeMap::<String, Vec<Pair>>::new();
    for mut pair in pairs {
        match pair.exercise().map(String::from) {
            Some(name) if wanted.is_none_or(|wanted| wanted == name) => {
                pair.folders.remove(0);
                exercises.entry(name).or_default().push(pair);
            }
            Some(name) => {
                plan.omissions.add(format!("{name}/"), "not the exercise that --task names");
            }
            None => plan.omissions.add(pair.input, "a test in no exercise's folder"),
        }
    }
    for (name, pairs) in exercises {
        plan.tasks.push(paired::task(folder, &name, pairs)?);
    }
    plan.is_lab = wanted.is_none();
    Ok(())
}

/// Refuses a folder in which every test is two folders down, or further.
fn refuse_labs(path: &Path, pairs: &[Pair]) -> Result<()> {
    if pairs.iter().any(|pair| pair.folders.len() < 2 || pair.side_depth == Some(1)) {
        return Ok(());
    }
    let mut labs: Vec<&str> = pairs.iter().filter_map(Pair::exercise).collect();
    labs.dedup();
    let steps = pairs[0].input.split_inclusive('/');
    let before: String = steps.take_while(|step| step.trim_end_matches('/') != labs[0]).collect();
    refuse!(
        "{}: it holds labs ({}), and a suite is one lab. Import each by itself, as in\n  \
         c4grade import {} --cases {}/cases\n\
         If each is one exercise with groups of tests, import each with --task instead.",
        path.display(),
        text::listed(&labs, 10),
        text::shell_word(&path.join(before).join(labs[0]).to_string_lossy()),
        names::plain(labs[0], "lab")
    );
}

fn weigh_equally(tasks: &mut [ImportedTask]) {
    for task in tasks.iter_mut().filter(|task| (task.marks() - USUAL_MARKS).abs() > 0.001) {
        let marks = task.marks();
        task.notes
            .push(format!("Its {marks} points are scaled to {USUAL_MARKS}, as in each task."));
        task.scale_to_usual_marks();
    }
}
