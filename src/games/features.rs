//! A list of what an input tests.

/// Each once, in the order in which they were noted.
#[derive(Default)]
pub struct Features(pub Vec<String>);

impl Features {
    pub fn add(&mut self, feature: &str) {
        if !self.0.iter().any(|known| known == feature) {
            self.0.push(feature.into());
        }
    }

    pub fn add_if(&mut self, is_so: bool, feature: &str) {
        if is_so {
            self.add(feature);
        }
    }
}

/// The features that an input is to have.
pub struct Order<'a>(pub &'a [String]);

impl Order<'_> {
    pub fn has(&self, feature: &str) -> bool {
        self.0.iter().any(|wanted| wanted == feature)
    }

    pub fn number_after(&self, prefix: &str) -> Option<usize> {
        self.0.iter().find_map(|wanted| wanted.strip_prefix(prefix)?.parse().ok())
    }
}
