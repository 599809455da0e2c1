//! The HTTP client of the commands that talk to a running server.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Context;
use clap::Args;
use reqwest::{Method, RequestBuilder, Response, StatusCode, header::RETRY_AFTER};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use url::{Url, form_urlencoded::byte_serialize};

use super::{exit::Exit, output::Output};

/// Longer than the server holds any request.
const TIMEOUT: Duration = Duration::from_secs(90);
const LONGEST_OUTAGE: Duration = Duration::from_secs(15 * 60);
pub const RETRY: Duration = Duration::from_secs(1);

#[derive(Args)]
#[command(next_help_heading = "Server")]
pub struct Remote {
    /// The server's address. The API token is read from CREWROOM_TOKEN
    #[arg(long, env = "CREWROOM_URL", default_value = "http://127.0.0.1:7420", global = true)]
    url: Url,
    /// A PEM file of certificate authorities to trust, besides the public ones
    #[arg(long, env = "CREWROOM_CA_FILE", value_name = "FILE", global = true)]
    ca_file: Option<PathBuf>,
    /// Print JSON, for scripts
    #[arg(long, env = "CREWROOM_JSON", global = true)]
    #[arg(value_parser = clap::builder::FalseyValueParser::new())]
    json: bool,
}

impl Remote {
    pub fn connect(&self) -> anyhow::Result<(Client, Output)> {
        // A token in a flag would show in the process list.
        let token = std::env::var("CREWROOM_TOKEN").map_err(|_| {
            Exit::Denied.because("set CREWROOM_TOKEN to an API token, which Settings can make")
        })?;
        let authorities = self.ca_file.as_ref().map(fs::read).transpose();
        let authorities = authorities.context("cannot read --ca-file")?.unwrap_or_default();
        let http = outbound::http::client_trusting(&authorities).context("--ca-file is wrong")?;
        let client = Client {
            http: http.timeout(TIMEOUT).build()?,
            origin: self.url.origin().ascii_serialization(),
            token: token.trim().to_owned(),
        };
        Ok((client, Output { json: self.json }))
    }
}

pub struct Client {
    http: reqwest::Client,
    /// Where the web app is too.
    pub origin: String,
    token: String,
}

impl Client {
    /// A request for `path`, which starts at the server's root.
    pub fn at_root(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.origin)).bearer_auth(&self.token)
    }

    /// A request for `path`, which is under `/api/v1`. It has an `Idempotency-Key` of its own, so
    /// a clone of it can be sent again safely.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.request_once(method, path, &uuid::Uuid::new_v4().to_string())
    }

    pub fn request_once(&self, method: Method, path: &str, key: &str) -> RequestBuilder {
        self.at_root(method, &format!("/api/v1{path}")).header("idempotency-key", key)
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        json(self.request(Method::GET, path)).await
    }

    pub async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, Failure> {
        json(self.request(Method::POST, path).json(body)).await
    }

    /// Every item of a list, whose `path` may have a query.
    pub async fn list<T: DeserializeOwned>(&self, path: &str) -> Result<Vec<T>, Failure> {
        self.first(usize::MAX, path).await
    }

    pub async fn first<T: DeserializeOwned>(
        &self,
        most: usize,
        path: &str,
    ) -> Result<Vec<T>, Failure> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Page<T> {
            items: Vec<T>,
            next_cursor: Option<String>,
        }
        let joint = if path.contains('?') { '&' } else { '?' };
        let (mut all, mut after) = (Vec::new(), String::new());
        while all.len() < most {
            let size = (most - all.len()).min(100);
            let page: Page<T> = self.get(&format!("{path}{joint}pageSize={size}{after}")).await?;
            all.extend(page.items);
            let Some(cursor) = page.next_cursor else { break };
            after = format!("&cursor={}", escape(&cursor));
        }
        Ok(all)
    }
}

/// Text as a value in a query.
pub fn escape(text: &str) -> String {
    byte_serialize(text.as_bytes()).collect()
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
        code: String,
        detail: String,
    }
    let response = within_rate_limit(request).await?;
    let status = response.status();
    if status.is_success() || status == StatusCode::SWITCHING_PROTOCOLS {
        return Ok(response);
    }
    Err(match response.json().await {
        Ok(Problem { code, detail }) => Failure::Refused { status, code, detail },
        Err(_) => Failure::Foreign(status),
    })
}

/// A request that was refused for coming too fast has changed nothing, so any can be sent again.
async fn within_rate_limit(mut request: RequestBuilder) -> reqwest::Result<Response> {
    let start = Instant::now();
    loop {
        let again = request.try_clone();
        let response = request.send().await?;
        let wait = retry_after(&response)
            .filter(|wait| *wait < LONGEST_OUTAGE.saturating_sub(start.elapsed()));
        let Some((again, wait)) = again.zip(wait) else { return Ok(response) };
        tokio::time::sleep(wait).await;
        request = again;
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let seconds = response.headers().get(RETRY_AFTER)?.to_str().ok()?.parse().ok()?;
    (response.status() == StatusCode::TOO_MANY_REQUESTS)
        .then(|| Duration::from_secs(seconds).max(RETRY))
}

/// Tries again until the server is back. What `attempt` does must be safe to repeat.
pub async fn persist<T>(attempt: impl AsyncFn() -> Result<T, Failure>) -> Result<T, Failure> {
    let mut failing_since = None;
    loop {
        match attempt().await {
            Err(failure) if failure.is_transient() => {
                let since = failing_since.get_or_insert_with(|| {
                    eprintln!("The server is not answering. Trying again until it does.");
                    Instant::now()
                });
                if since.elapsed() > LONGEST_OUTAGE {
                    return Err(failure);
                }
                tokio::time::sleep(RETRY).await;
            }
            answer => return answer,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("cannot reach the server; check CREWROOM_URL")]
    Unreachable(#[from] reqwest::Error),
    #[error("{detail}")]
    Refused { status: StatusCode, code: String, detail: String },
    /// The answer came from something else, such as a proxy.
    #[error("the answer ({0}) is not Crewroom's; check CREWROOM_URL, and any proxy in between")]
    Foreign(StatusCode),
}

impl Failure {
    /// Whether the same request may work later.
    pub fn is_transient(&self) -> bool {
        match self {
            Self::Unreachable(error) => !error.is_builder(),
            Self::Refused { status, .. } | Self::Foreign(status) => {
                status.is_server_error() || *status == StatusCode::TOO_MANY_REQUESTS
            }
        }
    }

    pub fn is(&self, wanted: &str) -> bool {
        matches!(self, Self::Refused { code, .. } if code == wanted)
    }
}
