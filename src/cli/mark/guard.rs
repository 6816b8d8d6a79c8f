//! Lets in only the page that was opened from the printed address.

use anyhow::{Result, anyhow};
use tiny_http::{Method, Request};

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
    pub fn objection(&self, request: &Request) -> Option<&'static str> {
        let hosts = headers(request, "Host");
        let origins = headers(request, "Origin");
        let token = parameter(request.url(), "token").unwrap_or_default();
        if !matches!(hosts[..], [host] if self.is_own(host)) {
            Some("This server answers only to its own address.")
        } else if origins.iter().any(|origin| origin.strip_prefix("http://") != Some(hosts[0]))
            || origins.is_empty() && *request.method() == Method::Post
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

fn headers<'a>(request: &'a Request, name: &'static str) -> Vec<&'a str> {
    let named = request.headers().iter().filter(|header| header.field.equiv(name));
    named.map(|header| header.value.as_str()).collect()
}

/// From an address's query. The page's values are letters and digits, so none needs decoding.
pub fn parameter<'a>(url: &'a str, name: &str) -> Option<&'a str> {
    let (_, query) = url.split_once('?')?;
    query.split('&').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
}
