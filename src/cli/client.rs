//! The HTTP client of the commands that talk to a running server.

use std::{fmt, time::Duration};

use anyhow::Context;
use clap::Args;
use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde::{Deserialize, de::DeserializeOwned};
use url::{Url, form_urlencoded::byte_serialize};

/// Longer than the server holds any request.
const TIMEOUT: Duration = Duration::from_secs(90);

#[derive(Args)]
pub struct Remote {
    /// The server's address. The API token is read from CREWROOM_TOKEN
    #[arg(long, env = "CREWROOM_URL", default_value = "http://127.0.0.1:7420", global = true)]
    url: Url,
}

impl Remote {
    pub fn client(&self) -> anyhow::Result<Client> {
        // A token in a flag would show in the process list.
        let token = std::env::var("CREWROOM_TOKEN")
            .context("set CREWROOM_TOKEN to an API token, which Settings can make")?;
        Ok(Client {
            http: outbound::http::client()?.timeout(TIMEOUT).build()?,
            origin: self.url.origin().ascii_serialization(),
            token: token.trim().to_owned(),
        })
    }
}

pub struct Client {
    http: reqwest::Client,
    /// Where the web app is too.
    pub origin: String,
    token: String,
}

impl Client {
    /// A request for `path`, which is under `/api/v1`. It has an `Idempotency-Key` of its own, so
    /// a clone of it can be sent again safely.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.http
            .request(method, format!("{}/api/v1{path}", self.origin))
            .bearer_auth(&self.token)
            .header("idempotency-key", uuid::Uuid::new_v4().to_string())
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        json(self.request(Method::GET, path)).await
    }

    /// Every item of a list, whose `path` may have a query.
    pub async fn list<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>, Failure> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Page<T> {
            items: Vec<T>,
            next_cursor: Option<String>,
        }
        let (mut all, mut next) = (Vec::new(), path.to_owned());
        loop {
            let page: Page<T> = self.get(&next).await?;
            all.extend(page.items);
            let Some(cursor) = page.next_cursor else { return Ok(all) };
            let cursor: String = byte_serialize(cursor.as_bytes()).collect();
            next = format!("{path}{}cursor={cursor}", if path.contains('?') { '&' } else { '?' });
        }
    }
}

/// Sends a request, and reads its answer as JSON.
pub async fn json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T, Failure> {
    let body = send(request).await?.bytes().await?;
    serde_json::from_slice(&body).map_err(|_| Failure::Foreign(StatusCode::OK))
}

/// Sends a request. Any answer but a success is a failure.
pub async fn send(request: RequestBuilder) -> Result<Response, Failure> {
    #[derive(Deserialize)]
    struct Problem {
        detail: String,
    }
    let response = request.send().await?;
    let status = response.status();
    if status.is_success() {
        return Ok(response);
    }
    Err(match response.json().await {
        Ok(Problem { detail }) => Failure::Refused(status, detail),
        Err(_) => Failure::Foreign(status),
    })
}

#[derive(Debug)]
pub enum Failure {
    Unreachable(reqwest::Error),
    Refused(StatusCode, String),
    /// The answer came from something else, such as a proxy.
    Foreign(StatusCode),
}

impl Failure {
    /// Whether the same request may work later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable(error) => !error.is_builder(),
            Self::Refused(status, _) | Self::Foreign(status) => {
                status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS
            }
        }
    }
}

impl From<reqwest::Error> for Failure {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreachable(error) => {
                write!(f, "cannot reach the server; check CREWROOM_URL: {error}")
            }
            Self::Refused(_, detail) => f.write_str(detail),
            Self::Foreign(status) => {
                write!(f, "the answer ({status}) is not Crewroom's; check CREWROOM_URL")
            }
        }
    }
}

impl std::error::Error for Failure {}
