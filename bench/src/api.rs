//! Crewroom's HTTP API, over one kept connection. Calls block, so that nothing else of the
//! generator's runs inside a measured latency.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use ureq::Agent;
use ureq::http::{Request, request::Builder};

static KEYS: AtomicU64 = AtomicU64::new(0);

pub struct Api {
    agent: Agent,
    base: String,
    pub token: String,
}

pub struct Document {
    pub id: String,
    pub version: String,
}

impl Api {
    pub fn new(address: &str, token: String) -> Self {
        let agent = Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        Self { agent, base: format!("http://{address}"), token }
    }

    pub fn with_token(&self, token: String) -> Self {
        Self { agent: self.agent.clone(), base: self.base.clone(), token }
    }

    pub fn create(&self, name: &str, markdown: &str) -> Result<Document> {
        let body = json!({ "path": format!("user/{name}.md"), "markdown": markdown });
        let created = self.post("/documents", &body)?;
        Ok(Document { id: field(&created, "id")?, version: field(&created, "version")? })
    }

    pub fn write(&self, document: &mut Document, markdown: &str) -> Result<()> {
        let path = format!("/documents/{}/markdown?base={}", document.id, document.version);
        document.version = field(&self.call("PUT", &path, "text/markdown", markdown)?, "version")?;
        Ok(())
    }

    pub fn replace(&self, document: &mut Document, find: &str, replace: &str) -> Result<()> {
        let path = format!("/documents/{}/edits", document.id);
        let written = self.post(&path, &json!({ "find": find, "replace": replace }))?;
        document.version = field(&written, "version")?;
        Ok(())
    }

    pub fn read(&self, document: &Document) -> Result<String> {
        self.call("GET", &format!("/documents/{}/markdown", document.id), "text/markdown", "")
    }

    pub fn post(&self, path: &str, body: &Value) -> Result<String> {
        self.call("POST", path, "application/json", &body.to_string())
    }

    /// The sum of a gauge's samples in `/metrics`.
    pub fn gauge(&self, name: &str) -> Result<f64> {
        let request = self.agent.get(format!("{}/metrics", self.base));
        let mut response =
            request.header("Authorization", format!("Bearer {}", self.token)).call()?;
        let (report, name) = (response.body_mut().read_to_string()?, format!("crewroom_{name}{{"));
        ensure!(report.contains(&name), "/metrics has no {name}}}: {report}");
        let samples = report.lines().filter_map(|line| line.strip_prefix(&name)?.rsplit_once(' '));
        Ok(samples.map(|(_, value)| value.parse::<f64>()).sum::<Result<_, _>>()?)
    }

    pub fn call(&self, method: &str, path: &str, content_type: &str, body: &str) -> Result<String> {
        let request = (self.request(method, &format!("/api/v1{path}")))
            .header("Content-Type", content_type)
            .header("Idempotency-Key", KEYS.fetch_add(1, Ordering::Relaxed));
        Ok(String::from_utf8(self.send(request.body(body)?)?)?)
    }

    /// `path` starts at the server's root.
    pub fn request(&self, method: &str, path: &str) -> Builder {
        Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.base))
            .header("Authorization", format!("Bearer {}", self.token))
    }

    pub fn send(&self, request: Request<&str>) -> Result<Vec<u8>> {
        let (method, uri) = (request.method().clone(), request.uri().clone());
        let mut response = self.agent.run(request)?;
        let answer = response.body_mut().read_to_vec()?;
        let is_success = response.status().is_success();
        ensure!(is_success, "{method} {}: {}", uri.path(), String::from_utf8_lossy(&answer));
        Ok(answer)
    }
}

pub fn field(json: &str, name: &str) -> Result<String> {
    let object: Value = serde_json::from_str(json)?;
    object[name].as_str().map(str::to_owned).with_context(|| format!("no {name} in the answer"))
}
