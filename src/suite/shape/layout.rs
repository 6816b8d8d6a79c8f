//! Where an input's values stand: its lines, lists and counts.

use std::collections::HashSet;

/// A new input is no longer, so that a person can read it.
const MOST_BYTES: usize = 4000;

pub struct Layout {
    pub parts: Vec<Part>,
    pub field_count: usize,
}

/// The numbers in these are those of fields.
#[derive(Clone)]
pub enum Part {
    Word(usize),
    /// A whole line, spaces and all.
    Text(usize),
    LineEnd,
    Repeat(Count, Vec<Part>),
    /// A word that says what follows it.
    Command(usize, Vec<(String, Vec<Part>)>),
}

#[derive(Clone)]
pub enum Count {
    /// The product of the values at these places in the scope, and `plus`.
    Stated { factors: Vec<usize>, plus: i64 },
    /// As many as there are, but for the last words or lines that it `leaves`. The number is a
    /// field that is never written.
    Open { field: usize, leaves: usize },
}

/// A value that later ones can depend on.
#[derive(Clone)]
pub struct InScope {
    pub field: usize,
    pub value: String,
}

/// What stands before a value.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// All but the items of lists that have ended.
    pub scope: &'a [InScope],
    /// Its field's, in the same list.
    pub earlier: &'a Earlier,
}

#[derive(Clone, Default)]
pub struct Earlier {
    pub last: Option<String>,
    pub all: HashSet<String>,
}

pub fn stated_count<'a>(factors: impl Iterator<Item = &'a str>, plus: i64) -> Option<usize> {
    let mut product: i64 = 1;
    for factor in factors {
        product = product.checked_mul(factor.parse::<u32>().ok()?.into())?;
    }
    usize::try_from(product.checked_add(plus)?).ok()
}

pub fn lines_of(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

pub fn has_lines(parts: &[Part]) -> bool {
    parts.iter().any(|part| match part {
        Part::Repeat(_, body) => has_lines(body),
        other => matches!(other, Part::LineEnd),
    })
}

impl Layout {
    /// Gives the fields their numbers.
    pub fn new(mut parts: Vec<Part>) -> Layout {
        let mut field_count = 0;
        number(&mut parts, &mut field_count);
        Layout { parts, field_count }
    }

    /// The fields that say how long a list is.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = Vec::new();
        add_counts(&self.parts, Vec::new(), &mut counts);
        counts
    }

    /// The words that are in no list.
    pub fn single_fields(&self) -> Vec<usize> {
        let words = self.parts.iter();
        words
            .filter_map(|part| if let Part::Word(field) = part { Some(*field) } else { None })
            .collect()
    }

    /// Whether the text is laid out so, and `accepts` each of its values.
    pub fn read(&self, text: &str, accepts: &mut dyn FnMut(usize, &str, Context) -> bool) -> bool {
        let lines = lines_of(text);
        let rest = lines.first().copied().unwrap_or_default();
        let mut reader = Reader { lines: &lines, rest, accepts };
        let is_read = Walk::new(self, &mut reader).parts(&self.parts).is_some();
        is_read && reader.lines.is_empty()
    }

    /// With the values that `next` gives.
    pub fn write(&self, next: &mut dyn FnMut(usize, Context) -> Option<String>) -> Option<String> {
        let mut writer = Writer { text: String::new(), next };
        Walk::new(self, &mut writer).parts(&self.parts)?;
        Some(writer.text.trim_end().into())
    }
}

fn number(parts: &mut [Part], next: &mut usize) {
    for part in parts {
        if let Part::Word(field)
        | Part::Text(field)
        | Part::Command(field, _)
        | Part::Repeat(Count::Open { field, .. }, _) = part
        {
            (*field, *next) = (*next, *next + 1);
        }
        match part {
            Part::Repeat(_, body) => number(body, next),
            Part::Command(_, tails) => tails.iter_mut().for_each(|(_, tail)| number(tail, next)),
            _ => {}
        }
    }
}

fn add_counts(parts: &[Part], mut scope: Vec<usize>, counts: &mut Vec<usize>) {
    for part in parts {
        match part {
            Part::Word(field) | Part::Text(field) => scope.push(*field),
            Part::LineEnd => {}
            Part::Repeat(count, body) => {
                if let Count::Stated { factors, .. } = count {
                    counts.extend(factors.iter().map(|&place| scope[place]));
                }
                add_counts(body, scope.clone(), counts);
            }
            Part::Command(_, tails) => {
                tails.iter().for_each(|(_, tail)| add_counts(tail, scope.clone(), counts))
            }
        }
    }
}

/// What reading and writing do differently. `None` ends the walk.
trait Medium {
    fn value(&mut self, field: usize, is_line: bool, context: Context) -> Option<String>;
    fn line_end(&mut self) -> Option<()>;
    /// How many words or lines are left, if that is known beforehand.
    fn left(&self, of_lines: bool) -> Option<usize>;
    /// The length of an open list, which has been `found` if it is read.
    fn length(&mut self, field: usize, found: Option<usize>, context: Context) -> Option<usize>;
}

