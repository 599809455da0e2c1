//! The web app, which is compiled into the binary. Its build compresses each script and style
//! sheet with Brotli. Clients that do not accept that get gzip, made as it is sent.

use std::borrow::Cow;

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    http::{
        Method,
        header::{AcceptEncoding, ContentEncoding, Encoding},
    },
};
use bytes::Bytes;
use domain::Refusal;
use rust_embed::Embed;

use super::{ApiResult, openapi};

#[derive(Embed)]
#[folder = "web/dist"]
struct Dist;

/// The app's pages can fetch nothing from another host. An image that a member asks for is shown
/// in this empty frame, which can fetch images and do nothing else.
const IMAGE_FRAME: &str = "image-frame.html";
const IMAGE_FRAME_POLICY: &str = "default-src 'none'; img-src https: http:; frame-ancestors 'self'";

pub fn has_file(request: &HttpRequest) -> bool {
    Dist::get(request.path().trim_start_matches('/')).is_some()
}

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
    if path == IMAGE_FRAME {
        response.insert_header(("content-security-policy", IMAGE_FRAME_POLICY));
    }
    let compressed = Dist::get(&format!("{path}.br")).filter(|_| accepts_brotli(&request));
    if compressed.is_some() {
        response.insert_header(ContentEncoding::Brotli).insert_header(("vary", "accept-encoding"));
    }
    Ok(response.body(match compressed.unwrap_or(file).data {
        Cow::Borrowed(embedded) => Bytes::from_static(embedded),
        Cow::Owned(read) => read.into(),
    }))
}

fn accepts_brotli(request: &HttpRequest) -> bool {
    let offered = [Encoding::brotli()];
    let accepted = request.get_header::<AcceptEncoding>();
    accepted.and_then(|it| it.negotiate(offered.iter())) == Some(Encoding::brotli())
}
