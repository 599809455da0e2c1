//! One connection to a server: its tools, and their results as text.

use std::{collections::HashSet, sync::Arc, time::Duration};

use rmcp::{
    ClientLifecycleMode, RoleClient,
    model::{
        self, CallToolRequestParams, CallToolResponse, CallToolResult, ClientConfig, ContentBlock,
        Implementation, ProtocolVersion, ResourceContents,
    },
    serve_client_with_lifecycle,
    service::RunningService,
    transport::{
        StreamableHttpClientTransport, TokioChildProcess,
        common::client_side_sse::ExponentialBackoff,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use serde_json::Value;
use tokio::process::Command;

use super::{Error, Program, Server, Transport};
use crate::model::Tool;

const MOST_PAGES: usize = 100;
const LARGEST_SCHEMA: usize = 32 * 1024;

/// All that a child gets of this process's environment: what it needs to find its own programs.
const INHERITED: &[&str] =
    &["HOME", "LANG", "PATH", "TMPDIR", "APPDATA", "SYSTEMROOT", "TEMP", "USERPROFILE"];

#[derive(Clone)]
pub struct Connection(Arc<RunningService<RoleClient, ClientConfig>>);

pub struct Answer {
    pub text: String,
    pub failed: bool,
}

impl Connection {
    /// Nearly every server takes the handshake. One that refuses it may speak only the revisions
    /// that have none.
    pub(super) async fn open(server: &Server) -> Result<Self, Error> {
        match Self::start(server, ClientLifecycleMode::Initialize).await {
            Err(refusal @ (Error::Refused(_) | Error::Status(400 | 404))) => {
                let preferred_versions = vec![ProtocolVersion::LATEST];
                let discovered = ClientLifecycleMode::Discover { preferred_versions };
                Self::start(server, discovered).await.map_err(|_| refusal)
            }
            opened => opened,
        }
    }

    async fn start(server: &Server, mode: ClientLifecycleMode) -> Result<Self, Error> {
        let us = Implementation::new("crewroom", env!("CARGO_PKG_VERSION"));
        let mut us = ClientConfig::new(Default::default(), us);
        us.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
        let running = match &server.address.0 {
            Transport::Http { url, headers } => {
                let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str())
                    .custom_headers(headers.clone())
                    .max_sse_event_size(server.largest_message)
                    .max_json_response_size(server.largest_message);
                // By default a cut stream is resumed for ever, and a dead server looks like a slow one.
                let mut resuming = ExponentialBackoff::default();
                (resuming.max_times, resuming.base_duration) =
                    (Some(2), Duration::from_millis(250));
                config.retry_config = Arc::new(resuming);
                let http = StreamableHttpClientTransport::with_client(server.http.clone(), config);
                serve_client_with_lifecycle(us, http, mode).await?
            }
            Transport::Stdio(program) => {
                let child = TokioChildProcess::builder(command(program));
                let spawned = child.max_line_length(server.largest_message.max(1)).spawn();
                let (child, _) = spawned.map_err(|cause| Error::NotStarted(cause.to_string()))?;
                serve_client_with_lifecycle(us, child, mode).await?
            }
        };
        Ok(Self(Arc::new(running)))
    }

    /// Asks for a page of tools, since not every revision has `ping`.
    pub(super) async fn is_alive(&self) -> bool {
        !self.0.is_transport_closed() && self.0.list_tools(None).await.is_ok()
    }

    /// Grants and approvals ignore letter case, so of names that differ only in it the first counts.
    pub(super) async fn tools(&self) -> Result<Arc<[Tool]>, Error> {
        let listed = self.0.list_all_tools_with_max_pages(MOST_PAGES).await?.items;
        let mut seen = HashSet::new();
        let usable = listed.into_iter().filter_map(usable);
        Ok(usable.filter(|tool| seen.insert(tool.name.to_ascii_lowercase())).collect())
    }

    /// Makes the call once. Dropping the future asks the server to cancel it.
    pub async fn call(
        &self,
        tool: &str,
        arguments: Value,
        patience: Duration,
    ) -> Result<Answer, Error> {
        let mut request = CallToolRequestParams::new(tool.to_owned());
        request.arguments = serde_json::from_value(arguments).ok();
        match tokio::time::timeout(patience, self.0.call_tool_once(request)).await {
            Err(_) => Err(Error::TimedOut(patience)),
            Ok(response) => match response? {
                CallToolResponse::Complete(result) => Ok(result.into()),
                _ => Err(Error::Unfinished),
            },
        }
    }
}

fn command(Program { command, args, env }: &Program) -> Command {
    let inherited = INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut child = Command::new(command);
    child.args(args).env_clear().envs(inherited).envs(env).kill_on_drop(true);
    child
}

/// `None` if its name breaks the specification's rule, or its schema would crowd out a prompt.
fn usable(tool: model::Tool) -> Option<Tool> {
    let is_named = (1..=128).contains(&tool.name.len())
        && tool.name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-.".contains(&b));
    let mut schema = Arc::unwrap_or_clone(tool.input_schema);
    // Model providers refuse a whole request over a schema that lacks either.
    schema.insert("type".into(), "object".into());
    schema.entry("properties").or_insert(Value::Object(Default::default()));
    let (description, parameters) =
        (tool.description.unwrap_or_default().into(), Value::Object(schema));
    (is_named && parameters.to_string().len() <= LARGEST_SCHEMA).then(|| Tool {
        name: tool.name.into(),
        description,
        parameters,
    })
}

impl From<CallToolResult> for Answer {
    fn from(result: CallToolResult) -> Self {
        let mut parts: Vec<_> = result.content.into_iter().map(as_text).collect();
        if parts.is_empty() {
            parts.extend(result.structured_content.map(|value| value.to_string()));
        }
        Self { text: parts.join("\n\n"), failed: result.is_error == Some(true) }
    }
}

fn as_text(block: ContentBlock) -> String {
    match block {
        ContentBlock::Text(block) => block.text,
        ContentBlock::ResourceLink(link) => format!("[A link to {}: {}]", link.name, link.uri),
        ContentBlock::Image(image) => format!("[An image, {}, is not shown.]", image.mime_type),
        ContentBlock::Resource(embedded) => match embedded.resource {
            ResourceContents::TextResourceContents { text, .. } => text,
            _ => "[A binary resource is not shown.]".into(),
        },
        _ => "[Content that is not text is not shown.]".into(),
    }
}
