//! The web app, which is compiled into the binary.

use std::borrow::Cow;

use actix_web::{HttpRequest, HttpResponse, http::Method};
use bytes::Bytes;
use domain::Refusal;
use rust_embed::Embed;

use super::{ApiResult, openapi};

#[derive(Embed)]
#[folder = "web/dist"]
struct Dist;

/// Any path that is not a file is one of the app's own pages.
pub async fn serve(request: HttpRequest) -> ApiResult<HttpResponse> {
    if let Some(refusal) = openapi::wrong_method(&request) {
        return Ok(refusal);
    }
    let path = request.path().trim_start_matches('/');
    // These have their content's hash in their names.
    let immutable = path.starts_with("assets/");
    let file = Dist::get(path).or_else(|| Dist::get("index.html").filter(|_| !immutable));
    let file = file.filter(|_| matches!(*request.method(), Method::GET | Method::HEAD));
    let file = file.ok_or(Refusal::NotFound("page"))?;
    let mut response = HttpResponse::Ok();
    response.content_type(file.metadata.mimetype());
    response.insert_header((
        "cache-control",
        if immutable { "max-age=31536000, immutable" } else { "no-cache" },
    ));
    Ok(response.body(match file.data {
        Cow::Borrowed(embedded) => Bytes::from_static(embedded),
        Cow::Owned(read) => read.into(),
    }))
}
