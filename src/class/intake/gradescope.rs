//! Gradescope's export: `submission_<id>/<file>`, with a YAML file that says whose each folder is.

use super::File;
use super::layout::{Claim, Claims};
use crate::util::text;
use crate::util::time::Time;
use yaml_rust2::{Yaml, YamlLoader};

pub const METADATA: &str = "submission_metadata.yml";

pub fn claims(files: &[File]) -> Claims {
    let metadata =
        files.iter().find(|file| file.path == METADATA).and_then(|file| file.read().ok());
    let documents =
        metadata.and_then(|bytes| YamlLoader::load_from_str(&text::decode(&bytes)).ok());
    let Some(metadata) = documents.and_then(|documents| documents.into_iter().next()) else {
        return vec![Vec::new(); files.len()];
    };
    let of_file = |file: &File| {
        let (folder, inner) = file.path.split_once('/').unwrap_or((&file.path, ""));
        if !folder.starts_with("submission_") || file.path == METADATA {
            return Vec::new();
        }
        let time =
            scalar(&metadata[folder][":created_at"]).and_then(|time| Time::parse(&time).ok());
        let of_submitter = |submitter: &Yaml| {
            let (sid, email) = (scalar(&submitter[":sid"]), scalar(&submitter[":email"]));
            let name = scalar(&submitter[":name"]);
            let claim =
                Claim::new(sid.as_deref().or(email.as_deref()).unwrap_or(folder), file, inner);
            let owner = format!("{}/{email:?}/{name:?}", claim.id);
            Claim {
                owner,
                name,
                lms_id: sid,
                other_ids: email.into_iter().collect(),
                time,
                ..claim
            }
        };
        match metadata[folder][":submitters"].as_vec().filter(|submitters| !submitters.is_empty()) {
            Some(submitters) => submitters.iter().map(of_submitter).collect(),
            None => vec![of_submitter(&Yaml::Null)],
        }
    };
    files.iter().map(of_file).collect()
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        Yaml::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
