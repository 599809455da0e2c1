//! The settings that every outgoing request shares.

use std::{
    sync::Arc,
    time::{Duration, SystemTime},
};

use reqwest::{
    ClientBuilder, RequestBuilder, Response, StatusCode,
    header::{HeaderMap, RETRY_AFTER},
    redirect::Policy,
};
use rustls::{
    ClientConfig, RootCertStore,
    crypto::ring,
    pki_types::{CertificateDer, pem::PemObject},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For the whole of a call to a URL that a member gave.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(10);

/// A client that talks only to the address it is given: it takes no proxy from the environment and
/// follows no redirect, so a key cannot travel anywhere else.
///
/// Mozilla's root certificates are compiled in, so the machine needs no certificate store.
pub fn client() -> Result<ClientBuilder, rustls::Error> {
    client_trusting(b"")
}

/// The same, trusting also the authorities in a PEM file's `contents`.
pub fn client_trusting(contents: &[u8]) -> Result<ClientBuilder, rustls::Error> {
    let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    for authority in CertificateDer::pem_slice_iter(contents) {
        roots.add(authority.map_err(|error| rustls::Error::General(error.to_string()))?)?;
    }
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds in seconds")]
    let provider = ring::default_provider();
    let tls = ClientConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    Ok(reqwest::Client::builder()
        .tls_backend_preconfigured(tls)
        .no_proxy()
        .redirect(Policy::none())
        .connect_timeout(CONNECT_TIMEOUT)
        .user_agent(concat!("crewroom/", env!("CARGO_PKG_VERSION"))))
}

/// How long an answer's `Retry-After` says to wait. It is a number of seconds, or a date.
pub fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = headers.get(RETRY_AFTER)?.to_str().ok()?;
    match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

/// No message quotes the URL, which is a secret, or the answer, which may be one.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The host answered {0}. Redirects are not followed.")]
    Redirected(StatusCode),
    #[error("The host answered {0}.")]
    Refused(StatusCode),
    #[error("The host did not answer within {} seconds.", TIMEOUT.as_secs())]
    TimedOut,
    #[error("The host could not be reached.")]
    Unreachable,
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() { Self::TimedOut } else { Self::Unreachable }
    }
}

pub(crate) async fn send(request: RequestBuilder) -> Result<Response, Error> {
    let response = request.send().await?;
    match response.status() {
        status if status.is_success() => Ok(response),
        status if status.is_redirection() => Err(Error::Redirected(status)),
        status => Err(Error::Refused(status)),
    }
}

/// Stops reading once it has more than `limit` bytes.
pub(crate) async fn body(mut response: Response, limit: usize) -> Result<Vec<u8>, Error> {
    let mut body = Vec::new();
    while body.len() <= limit
        && let Some(chunk) = response.chunk().await?
    {
        body.extend(chunk);
    }
    Ok(body)
}
