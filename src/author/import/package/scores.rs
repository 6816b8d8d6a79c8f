//! A package's folders of cases become groups, with the scores that it states.

use super::data::{CaseOrigin, Data, SAMPLE, SECRET};
use crate::author::import::names;
use crate::author::import::plan::ImportedTask;
use anyhow::Result;
use std::collections::BTreeSet;

/// What `secret` is worth where a package of 2025-09 does not say.
const USUAL_SCORE: f64 = 100.0;
const SHARED: &str = "a group's cases share its marks equally, so passing some earns some";

/// How a package turns verdicts into a score.
#[derive(Clone, Copy, PartialEq)]
pub enum Scoring {
    PassFail,
    Graders,
    MaxScores,
}

/// The folder whose cases are marked together.
struct Scored<'a> {
    path: &'a str,
    marks: f64,
    /// Whether the source adds up its cases, as c4grade does.
    is_sum: bool,
}

/// `places` has one item for each of the task's cases.
pub fn set_groups(
    task: &mut ImportedTask,
    data: &Data,
    places: &[CaseOrigin],
    scoring: Scoring,
) -> Result<()> {
    let is_scoring = scoring != Scoring::PassFail;
    let mut last: Option<Scored> = None;
    for (index, place) in places.iter().enumerate() {
        let folder = names::parent(&place.path);
        let is_new = index == 0 || names::parent(&places[index - 1].path) != folder;
        let scored = match last.take().filter(|_| !is_new) {
            Some(same) => same,
            None if !is_scoring => Scored { path: folder, marks: 0.0, is_sum: true },
            None if scoring == Scoring::Graders => by_graders(folder, data, places)?,
            None => by_max_score(folder, data)?,
        };
        let name = scored.path.strip_prefix("data/secret/").or(scored.path.strip_prefix("data/"));
        let group = task.group(name.unwrap_or_default())?;
        task.groups[group].marks = scored.marks;
        task.cases[index].group = group;
        task.cases[index].name = place.path[scored.path.len() + 1..].into();
        if !scored.is_sum && scored.marks > 0.0 {
            task.omissions.add(format!("the all-or-nothing score of {}", scored.path), SHARED);
        }
        last = Some(scored);
    }
    let has_subgroups = task.groups.iter().all(|group| group.name != "secret");
    if has_subgroups && data.words(SECRET, "score_aggregation")?.iter().any(|way| way != "sum") {
        task.omissions.add("`score_aggregation` of data/secret", "the groups' marks are added up");
    }
    if !is_scoring {
        task.omissions.add("one verdict for the whole problem", SHARED);
    } else if task.custom.contains_key("validator") {
        task.omissions.add("any score.txt of the validator's", "a case passes or fails as a whole");
    }
    if task.marks() == 0.0 {
        task.weigh_cases_equally();
        task.notes
            .extend(is_scoring.then(|| "No scores are stated, so cases weigh the same.".into()));
    }
    Ok(())
}

/// Each folder from `sample` or `secret` down to this one.
fn descent(folder: &str) -> impl Iterator<Item = &str> {
    let ends = folder.match_indices('/').map(|(at, _)| at).skip(1).chain([folder.len()]);
    ends.map(|end| &folder[..end])
}

/// As 2025-09 scores: samples earn nothing, and groups are directly under `secret`.
fn by_max_score<'a>(folder: &'a str, data: &Data) -> Result<Scored<'a>> {
    if folder.starts_with(SAMPLE) {
        return Ok(Scored { path: SAMPLE, marks: 0.0, is_sum: true });
    }
    let path = descent(folder).nth(1).filter(|path| data.own(path).is_some()).unwrap_or(SECRET);
    let mut marks = if path == SECRET { USUAL_SCORE } else { 0.0 };
    let mut is_sum = path == SECRET;
    if let Some(config) = data.own(path) {
        if config.keywords("max_score")? != ["unbounded"] {
            marks = config.number("max_score")?.unwrap_or(marks);
        }
        is_sum = config.keywords("score_aggregation")?.pop().map_or(is_sum, |way| way == "sum");
    }
    Ok(Scored { path, marks, is_sum })
}

/// As the legacy default grader scores: the first folder that does not add up is one group.
fn by_graders<'a>(folder: &'a str, data: &Data, places: &[CaseOrigin]) -> Result<Scored<'a>> {
    let flags = data.words("data", "grader_flags")?;
    if folder.starts_with(SAMPLE) && flags.iter().any(|flag| flag == "ignore_sample") {
        return Ok(Scored { path: SAMPLE, marks: 0.0, is_sum: true });
    }
    for path in descent(folder) {
        let mode = mode(path, data)?;
        if mode != "sum" {
            return Ok(Scored { path, marks: best(path, data, places)?, is_sum: mode == "avg" });
        }
    }
    let count = places.iter().filter(|place| names::parent(&place.path) == folder).count();
    Ok(Scored { path: folder, marks: accept_score(folder, data)? * count as f64, is_sum: true })
}

fn mode(folder: &str, data: &Data) -> Result<String> {
    let mut flags = data.words(folder, "grader_flags")?.into_iter();
    Ok(flags
        .rfind(|flag| ["sum", "avg", "min", "max"].contains(&flag.as_str()))
        .unwrap_or("sum".into()))
}

fn accept_score(folder: &str, data: &Data) -> Result<f64> {
    let stated = data.stating(folder, "accept_score").map(|config| config.number("accept_score"));
    Ok(stated.transpose()?.flatten().unwrap_or(1.0))
}

/// What a right program scores in a folder.
fn best(folder: &str, data: &Data, places: &[CaseOrigin]) -> Result<f64> {
    let mut scores = Vec::new();
    let mut children = BTreeSet::new();
    let start = format!("{folder}/");
    for rest in places.iter().filter_map(|place| place.path.strip_prefix(&start)) {
        match rest.split_once('/') {
            None => scores.push(accept_score(folder, data)?),
            Some((child, _)) => drop(children.insert(child)),
        }
    }
    for child in children {
        scores.push(best(&format!("{start}{child}"), data, places)?);
    }
    let sum: f64 = scores.iter().sum();
    Ok(match mode(folder, data)?.as_str() {
        "min" => scores.into_iter().fold(f64::INFINITY, f64::min),
        "max" => scores.into_iter().fold(0.0, f64::max),
        "avg" => sum / scores.len() as f64,
        _ => sum,
    })
}
