//! Lets in only the page that was opened from the printed address.

use anyhow::{Result, anyhow};
use hyper::Method;
use hyper::http::request::Parts;

pub struct Guard {
    port: u16,
    pub token: String,
}

impl Guard {
    /// With a new token.
    pub fn new(port: u16) -> Result<Guard> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| anyhow!("no random numbers: {error}"))?;
        Ok(Guard { port, token: format!("{:032x}", u128::from_le_bytes(random)) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    /// Why a request is refused, if it is. Another site can reach this port under its own name, or
    /// post to it from its own page.
    pub fn objection(&self, request: &Parts) -> Option<&'static str> {
        let hosts = headers(request, "Host");
        let origins = headers(request, "Origin");
        let token = parameter(request.uri.query().unwrap_or_default(), "token").unwrap_or_default();
        if !matches!(hosts[..], [host] if self.is_own(host)) {
            Some("This server answers only to its own address.")
        } else if origins.iter().any(|origin| origin.strip_prefix("http://") != Some(hosts[0]))
            || origins.is_empty() && request.method == Method::POST
        {
            Some("This server answers only to its own page.")
        // Hashes are compared in constant time.
        } else if blake3::hash(token.as_bytes()) != blake3::hash(self.token.as_bytes()) {
            Some("Open the whole address that `c4grade mark` printed. It is new at each start.")
        } else {
            None
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }
}

/// A value that is not text stands as an empty one, which nothing matches.
fn headers<'a>(request: &'a Parts, name: &'static str) -> Vec<&'a str> {
    request.headers.get_all(name).iter().map(|value| value.to_str().unwrap_or_default()).collect()
}

/// The page's values are letters and digits, so none needs decoding.
pub fn parameter<'a>(query: &'a str, name: &str) -> Option<&'a str> {
    query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}
