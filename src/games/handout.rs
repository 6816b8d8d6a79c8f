//! The handouts in `docs/` mark the parts that follow the settings, so that they can be rewritten.

/// Replaces what stands between `<!-- name -->` and `<!-- /name -->`.
pub fn fill(handout: &str, parts: &[(&str, String)]) -> String {
    parts.iter().fold(handout.to_owned(), |handout, (name, text)| {
        let (opening, closing) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
        let around = handout.split_once(&opening).zip(handout.split_once(&closing));
        let ((before, _), (_, after)) = around.expect("the handout marks this part");
        format!("{before}{opening}{text}{closing}{after}")
    })
}
