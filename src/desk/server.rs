//! The few addresses that are served. None is ever a path on the disk.

use super::change::{self, Made, Posted};
use super::guard::Guard;
use super::page::{self, View};
use super::session::Session;
use super::template::{SCRIPT, STYLES};
use crate::class::{GradedClass, Launch, term};
use crate::report::folder::ReportsFolder;
use crate::util::problem::{BadInput, bad_input};
use crate::util::shutdown::{self, lock};
use crate::util::text::printable;
use anyhow::Result;
use http_body_util::{BodyExt, Limited};
use hyper::body::{Body, Incoming};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::{Method, Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Far above the longest comment.
const LARGEST_BODY: usize = 64 << 10;
/// A client that is still sending may never read its refusal, so this much is read first.
const LARGEST_SKIPPED_BODY: usize = 1 << 20;
/// Browsers send every site's cookies for 127.0.0.1.
const LARGEST_HEAD: usize = 64 << 10;
/// The reports are written once the marks have been still for this long.
const PAUSE: Duration = Duration::from_millis(400);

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

pub struct Server {
    listener: TcpListener,
    guard: Guard,
    session: Mutex<Session>,
    /// Shows a warning in the terminal.
    warn: fn(&str),
}

impl Server {
    /// On 127.0.0.1, and on any free port for 0.
    pub fn new(
        reports: &Path,
        marker: String,
        port: u16,
        launch: Launch,
        warn: fn(&str),
    ) -> Result<Server> {
        let session = Session::open(reports, marker, launch)?.into();
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            bad_input!("cannot listen on port {port}: {error}; choose another, or leave out --port")
        })?;
        Ok(Server { guard: Guard::new(listener.local_addr()?.port())?, listener, session, warn })
    }

    /// With its token.
    pub fn address(&self) -> String {
        self.guard.address()
    }

    pub fn marks_folder(&self) -> PathBuf {
        lock(&self.session).class.decision_files().marks_folder()
    }

    /// Until a signal ends the process.
    pub fn serve(self) -> Result<()> {
        let server = Arc::new(self);
        let [at_the_end, watched] = [server.clone(), server.clone()];
        shutdown::finish_with(move || at_the_end.publish());
        std::thread::spawn(move || watched.keep_publishing());
        server.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(server.listener.try_clone()?)?;
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => drop(tokio::spawn(server.clone().converse(stream))),
                    // Such as too many open files, which passes as idle connections are closed.
                    Err(_) => tokio::time::sleep(PAUSE).await,
                }
            }
        })
    }

    async fn converse(self: Arc<Self>, stream: tokio::net::TcpStream) {
        let service = hyper::service::service_fn(|request| self.clone().answer(request));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .max_buf_size(LARGEST_HEAD)
            .title_case_headers(true)
            .half_close(true);
        if let Err(error) = http.serve_connection(TokioIo::new(stream), service).await {
            tracing::debug!("a connection ended badly: {error}");
        }
    }

    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response<String>> {
        let (head, body) = request.into_parts();
        if body.size_hint().lower() > LARGEST_SKIPPED_BODY as u64 {
            return too_large();
        }
        let body =
            Limited::new(body, LARGEST_SKIPPED_BODY).collect().await.map(|all| all.to_bytes());
        if let Some(objection) = self.guard.objection(&head) {
            return plain(403, objection);
        }
        let Some(body) = body.ok().filter(|body| body.len() <= LARGEST_BODY) else {
            return too_large();
        };
        tokio::task::spawn_blocking(move || self.route(&head, &body)).await?.or_else(|error| {
            plain(if error.is::<BadInput>() { 400 } else { 500 }, &printable(format!("{error:#}")))
        })
    }

    fn route(&self, head: &Parts, body: &[u8]) -> Result<Response<String>> {
        let view = View::new(head.uri.query().unwrap_or_default());
        match (&head.method, head.uri.path()) {
            (&Method::GET | &Method::HEAD, "/") => {
                let mut session = lock(&self.session);
                session.reload()?;
                reply(200, "text/html", page::render(&session, &view, &self.guard.token)?)
            }
            (&Method::GET, "/mark.js") => reply(200, "text/javascript", SCRIPT.into()),
            (&Method::GET, "/mark.css") => reply(200, "text/css", STYLES.into()),
            (&Method::GET, "/status") => reply(
                200,
                "application/json",
                serde_json::to_string(&lock(&self.session).progress)?,
            ),
            (&Method::POST, "/change") => {
                let posted: Posted = serde_json::from_slice(body)
                    .map_err(|error| bad_input!("That is no change that is known here: {error}"))?;
                let mut session = lock(&self.session);
                let Made { kept, remark } = change::make(&mut session, &view, posted)?;
                kept.iter().for_each(|kept| (self.warn)(&kept.to_string()));
                plain(200, &remark.map_or("Saved.".into(), |own| format!("Saved. {own}")))
            }
            _ => plain(404, "There is no such page."),
        }
    }

    fn keep_publishing(&self) {
        let mut seen = None;
        loop {
            std::thread::sleep(PAUSE);
            let revision = Some(lock(&self.session).progress.revision);
            if std::mem::replace(&mut seen, revision) == revision {
                self.publish();
            }
        }
    }

    /// A failure is shown in the page and the terminal, and is tried again.
    fn publish(&self) {
        let trouble = self.publish_if_behind().err().map(|error| printable(format!("{error:#}")));
        let progress = &mut lock(&self.session).progress;
        trouble.iter().filter(|_| trouble != progress.trouble).for_each(|new| (self.warn)(new));
        progress.trouble = trouble;
    }

    /// The page goes on meanwhile.
    fn publish_if_behind(&self) -> Result<()> {
        let mut session = lock(&self.session);
        session.reload()?;
        let (before, inputs) = (session.progress.clone(), session.class.inputs.clone());
        drop(session);
        if !before.is_published {
            let folder = ReportsFolder::claim_briefly(&inputs.reports, false)?;
            let kept = GradedClass::refresh(&folder, inputs.launch)?.kept;
            drop(folder);
            term::carry_through(&inputs)?.iter().for_each(|words| (self.warn)(words));
            kept.iter().for_each(|kept| (self.warn)(&kept.to_string()));
            let progress = &mut lock(&self.session).progress;
            progress.is_published = progress.revision == before.revision;
        }
        Ok(())
    }
}

fn too_large() -> Result<Response<String>> {
    plain(413, &format!("A request may hold at most {} KB.", LARGEST_BODY >> 10))
}

fn plain(status: u16, words: &str) -> Result<Response<String>> {
    reply(status, "text/plain", words.into())
}

fn reply(status: u16, kind: &str, body: String) -> Result<Response<String>> {
    let start =
        Response::builder().status(status).header("Content-Type", format!("{kind}; charset=utf-8"));
    Ok(HEADERS.into_iter().fold(start, |all, (name, value)| all.header(name, value)).body(body)?)
}