struct Walk<'m> {
    medium: &'m mut dyn Medium,
    scope: Vec<InScope>,
    /// By field.
    earlier: Vec<Earlier>,
}

impl<'m> Walk<'m> {
    fn new(layout: &Layout, medium: &'m mut dyn Medium) -> Walk<'m> {
        Walk { medium, scope: Vec::new(), earlier: vec![Earlier::default(); layout.field_count] }
    }

    fn parts(&mut self, parts: &[Part]) -> Option<()> {
        let outer = self.scope.len();
        for part in parts {
            match part {
                Part::Word(field) | Part::Text(field) => {
                    let value = self.value(*field, matches!(part, Part::Text(_)))?;
                    self.scope.push(InScope { field: *field, value });
                }
                Part::LineEnd => self.medium.line_end()?,
                Part::Repeat(count, body) => self.repeat(count, body)?,
                Part::Command(field, tails) => {
                    let word = self.value(*field, false)?;
                    self.parts(&tails.iter().find(|(own, _)| *own == word)?.1)?;
                }
            }
        }
        self.scope.truncate(outer);
        Some(())
    }

    fn value(&mut self, field: usize, is_line: bool) -> Option<String> {
        let earlier = &mut self.earlier[field];
        let value = self.medium.value(field, is_line, Context { scope: &self.scope, earlier })?;
        earlier.last = Some(value.clone());
        earlier.all.insert(value.clone());
        Some(value)
    }

    fn repeat(&mut self, count: &Count, body: &[Part]) -> Option<()> {
        for part in body {
            if let Part::Word(field) | Part::Text(field) = part {
                self.earlier[*field] = Earlier::default();
            }
        }
        let times = match count {
            Count::Stated { factors, plus } => {
                stated_count(factors.iter().map(|&at| self.scope[at].value.as_str()), *plus)?
            }
            Count::Open { field, leaves } => {
                let of_lines = has_lines(body);
                let mut found = self.medium.left(of_lines).map(|_| 0);
                while self.medium.left(of_lines).is_some_and(|left| left > *leaves) {
                    self.parts(body)?;
                    found = found.map(|count| count + 1);
                }
                let context = Context { scope: &self.scope, earlier: &self.earlier[*field] };
                self.medium.length(*field, found, context)? - found.unwrap_or(0)
            }
        };
        (times <= super::MOST_BYTES).then_some(())?;
        (0..times).try_for_each(|_| self.parts(body))
    }
}

struct Reader<'a> {
    /// From the one that is being read.
    lines: &'a [&'a str],
    /// Of that one.
    rest: &'a str,
    accepts: &'a mut dyn FnMut(usize, &str, Context) -> bool,
}

impl Medium for Reader<'_> {
    fn value(&mut self, field: usize, is_line: bool, context: Context) -> Option<String> {
        let value;
        (value, self.rest) = match self.rest.trim_start() {
            _ if is_line => (self.rest, ""),
            "" => return None,
            words => words.split_once(char::is_whitespace).unwrap_or((words, "")),
        };
        (self.accepts)(field, value, context).then(|| value.into())
    }

    /// An empty last line cannot be told from none.
    fn line_end(&mut self) -> Option<()> {
        self.rest.is_empty().then_some(())?;
        self.lines = self.lines.get(1..).unwrap_or_default();
        self.rest = self.lines.first().copied().unwrap_or_default();
        Some(())
    }

    fn left(&self, of_lines: bool) -> Option<usize> {
        // A list leaves one word at most, so there is no need to count them all.
        Some(if of_lines { self.lines.len() } else { self.rest.split_whitespace().take(2).count() })
    }

    fn length(&mut self, field: usize, found: Option<usize>, context: Context) -> Option<usize> {
        found.filter(|count| (self.accepts)(field, &count.to_string(), context))
    }
}

struct Writer<'a> {
    text: String,
    next: &'a mut dyn FnMut(usize, Context) -> Option<String>,
}

impl Medium for Writer<'_> {
    fn value(&mut self, field: usize, _: bool, context: Context) -> Option<String> {
        let value = (self.next)(field, context)?;
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push(' ');
        }
        self.text += &value;
        (self.text.len() <= MOST_BYTES).then_some(value)
    }

    fn line_end(&mut self) -> Option<()> {
        self.text.push('\n');
        (self.text.len() <= MOST_BYTES).then_some(())
    }

    fn left(&self, _: bool) -> Option<usize> {
        None
    }

    fn length(&mut self, field: usize, _: Option<usize>, context: Context) -> Option<usize> {
        (self.next)(field, context)?.parse().ok()
    }
}
