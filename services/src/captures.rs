//! Reading a run's captures, and taking an outside agent's. A turn saves its own as it ends.

use base64::{Engine, prelude::BASE64_STANDARD};
use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    capture::{self, Capture, Content, Manifest},
    id::{CaptureId, ThreadId},
    limits::{Limits, label},
    once::Once,
    page::{Page, Paging},
    run::RunState,
};
use jiff::SignedDuration;
use schema::{captures, receipts};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::{
    App, blocking,
    runs::{self, RunRef, external},
};

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct CaptureFilter {
    /// Only this thread's.
    pub session_id: Option<ThreadId>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewCapture {
    pub branch: Option<String>,
    pub files: Vec<UploadedFile>,
}

/// Has either `text` or `base64`.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UploadedFile {
    pub path: String,
    pub text: Option<String>,
    pub base64: Option<String>,
}

pub async fn list(
    app: &App,
    caller: &Caller,
    at: RunRef,
    filter: CaptureFilter,
    paging: Paging,
) -> Result<Page<Capture>> {
    let (run, window) = (runs::get(app, caller, at, Permission::Read).await?.id, paging.window()?);
    app.store.read(move |db| captures::list(db, run, filter.session_id, &window)).await
}

pub async fn manifest(app: &App, caller: &Caller, at: RunRef, id: CaptureId) -> Result<Manifest> {
    let run = runs::get(app, caller, at, Permission::Read).await?.id;
    app.store.read(move |db| captures::manifest(db, run, id)).await
}

pub async fn file(
    app: &App,
    caller: &Caller,
    at: RunRef,
    id: CaptureId,
    path: String,
) -> Result<Vec<u8>> {
    let run = runs::get(app, caller, at, Permission::Read).await?.id;
    let read = app.store.read(move |db| {
        captures::get(db, run, id)?;
        captures::file(db, id, &path)
    });
    let (bytes, scope) = read.await?;
    scope.map_or(Ok(()), |scope| caller.captured_from(scope)).map(|()| bytes)
}

/// `body` is a [`NewCapture`] as JSON. It is large, so it is read only once the caller may upload.
pub async fn upload<Body: AsRef<[u8]> + Send + 'static>(
    app: &App,
    caller: &Caller,
    at: RunRef,
    body: impl Future<Output = Result<Body>>,
    key: &str,
) -> Result<Capture> {
    let (run, limits) = (external::own(app, caller, at).await?.id, app.limits);
    let body = body.await?;
    let (branch, contents) = blocking(move || read_upload(body.as_ref(), &limits)).await?;
    let files: Vec<_> = contents.iter().map(|it| &it.file).collect();
    let once = Once::new(caller.id(), key, &("capture", run, &branch, files))?;
    external::renew(app, run, SignedDuration::ZERO).await?;
    let saved = app.store.write(move |tx| {
        receipts::once(tx, &once, |tx| {
            let run = schema::runs::get(tx, run)?;
            // An agent that was given up for lost may still hand in its work.
            if run.has_ended() && run.state != RunState::Indeterminate {
                return Err(Refusal::RunEnded.into());
            }
            capture::check_room(&captures::sizes(tx, run.id)?, &contents, &limits)?;
            captures::upload(tx, &run, branch.as_deref(), &contents)
        })
    });
    saved.await
}

fn read_upload(json: &[u8], limits: &Limits) -> Result<(Option<String>, Vec<Content>)> {
    let NewCapture { branch, files } = serde_json::from_slice(json)
        .map_err(|cause| Refusal::invalid(format!("The JSON body is wrong: {cause}.")))?;
    // Git prints an empty name when no branch is checked out.
    let branch = branch.filter(|it| !it.trim().is_empty()).map(|it| label("The branch", &it));
    let contents = files.into_iter().map(decode).collect::<Result<Vec<_>>>()?;
    capture::check_upload(&Vec::from_iter(contents.iter().map(|it| &it.file)), limits)?;
    Ok((branch.transpose()?, contents))
}

fn decode(UploadedFile { path, text, base64 }: UploadedFile) -> Result<Content> {
    let wrong = |why: &str| Refusal::invalid(format!("{path:.200}: {why}"));
    let bytes = match (text, base64) {
        (Some(text), None) => text.into_bytes(),
        (None, Some(mut encoded)) => {
            // The `base64` command breaks its lines.
            encoded.retain(|it| !it.is_ascii_whitespace());
            BASE64_STANDARD.decode(encoded).map_err(|_| wrong("Its `base64` is not Base64."))?
        }
        _ => return Err(wrong("Give either `text` or `base64`.")),
    };
    Ok(Content::uploaded(path, bytes))
}
