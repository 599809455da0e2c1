//! The HTTP client of the commands that talk to a running server.

use std::time::{Duration, Instant};

use reqwest::{Method, RequestBuilder, Response, StatusCode};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use url::form_urlencoded::byte_serialize;

use crate::console::note;

const LONGEST_OUTAGE: Duration = Duration::from_secs(15 * 60);
pub const RETRY: Duration = Duration::from_secs(1);

pub struct Client {
    pub(super) http: reqwest::Client,
    /// Where the web app is too.
    pub origin: String,
    pub(super) token: String,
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
    let wait = outbound::http::retry_after(response.headers())?;
    (response.status() == StatusCode::TOO_MANY_REQUESTS).then(|| wait.max(RETRY))
}

/// Tries again until the server is back. What `attempt` does must be safe to repeat.
pub async fn persist<T>(attempt: impl AsyncFn() -> Result<T, Failure>) -> Result<T, Failure> {
    let mut failing_since = None;
    loop {
        match attempt().await {
            Err(failure) if failure.is_transient() => {
                let since = failing_since.get_or_insert_with(|| {
                    note!("The server is not answering. Trying again until it does.");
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

/// Whoever pressed Ctrl-C is waiting.
const FAREWELL: Duration = Duration::from_secs(5);

impl Client {
    /// Ends a run or a turn, on the way out. A refusal means that it has ended already.
    pub async fn farewell(&self, path: &str) {
        if let Err(failure) = send(self.request(Method::POST, path).timeout(FAREWELL)).await
            && failure.is_transient()
        {
            note!("The run may still be open: {failure}");
        }
    }
}
