//! Gradescope's export: `submission_<id>/<file>`, with a YAML file that says whose each folder is.

use super::File;
use super::claim::{self, Claim, Claims};
use crate::results::Team;
use crate::util::text;
use yaml_rust2::{Yaml, YamlLoader};

pub const METADATA: &str = "submission_metadata.yml";

pub fn claims(files: &[File]) -> Claims {
    match metadata(files) {
        Some(metadata) => files.iter().map(|file| claims_on(file, &metadata)).collect(),
        None => vec![Vec::new(); files.len()],
    }
}

/// Whether these are an export's files, with or without a folder around them.
pub fn is_export(files: &[File]) -> bool {
    let Some(top) = files.iter().find_map(|file| file.path.strip_suffix(METADATA)) else {
        return false;
    };
    let is_inside = |file: &File| file.path.starts_with(top) || top.starts_with(&file.path);
    let start = format!("{top}submission_");
    let is_work =
        |file: &File| file.path.strip_prefix(&start).is_some_and(|rest| rest.contains('/'));
    files.iter().all(is_inside) && files.iter().any(is_work)
}

fn metadata(files: &[File]) -> Option<Yaml> {
    let bytes = files.iter().find(|file| file.path == METADATA)?.read_if_possible()?;
    let documents = YamlLoader::load_from_str(&text::decode(&bytes))
        .inspect_err(|error| tracing::debug!("{METADATA} is not YAML: {error}"));
    documents.ok()?.into_iter().next()
}

fn claims_on(file: &File, metadata: &Yaml) -> Vec<Claim> {
    let (folder, inner) = file.path.split_once('/').unwrap_or((&file.path, ""));
    if !folder.starts_with("submission_") || file.path == METADATA {
        return Vec::new();
    }
    let submission = &metadata[folder];
    let submitters = match submission[":submitters"].as_vec() {
        Some(submitters) if !submitters.is_empty() => &submitters[..],
        _ => &[Yaml::Null],
    };
    let mut claims = Vec::new();
    for submitter in submitters {
        let sid = scalar(&submitter[":sid"]);
        let email = scalar(&submitter[":email"]);
        let mut claim =
            Claim::new(sid.as_deref().or(email.as_deref()).unwrap_or(folder), file, inner);
        claim.student.name = scalar(&submitter[":name"]);
        claim.owner = format!("{}/{email:?}/{:?}", claim.student.id, claim.student.name);
        claim.student.lms_id = sid;
        claim.student.other_ids = Vec::from_iter(email);
        claim.student.team =
            (submitters.len() > 1).then(|| Team { name: text::one_line(folder), lms_id: None });
        claim.time = scalar(&submission[":created_at"]).and_then(|time| claim::time_in(&time));
        claims.push(claim);
    }
    claims
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
