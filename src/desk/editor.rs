//! What one marker can do. Each change is to a copy of their own file.

use crate::results::{Comment, Marks, folded};
use crate::score::rubric::{
    self, ItemEdit, MarkedWork, Markers, Marking, MarksFile, Overruling, Register, Rubric,
    StoredComment, Subject,
};
use crate::util::problem::refuse;
use crate::util::text::one_line;
use anyhow::Result;

const LONGEST_TEXT: usize = 4000;

/// One marker, at work on one task or on the lab.
pub struct MarksEditor<'a> {
    subject: Subject<'a>,
    markers: &'a Markers,
    register: &'a Register<'a>,
    marker: &'a str,
    rubric: &'a Rubric,
    /// What is to be saved.
    pub file: MarksFile,
}

impl<'a> MarksEditor<'a> {
    pub fn new(
        subject: Subject<'a>,
        markers: &'a Markers,
        register: &'a Register<'a>,
        marker: &'a str,
    ) -> MarksEditor<'a> {
        let mut file = markers.0.get(marker).cloned().unwrap_or_default();
        file.graded.add(subject.assignment);
        MarksEditor { subject, markers, register, marker, rubric: register.rubric(subject), file }
    }

    /// Their own marking of these files, holding the items that they are shown.
    fn marking(&mut self, work: &MarkedWork<'a>) -> Result<&mut Marking> {
        let Some(files) = work.files.clone().filter(|_| !self.rubric.criteria.is_empty()) else {
            refuse!("There is no rubric here, or no graded program to mark.");
        };
        let items = self.register.items_for(work, self.marker);
        let (assignment, task) = work.subject.keys();
        let all = &mut self.file.markings;
        let earlier =
            all.iter().find(|own| work.is(&own.student, &own.assignment, &own.task, &own.files));
        let marking = Marking {
            student: work.student.id.clone(),
            assignment,
            task,
            files,
            items,
            done: earlier.is_some_and(|own| own.done),
            overrules: earlier.and_then(|own| own.overrules.clone()),
        };
        all.retain(|own| !work.is(&own.student, &own.assignment, &own.task, &own.files));
        let at = all.len();
        all.push(marking);
        Ok(&mut all[at])
    }

    /// Applies an item, or takes it back.
    pub fn toggle(&mut self, work: &MarkedWork<'a>, id: &str) -> Result<()> {
        if !self.rubric.has(id) {
            refuse!("The rubric has no item `{}`.", one_line(id));
        }
        let items = &mut self.marking(work)?.items;
        match items.binary_search(&id.into()) {
            Ok(at) => drop(items.remove(at)),
            Err(at) => items.insert(at, id.into()),
        }
        Ok(())
    }

    /// Only a marking that is done counts.
    pub fn set_done(&mut self, work: &MarkedWork<'a>, is_done: bool) -> Result<()> {
        self.marking(work)?.done = is_done;
        Ok(())
    }

    /// Has their marking count in place of the others that there are now.
    pub fn overrule(&mut self, work: &MarkedWork<'a>) -> Result<()> {
        let finished = self.register.finished(work);
        let highest = finished.iter().map(|signed| signed.entry.revision()).max().unwrap_or(0);
        let others = finished.iter().filter(|signed| signed.marker != self.marker);
        let items = others.map(|signed| signed.entry.items.clone()).collect();
        let marking = self.marking(work)?;
        marking.done = true;
        marking.overrules = Some(Overruling { revision: highest.saturating_add(1), items });
        Ok(())
    }

    /// Changes the item with this id for everyone, or with no id adds one.
    pub fn put_item(
        &mut self,
        criterion: &str,
        id: Option<String>,
        name: &str,
        marks: Marks,
    ) -> Result<()> {
        let name = one_line(checked(name)?);
        let Some(criterion) = self.rubric.criteria.iter().find(|own| own.name == criterion) else {
            refuse!("The rubric has no criterion `{}`.", one_line(criterion));
        };
        let most = criterion.marks;
        if most != Marks::ZERO && (marks > most || marks < Marks::ZERO - most) {
            refuse!("`{}` is worth {most}; write -{most} to {most}.", criterion.name);
        }
        let mut others = criterion.items.iter().filter(|item| Some(&item.id) != id.as_ref());
        if others.any(|item| folded(&item.name) == folded(&name)) {
            refuse!("`{}` has an item of that name already.", criterion.name);
        }
        let id = match id {
            Some(id) if criterion.items.iter().any(|item| item.id == id) => id,
            Some(id) => refuse!("The rubric has no item `{}`.", one_line(id)),
            None => self.unused(criterion.item_id(&name)),
        };
        let (assignment, task) = self.subject.keys();
        let edits = self.markers.0.values().flat_map(|file| file.items.iter().chain(&file.lapsed));
        let earlier =
            edits.filter(|own| own.id == id && self.subject.covers(&own.assignment, &own.task));
        let edit = ItemEdit {
            revision: earlier.map(|edit| edit.revision).max().unwrap_or(0).saturating_add(1),
            was: rubric::stated_marks(self.subject, &id),
            criterion: criterion.name.clone(),
            assignment,
            task,
            id,
            name,
            marks,
        };
        let key = |own: &ItemEdit| (own.assignment.clone(), own.task.clone(), own.id.clone());
        match self.file.items.iter_mut().find(|own| key(own) == key(&edit)) {
            Some(own) => *own = edit,
            None => self.file.items.push(edit),
        }
        Ok(())
    }

    /// An item that was renamed still has the id of its first name.
    fn unused(&self, mut id: String) -> String {
        while self.rubric.has(&id) {
            id.push('+');
        }
        id
    }

    /// `work` is one task's, even in a lab.
    pub fn comment(&mut self, work: &MarkedWork<'a>, comment: Comment) -> Result<()> {
        let Some(files) = work.files.clone() else {
            refuse!("No program was graded here, so there is none to comment on.");
        };
        let (assignment, task) = work.subject.keys();
        let stored = StoredComment {
            student: work.student.id.clone(),
            assignment,
            task,
            files,
            text: checked(&comment.text)?.into(),
            file: comment.file,
            line: comment.line,
        };
        if !self.file.comments.contains(&stored) {
            self.file.comments.push(stored);
        }
        Ok(())
    }

    /// Takes back the marker's own comment, if they made it.
    pub fn uncomment(&mut self, work: &MarkedWork<'a>, comment: &Comment) {
        self.file.comments.retain(|own| {
            let is_there = own.file == comment.file && own.line == comment.line;
            !(is_there
                && own.text == comment.text
                && work.is(&own.student, &own.assignment, &own.task, &own.files))
        });
    }
}

fn checked(text: &str) -> Result<&str> {
    let text = text.trim();
    if text.is_empty() || text.chars().count() > LONGEST_TEXT {
        refuse!("Write some words, of at most {LONGEST_TEXT} characters.");
    }
    Ok(text)
}
