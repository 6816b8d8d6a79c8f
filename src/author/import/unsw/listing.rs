//! The syntax of `tests.txt`: on each line an optional label, and then `name=value` with Python's literals.

use crate::suite::task::InvalidInput;
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Text(String),
    /// With no quotation marks.
    Words(Vec<String>),
    List(Vec<String>),
    Map(Vec<(String, String)>),
    /// Such as an f-string, which only Python can work out.
    Computed,
}

pub type Parameters = BTreeMap<String, Value>;

/// Each test's label and parameters, with those that lines with no label had set by its first line.
pub fn parse(text: &str) -> Result<Vec<(String, Parameters)>, InvalidInput> {
    let mut reader = Reader { rest: text };
    let (mut shared, mut tests) = (Parameters::new(), Vec::<(String, Parameters)>::new());
    while !reader.rest.is_empty() {
        let line = text[..text.len() - reader.rest.len()].matches('\n').count() + 1;
        let fault = || InvalidInput {
            line,
            cause: "it is not a label and `name=value` pairs; correct it".into(),
        };
        let (label, parameters) = reader.line().ok_or_else(fault)?;
        let Some(label) = label else {
            shared.extend(parameters);
            continue;
        };
        match tests.iter_mut().find(|(own, _)| own == label) {
            Some((_, known)) => known.extend(parameters),
            None => {
                tests.push((label.into(), shared.clone().into_iter().chain(parameters).collect()))
            }
        }
    }
    Ok(tests)
}

struct Reader<'t> {
    rest: &'t str,
}

impl<'t> Reader<'t> {
    fn line(&mut self) -> Option<(Option<&'t str>, Parameters)> {
        let label = (!self.is_at_line_end() && !self.is_at_name()).then(|| self.word());
        let mut parameters = Parameters::new();
        while !self.is_at_line_end() {
            let (name, rest) = self.rest.split_once('=').filter(|_| self.is_at_name())?;
            self.rest = rest.trim_start_matches([' ', '\t']);
            parameters.insert(name.trim().into(), self.value()?);
        }
        self.rest = self.rest.split_once('\n').map_or("", |(_, next)| next);
        Some((label, parameters))
    }

    fn is_at_line_end(&mut self) -> bool {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        self.rest.is_empty() || self.rest.starts_with(['\n', '#'])
    }

    fn is_at_name(&self) -> bool {
        let after = self.rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        after.len() < self.rest.len() && after.trim_start_matches([' ', '\t']).starts_with('=')
    }

    fn word(&mut self) -> &'t str {
        let word;
        (word, self.rest) =
            self.rest.split_at(self.rest.find([' ', '\t', '\n']).unwrap_or(self.rest.len()));
        word
    }

    fn value(&mut self) -> Option<Value> {
        if self.rest.starts_with('[') {
            return self.items(']').map(Value::List);
        }
        if self.rest.starts_with('{') {
            return Some(Value::Map(
                self.items('}')?
                    .chunks_exact(2)
                    .map(|pair| (pair[0].clone(), pair[1].clone()))
                    .collect(),
            ));
        }
        if self.rest.starts_with("f'") || self.rest.starts_with("f\"") {
            self.rest = &self.rest[1..];
            return self.string().map(|_| Value::Computed);
        }
        if self.rest.strip_prefix('r').unwrap_or(self.rest).starts_with(['"', '\'']) {
            return self.string().map(Value::Text);
        }
        let mut words = Vec::new();
        while !self.is_at_line_end() && !self.is_at_name() {
            words.push(self.word().into());
        }
        Some(Value::Words(words))
    }

    fn items(&mut self, close: char) -> Option<Vec<String>> {
        let mut items = Vec::new();
        self.rest = &self.rest[1..];
        loop {
            self.rest =
                self.rest.trim_start_matches(|c: char| c.is_whitespace() || ",:".contains(c));
            if let Some(rest) = self.rest.strip_prefix(close) {
                self.rest = rest;
                return Some(items);
            }
            let digits = self.rest.find(|c: char| !c.is_ascii_digit() && !"-.".contains(c))?;
            let number = self.rest[..digits].to_owned();
            self.rest = &self.rest[digits..];
            items.push(if digits > 0 { number } else { self.string()? });
        }
    }

    fn string(&mut self) -> Option<String> {
        let unraw = self.rest.strip_prefix('r');
        let start = unraw.unwrap_or(self.rest);
        let quote =
            ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| start.starts_with(quote))?;
        let (mut signs, mut text) = (start[quote.len()..].chars(), String::new());
        while !signs.as_str().starts_with(quote) {
            let sign = signs.next()?;
            match (sign == '\\').then(|| signs.next()).flatten() {
                None => text.push(sign),
                Some(next) if unraw.is_some() => text.extend([sign, next]),
                Some('\n') => {}
                Some('n') => text.push('\n'),
                Some('t') => text.push('\t'),
                Some('r') => text.push('\r'),
                Some('x') => text.push(
                    u8::from_str_radix(&String::from_iter(signs.by_ref().take(2)), 16).ok()?.into(),
                ),
                Some(next @ ('\\' | '\'' | '"')) => text.push(next),
                Some('0'..='7' | 'a' | 'b' | 'f' | 'v' | 'u' | 'U' | 'N') => return None,
                Some(next) => text.extend([sign, next]),
            }
        }
        self.rest = &signs.as_str()[quote.len()..];
        Some(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_with_no_label_holds_from_there_on() {
        let tests = parse(
            "a x=1\nfiles=a.c b.c # two\nb y=\"\"\"p\nq\\t\"\"\" z=['i', 2]\nb x={'k': r'\\n'}\n",
        )
        .unwrap();
        assert_eq!(Vec::from_iter(tests[0].1.keys()), ["x"]);
        let words = |list: &[&str]| Vec::from_iter(list.iter().map(|word| word.to_string()));
        let second = [
            Value::Words(words(&["a.c", "b.c"])),
            Value::Map(vec![("k".into(), "\\n".into())]),
            Value::Text("p\nq\t".into()),
            Value::List(words(&["i", "2"])),
        ];
        assert_eq!(Vec::from_iter(tests[1].1.values().cloned()), second);
        assert_eq!(parse("a x=1\nb y='open").unwrap_err().line, 2);
    }
}
