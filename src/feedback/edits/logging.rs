//! An edit that makes a program write down the variables of one line, each time that it comes to it.

use super::names::{NameKind, Names, TypeClass};
use super::{Change, Edit, EditKind, ParsedProgram};
use crate::c::tokens;

/// Stands before and after the values, at the start of stderr.
pub const LOGGED: char = '\u{1}';
const MOST_VALUES: usize = 6;
/// More would pass the limit on what a program writes.
const MOST_VISITS: usize = 20_000;

impl ParsedProgram<'_> {
    /// `None` if the line has no variable that is a number, and has a value before its statement.
    pub fn logging(&self, name: &str, line: usize) -> Option<Edit> {
        let index = self.position(name)?;
        let file = &self.files[index];
        let nodes = file.nodes();
        let statement = nodes.iter().rfind(|node| {
            node.parent().is_some_and(|outer| outer.kind() == "compound_statement")
                && node.kind() != "comment"
                && (node.start_position().row..=node.end_position().row).contains(&(line - 1))
        })?;
        // The variables of a `for` exist only in its body.
        let body = statement
            .child_by_field_name("body")
            .filter(|body| body.kind() == "compound_statement");
        let at = match body.filter(|_| statement.kind() != "switch_statement") {
            Some(body) => body.start_byte() + 1,
            None => statement.start_byte(),
        };
        let names = Names::new(self.sources, &file.text, &nodes);
        let (mut labels, mut values) = (Vec::new(), String::new());
        let all = tokens::split(&file.text);
        for pair in all
            .windows(2)
            .filter(|pair| pair[1].line == line && ![".", "->"].contains(&pair[0].text))
        {
            let found = names.find(pair[1].text, at).filter(|name| name.role == NameKind::Variable);
            let Some(variable) = found else { continue };
            let (conversion, cast) = match variable.class() {
                TypeClass::Integer => ("%ld", "long"),
                TypeClass::Real => ("%g", "double"),
                TypeClass::Other => continue,
            };
            let label = format!("`{}` is {conversion}", variable.text);
            if !labels.contains(&label) && labels.len() < MOST_VALUES {
                labels.push(label);
                values += &format!(", ({cast}){}", variable.text);
            }
        }
        let text = format!(
            "{{ extern int dprintf(int, const char *, ...); extern long lseek(int, long, int); \
             static int c4grade_visits; if (c4grade_visits++ <= {MOST_VISITS}) {{ lseek(2, 0, 0); \
             dprintf(2, c4grade_visits > {MOST_VISITS} ? \"\\1\\1\" : \"\\1{}\\1\"{values}); }} }}",
            labels.join(", ")
        );
        let changes = vec![Change { span: at..at, text }];
        (!labels.is_empty()).then_some(Edit { kind: EditKind::MissingOutput, file: index, changes })
    }
}
