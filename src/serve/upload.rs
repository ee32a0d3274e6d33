//! A posted form. It goes to disk as it arrives, so that waiting uploads take no memory.

use std::io::Write;
use std::pin::Pin;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::header::{CONTENT_TYPE, HeaderValue};
use tempfile::TempPath;
use tokio::time::{Instant, timeout_at};

use super::form::Form;
use super::refusal::Refusal;
use super::store::Store;
use crate::model::{Error, File};
use crate::text;

/// A slower sender loses its connection. A poor mobile link is ten times as fast.
const LEAST_BYTES_A_SECOND: f64 = 4096.0;
/// Room for the form's own framing, so that files of just the stated size fit.
const FRAMING_BYTES: u64 = 128 << 10;
const MOST_FIELDS: usize = 1000;

pub struct Upload {
    body: TempPath,
    content_type: HeaderValue,
}

impl Upload {
    pub async fn receive(
        request: Request,
        store: &Store,
        limit: u64,
        client_timeout: Duration,
    ) -> Result<Self, Refusal> {
        let content_type = request.headers().get(CONTENT_TYPE).cloned().ok_or(Refusal::NoForm)?;
        let mut body = request.into_body();
        let fits = |bytes| bytes <= limit + FRAMING_BYTES;
        if !fits(body.size_hint().lower()) {
            return Err(Refusal::TooLarge { limit });
        }
        let fault = |error| Refusal::fault(Error::io("store an upload", error));
        let mut file = store.spool().map_err(fault)?;
        let (started, mut received) = (Instant::now(), 0);
        loop {
            let earned = Duration::from_secs_f64(received as f64 / LEAST_BYTES_A_SECOND);
            let deadline = Instant::now().min(started + earned) + client_timeout;
            let next = std::future::poll_fn(|task| Pin::new(&mut body).poll_frame(task));
            let Some(frame) = timeout_at(deadline, next).await.map_err(|_| Refusal::TooSlow)?
            else {
                return Ok(Self { body: file.into_temp_path(), content_type });
            };
            let bytes = frame.map_err(|_| Refusal::NoForm)?.into_data().unwrap_or_default();
            received += bytes.len() as u64;
            if !fits(received) {
                return Err(Refusal::TooLarge { limit });
            }
            file.write_all(&bytes).map_err(fault)?;
        }
    }

    /// Every part with a file name is a file of the submission, except `answers`.
    pub async fn form(&self) -> Result<Form, Refusal> {
        let body = std::fs::read(&self.body)
            .map_err(|error| Refusal::fault(Error::io("read an upload", error)))?;
        let mut request = Request::new(Body::from(body));
        request.headers_mut().insert(CONTENT_TYPE, self.content_type.clone());
        DefaultBodyLimit::disable().apply(&mut request);
        let mut parts = Multipart::from_request(request, &()).await.map_err(|_| Refusal::NoForm)?;

        let (mut form, mut count) = (Form::default(), 0);
        while let Some(part) = parts.next_field().await.map_err(|_| Refusal::NoForm)? {
            count += 1;
            if count > MOST_FIELDS {
                return Err(Refusal::TooManyFiles { limit: MOST_FIELDS });
            }
            let name = part.name().unwrap_or_default().to_owned();
            let path = part.file_name().filter(|_| name != "answers").map(String::from);
            let bytes = part.bytes().await.map_err(|_| Refusal::NoForm)?;
            match path {
                // Browsers send this for a file input that was left empty.
                Some(path) if path.is_empty() => {}
                Some(path) => form.files.push(File::new(path, bytes)),
                None => form.fields.push((name, text::decode(&bytes))),
            }
        }
        Ok(form)
    }
}
