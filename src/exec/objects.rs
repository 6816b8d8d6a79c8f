//! Units that are compiled by themselves. Staff's are the same for many programs, and are kept.

use super::compile::Build;
use super::machine::{Machine, Shared};
use crate::c::{Language, Sources};
use crate::util::shutdown::lock;
use anyhow::{Result, anyhow};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

/// Those that include a student's own header may each be used once.
const MOST_KEPT: usize = 256;

type Slot = Arc<OnceLock<Result<Build, String>>>;

#[derive(Default)]
pub struct SharedObjects(Mutex<HashMap<blake3::Hash, Slot>>);

impl Machine {
    /// The object file of one unit is the build's `executable`.
    pub fn object(&self, sources: &Sources, unit: &str, flags: &[String]) -> Result<Build> {
        self.shared.object(sources, unit, flags)
    }
}

impl Shared {
    fn object(&self, sources: &Sources, unit: &str, flags: &[String]) -> Result<Build> {
        let flags = [flags, &["-c".into()]].concat();
        // What is included through such a folder cannot be told from a unit's text.
        if !sources.is_provided(unit)
            || flags.iter().any(|flag| flag.starts_with("-I"))
                && sources.unit_alone(unit).lacks_an_include()
        {
            return self.compile(&sources.with_units(&[unit]), &flags);
        }
        let alone = sources.unit_alone(unit);
        let key = crate::util::hash::digest(&(&alone, &flags));
        let mut kept = lock(&self.shared_objects.0);
        let has_room = kept.len() < MOST_KEPT || kept.contains_key(&key);
        let slot = if has_room { kept.entry(key).or_default().clone() } else { Slot::default() };
        drop(kept);
        let build =
            slot.get_or_init(|| self.compile(&alone, &flags).map_err(|cause| format!("{cause:#}")));
        build.clone().map_err(|cause| {
            lock(&self.shared_objects.0).remove(&key);
            anyhow!(cause)
        })
    }

    /// The same program, with an object file for each of staff's units that compiles by itself.
    pub(super) fn with_staffs_objects(
        &self,
        sources: &Sources,
        flags: &[String],
    ) -> Result<Sources> {
        // A file among the flags may change what any unit means.
        let names_file = flags
            .iter()
            .any(|flag| flag == "-c" || Language::is_source(flag) || flag.ends_with(".o"));
        let mut whole = sources.clone();
        let mut units = Vec::new();
        for unit in sources.units() {
            let is_shared =
                !names_file && sources.is_provided(unit) && sources.language() == Language::C;
            let object = is_shared.then(|| self.object(sources, unit, flags)).transpose()?;
            match object.and_then(|build| build.executable) {
                Some(bytes) => {
                    let name = format!("c4grade-{}.o", units.len());
                    whole = whole.with_file(&name, &bytes);
                    units.push(name);
                }
                None => units.push(unit.into()),
            }
        }
        let is_changed = whole.files().len() > sources.files().len();
        units.sort_by_key(|unit| unit.ends_with(".o"));
        Ok(if is_changed { whole.with_units(&units) } else { whole })
    }
}
