//! `<assignment>_<username>_attempt_<time>_<file>`, beside a receipt that ends `<time>.txt`.
//!
//! The word `attempt` and the receipt's labels are translated, so only their places are relied on.

use super::File;
use super::claim::{self, Claim, Claims};
use crate::util::{pattern, text};
use regex_lite::Regex;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

/// The parts of a path.
struct Upload<'a> {
    /// `<assignment>_<username>`.
    owner: &'a str,
    time: &'a str,
    /// Absent for a receipt.
    file: Option<&'a str>,
}

/// Whom a receipt is made out to.
struct Account {
    name: String,
    username: String,
}

#[derive(Default)]
struct Receipts {
    /// By owner.
    accounts: HashMap<String, Account>,
    /// What the student called a file, by its path in the download.
    original_names: HashMap<String, String>,
}

/// Whether a name has Blackboard's form.
pub fn is_attempt(name: &str) -> bool {
    upload_in(name).is_some()
}

fn upload_in(path: &str) -> Option<Upload<'_>> {
    static FORM: LazyLock<Regex> =
        pattern!(r"(?s)^([^/]+?)_[^_/\d]+_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))$");
    let found = FORM.captures(path)?;
    let file = found.get(3).map(|file| file.as_str());
    Some(Upload { owner: found.get(1)?.as_str(), time: found.get(2)?.as_str(), file })
}

pub fn claims(files: &[File]) -> Claims {
    let mut receipts = Receipts::default();
    let mut owners = BTreeSet::new();
    for file in files {
        let Some(upload) = upload_in(&file.path) else { continue };
        owners.insert(upload.owner);
        if upload.file.is_none() {
            receipts.add(file, upload.owner);
        }
    }
    let title = title(&owners, &receipts);
    claim::each(files, |file| {
        let upload = upload_in(&file.path)?;
        let account = receipts.accounts.get(upload.owner);
        let username = match account {
            Some(account) => &account.username,
            None => upload.owner.strip_prefix(title).unwrap_or(upload.owner),
        };
        let mut claim = Claim::new(username, file, upload.file.unwrap_or_default());
        if let Some(inner) = &mut claim.file
            && let Some(original) = receipts.original_names.get(&file.path)
        {
            inner.names = vec![original.clone()];
        }
        claim.owner = upload.owner.into();
        claim.student.name = account.map(|account| account.name.clone());
        claim.student.lms_id = Some(username.into());
        claim.time = claim::time_in(upload.time);
        Some(claim)
    })
}

/// With its last underscore. A username may hold underscores too, so a receipt settles where the
/// title ends; without one, it is what all the names share.
fn title<'a>(owners: &BTreeSet<&'a str>, receipts: &Receipts) -> &'a str {
    let stated = owners
        .iter()
        .find_map(|&owner| owner.strip_suffix(&receipts.accounts.get(owner)?.username));
    let first = owners.first().copied().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    stated
        .or_else(|| starts.find(|start| owners.iter().all(|owner| owner.starts_with(start))))
        .unwrap_or_default()
}

impl Receipts {
    fn add(&mut self, receipt: &File, owner: &str) {
        static ACCOUNT: LazyLock<Regex> = pattern!(r"^(.*?)\s*\(([^()]+)\)$");
        let text = text::decode(&receipt.read_if_possible().unwrap_or_default());
        let values: Vec<&str> =
            text.lines().filter_map(|line| Some(line.split_once([':', '：'])?.1.trim())).collect();
        if let Some(found) = values.first().and_then(|first| ACCOUNT.captures(first)) {
            let account = Account { name: found[1].into(), username: found[2].into() };
            self.accounts.insert(owner.into(), account);
        }
        // A receipt quotes the student's comments, so it is believed only about its own attempt.
        let own_start = format!("{}_", receipt.path.trim_end_matches(".txt"));
        for pair in values.windows(2).filter(|pair| pair[1].starts_with(&own_start)) {
            self.original_names.insert(pair[1].into(), pair[0].into());
        }
    }
}
