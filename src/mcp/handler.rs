//! MCP's methods, as calls of `services`.

use std::sync::{Arc, OnceLock};

use actix::{Arbiter, ArbiterHandle};
use domain::{access::Caller, mcp::client_name};
use outbound::model;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        InitializeRequestParams, InitializeResult, JsonObject, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    },
    service::RequestContext,
};
use services::{
    App,
    mcp::clients::{self, Client, Reply},
};
use tokio::sync::oneshot;

/// A session's id is a random number and the client's name, which only the handshake tells. It is
/// no credential, and no node has to remember it.
pub const SESSION: &str = "mcp-session-id";

#[derive(Clone)]
pub struct Handler {
    app: App,
    caller: Caller,
    session: Option<String>,
    new_session: Arc<OnceLock<String>>,
    /// Services start actors, which the tasks of `rmcp` cannot.
    worker: ArbiterHandle,
}

impl Handler {
    pub fn new(app: App, caller: Caller, session: Option<&str>) -> Self {
        let (session, worker) = (session.map(str::to_owned), Arbiter::current());
        Self { app, caller, session, new_session: Arc::default(), worker }
    }

    /// Set if the request was a handshake.
    pub fn new_session(&self) -> Option<&str> {
        self.new_session.get().map(String::as_str)
    }

    fn client(&self, context: &RequestContext<RoleServer>) -> Client {
        let in_session =
            self.session.as_ref().and_then(|id| Some(id.split_once('.')?.1.to_owned()));
        let claimed = in_session.or_else(|| Some(context.meta.client_info()?.name));
        Client { name: client_name(&claimed.unwrap_or_default()), session: self.session.clone() }
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("crewroom", env!("CARGO_PKG_VERSION")))
            .with_instructions(clients::instructions(&self.caller))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        let name = client_name(&request.client_info.name).replace(' ', "+");
        self.new_session.get_or_init(|| format!("{}.{name}", uuid::Uuid::new_v4()));
        self.negotiate_initialize(&request)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = |model::Tool { name, description, parameters }| {
            let schema: JsonObject = serde_json::from_value(parameters).unwrap_or_default();
            Tool::new(name, description, schema)
        };
        Ok(ListToolsResult::with_all_items(clients::definitions().into_iter().map(tool).collect()))
    }

    /// The call runs as a task of its own, so a client that hangs up cannot stop it halfway.
    async fn call_tool(
        &self,
        CallToolRequestParams { name, arguments, .. }: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !clients::definitions().iter().any(|tool| tool.name == name) {
            return Err(ErrorData::invalid_params(format!("There is no tool named {name}."), None));
        }
        let (app, caller, client) = (self.app.clone(), self.caller.clone(), self.client(&context));
        let (send, replied) = oneshot::channel();
        self.worker.spawn_fn(move || {
            actix::spawn(async move {
                let arguments = arguments.unwrap_or_default().into();
                send.send(clients::call(&app, &caller, client, &name, arguments).await)
            });
        });
        let stopped = |_| ErrorData::internal_error("The server stopped during this call.", None);
        let Reply { text, facts, failed } = replied.await.map_err(stopped)?;
        // Facts are text too, since some clients hide the text of a result that has structure.
        let texts = [text].into_iter().chain(facts.map(|facts| facts.to_string()));
        let result = if failed { CallToolResult::error } else { CallToolResult::success };
        Ok(result(texts.map(ContentBlock::text).collect()).into())
    }
}
