//! Many students fail a case in just the same way, and a large class's outcomes fit in memory only if
//! each way is kept once.

use crate::results::{CaseOutput, Failure, Outcome};
use crate::util::hash;
use crate::util::shutdown::lock;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

#[derive(Default)]
pub struct Repeats {
    names: Known<str>,
    outputs: Known<CaseOutput>,
    failures: Known<Failure>,
}

/// By hash.
type Known<T> = Mutex<HashMap<blake3::Hash, Arc<T>>>;

impl Repeats {
    pub fn share(&self, outcome: &mut Outcome) {
        for case in &mut outcome.cases {
            share(&self.names, &mut case.name);
            case.output.iter_mut().for_each(|own| share(&self.outputs, own));
        }
        // The list still has the room that whole failures took in it.
        outcome.failures.shrink_to_fit();
        outcome.failures.iter_mut().for_each(|own| share(&self.failures, own));
    }
}

fn share<T: Serialize + ?Sized>(known: &Known<T>, value: &mut Arc<T>) {
    // JSON names its fields, so that one which is left out cannot pass for another.
    let key = hash::digest(&serde_json::to_string(&**value).expect("plain data always serialises"));
    *value = lock(known).entry(key).or_insert_with(|| value.clone()).clone();
}
