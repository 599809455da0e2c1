use reqwest::{Method, RequestBuilder, header::HeaderMap};

use super::{Value, http, json, text, uuid};

/// A member, calling the HTTP API with their token.
#[derive(Clone)]
pub struct User {
    pub id: String,
    pub token: String,
    pub url: String,
    pub client: reqwest::Client,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, bytes: response.bytes().await.unwrap().into() }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text());
        serde_json::from_slice(&self.bytes).unwrap_or_default()
    }

    /// Returns the problem.
    #[track_caller]
    pub fn refused(&self, status: u16, code: &str) -> Value {
        let problem: Value = serde_json::from_slice(&self.bytes).unwrap_or_default();
        assert_eq!(
            (self.status, problem["code"].as_str()),
            (status, Some(code)),
            "{}",
            self.text()
        );
        assert_eq!(self.header("content-type"), "application/problem+json");
        problem
    }
}

impl User {
    pub fn new(url: &str, id: String, token: String) -> Self {
        Self { id, token, url: url.into(), client: http() }
    }

    pub fn with_token(&self, token: &str) -> Self {
        Self { token: token.into(), ..self.clone() }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}/api/v1{path}", self.url)).bearer_auth(&self.token)
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        self.post_once(path, &uuid(), body).await
    }

    pub async fn post_once(&self, path: &str, key: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, path).header("idempotency-key", key).json(&body)).await
    }

    pub async fn upload(&self, path: &str, bytes: impl Into<Vec<u8>>) -> Reply {
        Reply::to(self.request(Method::POST, path).body(bytes.into())).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::PUT, path).json(&body)).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::PATCH, path).json(&body)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::DELETE, path)).await
    }

    /// Creates a project with these other members, and returns its id.
    pub async fn project(&self, members: &[(&User, &str)]) -> String {
        let id = text(&self.post("/projects", json!({ "name": "Launch" })).await.ok()["id"]);
        for (member, role) in members {
            self.put(&format!("/projects/{id}/members/{}", member.id), json!({ "role": role }))
                .await
                .ok();
        }
        id
    }

    /// Creates a document, and returns its id.
    pub async fn document(&self, path: &str, markdown: &str) -> String {
        text(
            &self.post("/documents", json!({ "path": path, "markdown": markdown })).await.ok()["id"],
        )
    }

    /// A document's Markdown and version.
    pub async fn read(&self, id: &str) -> (String, String) {
        let reply = self.get(&format!("/documents/{id}/markdown")).await;
        reply.ok();
        (reply.text(), reply.header("etag").trim_matches('"').to_owned())
    }

    pub async fn markdown(&self, id: &str) -> String {
        self.read(id).await.0
    }

    pub async fn write(&self, id: &str, base: &str, markdown: &str) -> Reply {
        let path = format!("/documents/{id}/markdown?base={base}");
        Reply::to(self.request(Method::PUT, &path).body(markdown.to_owned())).await
    }

    pub async fn edit(&self, id: &str, find: &str, replace: &str) -> Reply {
        self.post(&format!("/documents/{id}/edits"), json!({ "find": find, "replace": replace }))
            .await
    }

    pub async fn history(&self, id: &str) -> Value {
        self.get(&format!("/documents/{id}/history")).await.ok()["items"].clone()
    }
}
