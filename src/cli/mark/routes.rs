//! The few addresses that are served. None is ever a path on the disk.

use super::Server;
use super::change::{self, Posted};
use super::page::{self, View};
use crate::report::marking::{SCRIPT, STYLES};
use crate::util::problem::{BadInput, bad_input};
use crate::util::shutdown::lock;
use crate::util::text::printable;
use anyhow::Result;
use std::io::{Cursor, Read};
use tiny_http::{Header, Method, Request, Response};

/// Far above the longest comment.
const LARGEST_BODY: usize = 64 << 10;
/// tiny_http makes room for all of an unread body in order to skip it, so past this it must not.
const LARGEST_SKIPPED_BODY: usize = 256 << 20;

const HEADERS: [(&str, &str); 4] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cache-Control", "no-store"),
];

type Reply = Response<Cursor<Vec<u8>>>;

pub fn answer(server: &Server, mut request: Request) {
    let length = request.body_length().unwrap_or(0);
    if length > LARGEST_SKIPPED_BODY {
        return std::mem::forget(request.upgrade("close", too_large()));
    }
    let reply = match server.guard.objection(&request) {
        Some(objection) => plain(403, objection),
        None if length > LARGEST_BODY => too_large(),
        None => route(server, &mut request).unwrap_or_else(|error| {
            plain(if error.is::<BadInput>() { 400 } else { 500 }, &printable(format!("{error:#}")))
        }),
    };
    if let Err(error) = request.respond(reply) {
        tracing::debug!("a reply was not sent: {error}");
    }
}

fn route(server: &Server, request: &mut Request) -> Result<Reply> {
    let url = request.url().to_owned();
    let path = url.split('?').next().unwrap_or_default();
    Ok(match (request.method().clone(), path) {
        (Method::Get | Method::Head, "/") => {
            let mut session = lock(&server.session);
            session.reload()?;
            reply(200, "text/html", page::render(&session, &View::new(&url), &server.guard.token)?)
        }
        (Method::Get, "/mark.js") => reply(200, "text/javascript", SCRIPT.into()),
        (Method::Get, "/mark.css") => reply(200, "text/css", STYLES.into()),
        (Method::Get, "/status") => reply(
            200,
            "application/json",
            serde_json::to_string(&lock(&server.session).progress())?,
        ),
        (Method::Post, "/change") => {
            let mut body = Vec::new();
            request.as_reader().take(LARGEST_BODY as u64 + 1).read_to_end(&mut body)?;
            if body.len() > LARGEST_BODY {
                return Ok(too_large());
            }
            let posted: Posted = serde_json::from_slice(&body)
                .map_err(|error| bad_input!("That is no change that is known here: {error}"))?;
            change::make(server, &View::new(&url), posted)?;
            plain(200, "Saved.")
        }
        _ => plain(404, "There is no such page."),
    })
}

fn too_large() -> Reply {
    plain(413, &format!("A request may hold at most {} KB.", LARGEST_BODY >> 10))
}

fn plain(status: u16, words: &str) -> Reply {
    reply(status, "text/plain", words.into())
}

fn reply(status: u16, kind: &str, body: String) -> Reply {
    let kind = format!("{kind}; charset=utf-8");
    let mut reply =
        Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    for (name, value) in HEADERS.into_iter().chain([("Content-Type", kind.as_str())]) {
        reply.add_header(Header::from_bytes(name, value).expect("a header in ASCII"));
    }
    reply
}
