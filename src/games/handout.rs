//! The handouts in `docs/` mark the parts that follow the settings, so that they can be rewritten.

/// Replaces what stands between `<!-- name -->` and `<!-- /name -->`.
pub fn fill(handout: &str, parts: &[(&str, String)]) -> String {
    let mut filled = handout.to_owned();
    for (name, text) in parts {
        let opening = format!("<!-- {name} -->\n");
        let start = filled.find(&opening).expect("the handout marks this part") + opening.len();
        let end = filled.find(&format!("<!-- /{name} -->")).expect("the handout ends this part");
        filled.replace_range(start..end, text);
    }
    filled
}
