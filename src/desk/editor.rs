//! What one marker can do. Each change is to a copy of their own file.

use crate::results::{Comment, Item, Marks, folded};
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
        self.edit(&criterion.name, Item { id, name, marks }, false);
        Ok(())
    }

    /// Takes back an item that a marker added, from everyone.
    pub fn remove_item(&mut self, id: &str) -> Result<()> {
        let added = self
            .rubric
            .criteria
            .iter()
            .filter(|_| rubric::stated_marks(self.subject, id).is_none());
        let mut items = added.flat_map(|own| own.items.iter().map(move |item| (own, item)));
        let Some((criterion, item)) = items.find(|(_, item)| item.id == id) else {
            refuse!("Only an item that was added in this page can be removed here.");
        };
        self.edit(&criterion.name, item.clone(), true);
        Ok(())
    }

    fn edit(&mut self, criterion: &str, Item { id, name, marks }: Item, removed: bool) {
        let (assignment, task) = self.subject.keys();
        let edits = self.markers.0.values().flat_map(|file| file.items.iter().chain(&file.lapsed));
        let earlier =
            edits.filter(|own| own.id == id && self.subject.covers(&own.assignment, &own.task));
        let edit = ItemEdit {
            revision: earlier.map(|edit| edit.revision).max().unwrap_or(0).saturating_add(1),
            was: rubric::stated_marks(self.subject, &id),
            criterion: criterion.into(),
            removed,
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
    }

    /// An item that was renamed still has the id of its first name.
    fn unused(&self, mut id: String) -> String {
        while self.rubric.has(&id) || self.rubric.removed.contains(&id) {
            id.push('+');
        }
        id
    }

    /// `work` is one task's, even in a lab.
    pub fn comment(
        &mut self,
        work: &MarkedWork<'a>,
        comment: Comment,
        shared_from: Option<String>,
    ) -> Result<()> {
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
            shared_from,
        };
        if !self.file.comments.contains(&stored) {
            self.file.comments.push(stored);
        }
        Ok(())
    }

    /// Rewords the marker's own comment, or with no `text` takes it back. That is done to its copies too,
    /// or else it is no longer one of them.
    pub fn reword(
        &mut self,
        work: &MarkedWork<'a>,
        old: &Comment,
        text: Option<&str>,
        with_copies: bool,
    ) -> Result<()> {
        let text = text.map(checked).transpose()?;
        let is_it = |own: &StoredComment| {
            (&own.file, own.line, &own.text) == (&old.file, old.line, &old.text)
                && work.is(&own.student, &own.assignment, &own.task, &own.files)
        };
        let Some(first) = self.file.comments.iter().find(|own| is_it(own)).cloned() else {
            refuse!("That comment is no longer there.");
        };
        self.file.comments.retain_mut(|own| {
            let is_changed = is_it(own) || with_copies && own.is_copy_of(&first);
            if let Some(text) = text.filter(|_| is_changed) {
                own.text = text.into();
                own.shared_from.take_if(|_| !with_copies);
            }
            !is_changed || text.is_some()
        });
        Ok(())
    }
}

fn checked(text: &str) -> Result<&str> {
    let text = text.trim();
    if text.is_empty() || text.chars().count() > LONGEST_TEXT {
        refuse!("Write some words, of at most {LONGEST_TEXT} characters.");
    }
    Ok(text)
}
