//! The HTTP exchange, which is the same for both APIs.

use std::{iter::successors, pin::pin, time::Duration};

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt};
use reqwest::{
    Method, RequestBuilder, Response, Url,
    header::{CONTENT_TYPE, HeaderValue},
};
use serde::Deserialize;
use serde_json::Value;
use sse_stream::SseByteStream;

use super::{Api, Endpoint, Error, Reply, Request, anthropic, draft::Draft, openai};
use crate::http;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How long a server may send nothing.
    pub silence: Duration,
    /// The size of a response on the wire, where each token takes a few hundred bytes.
    pub response_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        // A model on a CPU says nothing for minutes while it loads and reads a long prompt.
        Self { silence: Duration::from_secs(300), response_bytes: 32 << 20 }
    }
}

/// Clones share one pool of connections.
#[derive(Clone, Debug)]
pub struct Client {
    http: reqwest::Client,
    response_bytes: usize,
}

impl Client {
    pub fn new() -> Result<Self, Error> {
        Self::with_limits(Limits::default())
    }

    pub fn with_limits(limits: Limits) -> Result<Self, Error> {
        let http = http::client()
            .map_err(|error| Error::Setup(error.to_string()))?
            .read_timeout(limits.silence)
            .build()
            .map_err(|error| Error::Setup(error.to_string()))?;
        Ok(Self { http, response_bytes: limits.response_bytes })
    }

    /// Asks once, and gives `on_text` each piece of text as it arrives. Dropping the future closes
    /// the connection, which stops the model.
    pub async fn reply(
        &self,
        endpoint: &Endpoint,
        request: &Request,
        mut on_text: impl FnMut(&str) + Send,
    ) -> Result<Reply, Error> {
        let reply = self.stream(endpoint, request, &mut on_text).await;
        reply.map_err(|error| error.sanitised(endpoint))
    }

    /// The names of the server's models, in alphabetical order.
    pub async fn list(&self, endpoint: &Endpoint) -> Result<Vec<String>, Error> {
        self.models(endpoint).await.map_err(|error| error.sanitised(endpoint))
    }

    async fn stream(
        &self,
        endpoint: &Endpoint,
        request: &Request,
        on_text: &mut (dyn FnMut(&str) + Send),
    ) -> Result<Reply, Error> {
        let (path, body) = match endpoint.api {
            Api::OpenAi => ("chat/completions", openai::body(request)),
            Api::Anthropic => ("messages", anthropic::body(request)),
        };
        let response = self.send(self.request(Method::POST, endpoint, path)?.json(&body)).await?;
        if !is_event_stream(&response) {
            let body: Value = serde_json::from_slice(&self.whole(response).await?)?;
            let not_streamed = || Error::Unreadable("it is not an event stream".into());
            return Err(body.get("error").map_or_else(not_streamed, Error::of_event));
        }

        let mut draft = Draft::default();
        let mut events = pin!(SseByteStream::new(self.bounded(response)));
        while !draft.closed
            && let Some(event) = events.try_next().await.map_err(event_failure)?
        {
            let Some(data) = event.data.filter(|data| !data.trim().is_empty()) else { continue };
            let shown = draft.text.len();
            match endpoint.api {
                Api::OpenAi => openai::read(&data, &mut draft)?,
                Api::Anthropic => anthropic::read(&data, &mut draft)?,
            }
            if draft.text.len() > shown {
                on_text(&draft.text[shown..]);
            }
        }
        draft.finish()
    }

    async fn models(&self, endpoint: &Endpoint) -> Result<Vec<String>, Error> {
        #[derive(Deserialize)]
        struct Page {
            /// Ollama sends `null` until a model has been pulled.
            #[serde(deserialize_with = "Option::deserialize")]
            data: Option<Vec<Model>>,
        }
        #[derive(Deserialize)]
        struct Model {
            id: String,
        }

        let path = match endpoint.api {
            Api::OpenAi => "models",
            Api::Anthropic => "models?limit=1000",
        };
        let response = self.send(self.request(Method::GET, endpoint, path)?).await?;
        let page: Page = serde_json::from_slice(&self.whole(response).await?)?;
        let mut names: Vec<_> = page.data.into_iter().flatten().map(|model| model.id).collect();
        names.sort();
        Ok(names)
    }

    fn request(
        &self,
        method: Method,
        endpoint: &Endpoint,
        path: &str,
    ) -> Result<RequestBuilder, Error> {
        let url = Url::parse(&format!("{}/{path}", endpoint.url.trim().trim_end_matches('/')))
            .ok()
            .filter(|url| matches!(url.scheme(), "http" | "https"))
            .ok_or(Error::Url)?;
        let mut request = self.http.request(method, url);
        if endpoint.api == Api::Anthropic {
            request = request.header("anthropic-version", anthropic::VERSION);
        }
        let Some(key) = endpoint.key() else { return Ok(request) };
        let mut header = HeaderValue::from_str(key).map_err(|_| Error::Key)?;
        header.set_sensitive(true);
        Ok(match endpoint.api {
            Api::OpenAi => request.bearer_auth(key),
            Api::Anthropic => request.header("x-api-key", header),
        })
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response, Error> {
        let response = request.send().await.map_err(send_failure)?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        // The status is worth reporting even when its explanation is lost.
        let body = self.whole(response).await.unwrap_or_default();
        Err(Error::of_status(status, &headers, &body))
    }

    fn bounded(&self, response: Response) -> impl Stream<Item = Result<Bytes, Error>> + use<> {
        let (limit, mut received) = (self.response_bytes, 0);
        response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(read_failure)?;
            received += chunk.len();
            if received > limit { Err(Error::TooLarge(limit)) } else { Ok(chunk) }
        })
    }

    async fn whole(&self, response: Response) -> Result<Vec<u8>, Error> {
        self.bounded(response).map_ok(Vec::from).try_concat().await
    }
}

fn is_event_stream(response: &Response) -> bool {
    let kind = response.headers().get(CONTENT_TYPE);
    kind.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"))
}

fn send_failure(error: reqwest::Error) -> Error {
    if error.is_timeout() && !error.is_connect() {
        return Error::Silent;
    }
    // The outer errors say only "error sending request". The innermost names the cause.
    let causes = successors(Some(&error as &dyn std::error::Error), |error| error.source());
    Error::Unreachable(causes.last().map(ToString::to_string).unwrap_or_default())
}

fn read_failure(error: reqwest::Error) -> Error {
    if error.is_timeout() { Error::Silent } else { Error::EndedEarly }
}

fn event_failure(error: sse_stream::Error) -> Error {
    match &error {
        sse_stream::Error::Body(cause) => cause.downcast_ref().cloned(),
        _ => None,
    }
    .unwrap_or_else(|| Error::Unreadable(error.to_string()))
}
