//! Which names and origins are this server's own.
//!
//! The `Host` check stops a hostile page from reaching a server on loopback through a name that
//! it controls. The `Origin` check stops it from acting with a member's cookie.

use actix_cors::Cors;
use actix_web::{
    Error, HttpRequest,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{StatusCode, header},
    middleware::Next,
    web::Data,
};
use url::{Host, Url};

use super::{ApiResult, Problem};

pub struct Site {
    public_url: Option<Url>,
    allowed_origins: Vec<Url>,
}

impl Site {
    pub fn new(public_url: Option<Url>) -> Self {
        Self { public_url, allowed_origins: Vec::new() }
    }

    pub fn allowing(self, allowed_origins: Vec<Url>) -> Self {
        Self { allowed_origins, ..self }
    }

    /// Lets pages at the allowed origins call the API with a token. The cookie is never theirs.
    pub fn cors(&self) -> Cors {
        let origins = self.allowed_origins.iter().map(|url| url.origin().ascii_serialization());
        let cors = origins.fold(Cors::default(), |cors, origin| cors.allowed_origin(&origin));
        cors.allow_any_method()
            .allow_any_header()
            .expose_headers([header::ETAG, header::RETRY_AFTER])
            .max_age(600)
    }

    /// Whether the page that made this request was served over HTTPS.
    pub fn is_https(&self, request: &HttpRequest) -> bool {
        match text(request, header::ORIGIN) {
            Some(origin) => origin.starts_with("https:"),
            None => self.public_url.as_ref().is_some_and(|url| url.scheme() == "https"),
        }
    }

    /// Where others reach this server, as far as this request shows.
    pub fn origin(&self, request: &HttpRequest) -> String {
        match &self.public_url {
            Some(url) => url.origin().ascii_serialization(),
            None => format!("http://{}", text(request, header::HOST).unwrap_or_default()),
        }
    }

    /// A request with no `Origin` does not come from another site's page.
    pub fn check_origin(&self, request: &HttpRequest) -> ApiResult<()> {
        let Some(origin) = text(request, header::ORIGIN) else { return Ok(()) };
        let same_host =
            origin.split_once("://").map(|(_, host)| host) == text(request, header::HOST);
        let public = self.public_url.as_ref().map(|url| url.origin().ascii_serialization());
        if same_host || public.as_deref() == Some(origin) {
            return Ok(());
        }
        let detail = format!(
            "This request came from a page at {origin}. If that is this server's address, start it \
             with --public-url {origin}. Another site's page needs a token, and --allow-origin."
        );
        Err(Problem::new(StatusCode::FORBIDDEN, "origin_not_allowed", detail))
    }

    fn is_own(&self, host: &str) -> bool {
        match Url::parse(&format!("http://{host}")).as_ref().map(Url::host) {
            Ok(Some(Host::Domain(name))) => {
                name == "localhost" || self.public_url.as_ref().and_then(Url::domain) == Some(name)
            }
            Ok(Some(Host::Ipv4(_) | Host::Ipv6(_))) => true,
            _ => false,
        }
    }
}

pub async fn check_host(
    site: Data<Site>,
    request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> Result<ServiceResponse<impl MessageBody>, Error> {
    let probe = matches!(request.path(), "/healthz" | "/readyz");
    match text(request.request(), header::HOST) {
        Some(host) if !probe && !site.is_own(host) => {
            let detail = format!(
                "This server does not answer to the name {host}. If it should, start it with \
                 --public-url http://{host}, or https behind a proxy."
            );
            Err(Problem::new(StatusCode::FORBIDDEN, "host_not_allowed", detail).into())
        }
        _ => next.call(request).await,
    }
}

/// A header that is not text counts as present and wrong.
fn text(request: &HttpRequest, name: header::HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or("?"))
}
