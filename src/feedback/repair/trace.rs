//! Which part of which statement printed each byte.
//!
//! The bench writes byte 1 around what a statement prints. Within that, byte 2 parts the statement's
//! number, a literal, and then for each conversion its letters, its value and the next literal.

use crate::feedback::edits::switchboard::PlacedPrint;
use std::collections::BTreeMap;

/// A stretch of output.
#[derive(Debug, Clone, PartialEq)]
pub enum Piece {
    /// What the program worked out.
    Value(Vec<u8>),
    /// An index into [`Trace::literals`].
    Literal(usize),
}

/// The text before, between or after the conversions of one format. It may be empty.
#[derive(Debug)]
pub struct Literal {
    /// The number of its statement.
    pub print: usize,
    pub text: Vec<u8>,
    /// The conversion that follows it, if any.
    pub conversion: Vec<u8>,
    /// In how many outputs it is.
    pub uses: usize,
}

/// The outputs of one program on several tests.
#[derive(Debug, Default)]
pub struct Trace {
    /// Those of one statement are together and in order.
    pub literals: Vec<Literal>,
    pub outputs: Vec<Vec<Piece>>,
}

impl Trace {
    /// `None` if the program prints the marks itself.
    pub fn read(marked: &[Vec<u8>], prints: &[PlacedPrint]) -> Option<Trace> {
        let mut trace = Trace::default();
        let mut first_literals = BTreeMap::new();
        for output in marked {
            let mut pieces = Vec::new();
            for (index, part) in output.split(|&byte| byte == 1).enumerate() {
                if index % 2 == 0 {
                    pieces.extend((!part.is_empty()).then(|| Piece::Value(part.into())));
                    continue;
                }
                let fields: Vec<&[u8]> = part.split(|&byte| byte == 2).collect();
                let print: usize = str::from_utf8(fields[0]).ok()?.parse().ok()?;
                let (literals, values) =
                    parts(print, &fields[1..], prints.get(print)?.print.is_constant)?;
                let first = *first_literals.entry(print).or_insert(trace.literals.len());
                let count = literals.len();
                if first == trace.literals.len() {
                    trace.literals.extend(literals);
                }
                trace.literals.get(first + count - 1).filter(|last| last.print == print)?;
                pieces.push(Piece::Literal(first));
                for (offset, value) in values.into_iter().enumerate() {
                    pieces.extend([value, Piece::Literal(first + offset + 1)]);
                }
            }
            let mut is_used = vec![false; trace.literals.len()];
            for piece in &pieces {
                if let Piece::Literal(index) = *piece {
                    is_used[index] = true;
                }
            }
            for (literal, is_used) in trace.literals.iter_mut().zip(is_used) {
                literal.uses += usize::from(is_used);
            }
            trace.outputs.push(pieces);
        }
        Some(trace)
    }

    /// What the program prints on one test, with no marks.
    pub fn plain(&self, index: usize) -> Vec<u8> {
        let pieces = self.outputs[index].iter().flat_map(|piece| match piece {
            Piece::Value(text) => text,
            Piece::Literal(literal) => &self.literals[*literal].text,
        });
        pieces.copied().collect()
    }
}

/// The literals of one call, and the values between them. A constant value is part of a literal.
fn parts(print: usize, fields: &[&[u8]], is_constant: bool) -> Option<(Vec<Literal>, Vec<Piece>)> {
    let (first, rest) = fields.split_first()?;
    let mut literals =
        vec![Literal { print, text: first.to_vec(), conversion: Vec::new(), uses: 0 }];
    let mut values = Vec::new();
    for triple in rest.chunks(3) {
        let [letters, value, next] = *triple else { return None };
        let last = literals.last_mut()?;
        if is_constant || letters == b"%" {
            last.text.extend([value, next].concat());
        } else {
            last.conversion = [b"%", letters].concat();
            values.push(Piece::Value(value.into()));
            literals.push(Literal { print, text: next.into(), conversion: Vec::new(), uses: 0 });
        }
    }
    Some((literals, values))
}
