//! A shape in words, for an instructor to hold against the handout.

use super::Shape;
use super::layout::{Count, Part, has_lines};
use super::relations::{Link, Relation};
use super::values::Values;
use crate::util::text;

impl Shape {
    /// A line for each line of the input, indented where it is repeated.
    pub fn in_words(&self) -> String {
        self.describe(&self.layout.parts, Vec::new()).trim_end().into()
    }

    /// `scope` has the fields that stand before these.
    fn describe(&self, parts: &[Part], mut scope: Vec<usize>) -> String {
        let (mut text, mut was_list) = (String::new(), false);
        for part in parts {
            let is_list = matches!(part, Part::Repeat(..));
            let words = match part {
                Part::LineEnd => "\n".into(),
                Part::Word(field) | Part::Text(field) => {
                    scope.push(*field);
                    format!("{} ({})", self.name(*field), self.field_in_words(*field, &scope))
                }
                Part::Repeat(count, body) if has_lines(body) => {
                    let body = self.describe(body, scope.clone());
                    let lines: String = body.lines().map(|line| format!("  {line}\n")).collect();
                    format!("{} times:\n{lines}", self.count_in_words(count, &scope))
                }
                Part::Repeat(count, body) => {
                    format!(
                        "{} times {}",
                        self.count_in_words(count, &scope),
                        self.describe(body, scope.clone())
                    )
                }
                Part::Command(_, tails) => {
                    let each = tails.iter().map(|(word, tail)| {
                        format!("{} {}", text::one_line(word), self.describe(tail, scope.clone()))
                    });
                    Vec::from_iter(each.map(|own| own.trim_end().to_owned())).join(", or ")
                }
            };
            if !text.is_empty() && !text.ends_with('\n') && words != "\n" {
                text += if is_list || was_list { ", then " } else { " " };
            }
            was_list = is_list;
            text += &words;
        }
        text
    }

    fn count_in_words(&self, count: &Count, scope: &[usize]) -> String {
        match count {
            Count::Open { field, .. } => self.field_in_words(*field, scope),
            Count::Stated { factors, plus } => {
                let product =
                    Vec::from_iter(factors.iter().map(|&at| self.name(scope[at]))).join("*");
                if *plus == 0 { product } else { format!("{product}{plus:+}") }
            }
        }
    }

    fn field_in_words(&self, field: usize, scope: &[usize]) -> String {
        let field = &self.fields[field];
        let range = |least: String, most: String| {
            if least == most { least } else { format!("{least} to {most}") }
        };
        let values = match &field.values {
            Values::Numbers(own) => range(own.write(own.least), own.write(own.most)),
            Values::Choice(words) => Vec::from_iter(words.iter().map(text::one_line)).join(" or "),
            Values::Letters(own) => format!(
                "{} characters from {}",
                range(own.lengths.start().to_string(), own.lengths.end().to_string()),
                text::one_line(alphabet_in_words(&own.alphabet))
            ),
            Values::Forms(_) => {
                let examples =
                    field.seen.iter().map(|own| text::shortened(&text::one_line(own), 30));
                format!("such as {}", Vec::from_iter(examples.take(2)).join(" or "))
            }
        };
        field
            .relations
            .iter()
            .fold(values, |text, &own| format!("{text}, {}", self.relation_in_words(own, scope)))
    }

    fn name(&self, field: usize) -> String {
        ('A'..='Z').nth(field).map_or_else(|| format!("V{field}"), String::from)
    }

    fn relation_in_words(&self, relation: Relation, scope: &[usize]) -> String {
        let (link, other) = match relation {
            Relation::Distinct => return "all different".into(),
            Relation::To(link, place) => (link, self.name(scope[place])),
            Relation::ToLast(link) => (link, "the last".into()),
        };
        match link {
            Link::AtMost => format!("at most {other}"),
            Link::AtLeast => format!("at least {other}"),
            Link::Differs => format!("not {other}"),
            Link::LengthIs => format!("{other} long"),
            Link::SameLength => format!("as long as {other}"),
        }
    }
}

fn alphabet_in_words(alphabet: &[char]) -> String {
    let runs = alphabet.chunk_by(|one, next| *one as u32 + 1 == *next as u32);
    let runs = runs.map(|run| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        short => short.iter().collect(),
    });
    runs.collect()
}
