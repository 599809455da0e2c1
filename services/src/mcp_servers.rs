//! The MCP servers that admins register, and those that the configuration file names.

use std::{collections::BTreeMap, sync::Arc};

use domain::{
    Refusal, Result,
    access::Caller,
    limits::within,
    mcp::{McpServer, McpTool, server_name},
    page::{Page, Paging},
};
use futures_util::future::try_join_all;
use outbound::{
    mcp::{Address, Server},
    model::Tool,
};
use schema::mcp;
use serde::{Deserialize, Serialize};
use url::Url;
use utoipa::ToSchema;

use crate::{App, webhooks};

const MOST_SERVERS: usize = 100;
const LONGEST_ADDRESS: usize = 16 * 1024;

/// It is stored encrypted, and never returned.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct McpAddress {
    /// A streamable HTTP endpoint on an allowed host.
    pub url: String,
    /// Sent with every request, such as `Authorization`.
    #[serde(default)]
    pub headers: BTreeMap<String, String>,
}

/// A server, and the way to it or the reason that there is none.
pub(crate) struct Known {
    pub name: String,
    origin: Option<String>,
    pub server: Result<Arc<Server>>,
}

impl Known {
    pub async fn tools(&self) -> Result<Arc<[Tool]>> {
        self.server.clone()?.tools().await.map_err(Refusal::invalid)
    }

    pub async fn list_again(&self) -> Result<Arc<[Tool]>> {
        self.server.clone()?.list_again().await.map_err(Refusal::invalid)
    }
}

/// By name. Hosts are checked here, at every use, so taking one off the list takes effect at once.
pub(crate) async fn all(app: &App) -> Result<Vec<Known>> {
    let mut all = Vec::new();
    for (name, program) in &app.mcp_programs {
        let server = Ok(app.mcp_client.server(name, Address::stdio(program.clone())));
        all.push(Known { name: name.clone(), origin: None, server });
    }
    for (name, sealed) in app.store.read(mcp::servers).await? {
        if app.mcp_programs.contains_key(&name) {
            continue;
        }
        let saved = unseal(app, &sealed);
        let url = saved.as_ref().and_then(|saved| Url::parse(&saved.url).ok());
        let origin = Some(url.map(|url| url.origin().ascii_serialization()).unwrap_or_default());
        let address = match &saved {
            Some(saved) => checked(app, saved).await,
            None => Err(Refusal::invalid("secret.key has changed. Register this server again.")),
        };
        let server = address.map(|address| app.mcp_client.server(&name, address));
        all.push(Known { name, origin, server });
    }
    app.mcp_client.retain(|name| all.iter().any(|it| it.name == name && it.server.is_ok()));
    all.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(all)
}

pub(crate) async fn named(app: &App, name: &str) -> Result<Known> {
    let found = all(app).await?.into_iter().find(|it| it.name.eq_ignore_ascii_case(name));
    found.ok_or(Refusal::NotFound("MCP server"))
}

pub async fn list(app: &App, _: &Caller, paging: Paging) -> Result<Page<McpServer>> {
    let Page { items, next_cursor } = paging.slice(all(app).await?, |it| it.name.clone())?;
    let items = try_join_all(items.into_iter().map(|known| shown(app, known))).await?;
    Ok(Page { items, next_cursor })
}

/// Adds a server or replaces its address. What was allowed of one URL is not allowed of another.
pub async fn register(app: &App, caller: &Caller, name: &str, to: McpAddress) -> Result<McpServer> {
    caller.admin()?;
    let name = editable(app, name)?;
    let plain = serde_json::json!(to).to_string();
    within("The URL with its headers", plain.len(), LONGEST_ADDRESS)?;
    checked(app, &to).await?;
    let (sealed, vault, key) = (app.vault.seal(&plain)?, app.clone(), name.clone());
    let saved = app.store.write(move |tx| {
        let (same, others): (Vec<_>, Vec<_>) =
            mcp::servers(tx)?.into_iter().partition(|(name, _)| *name == key);
        if others.len() >= MOST_SERVERS {
            return Err(Refusal::LimitReached { what: "MCP servers", limit: MOST_SERVERS }.into());
        }
        let before = same.first().and_then(|(_, sealed)| unseal(&vault, sealed));
        if before.is_none_or(|before| before.url.trim() != to.url.trim()) {
            mcp::distrust(tx, &key)?;
        }
        mcp::save_server(tx, &key, &sealed)
    });
    saved.await?;
    refresh(app, caller, &name).await
}

pub async fn remove(app: &App, caller: &Caller, name: &str) -> Result<()> {
    caller.admin()?;
    let name = editable(app, name)?;
    let gone = name.clone();
    app.store.write(move |tx| mcp::remove_server(tx, &name)).await?;
    app.mcp_client.retain(|name| name != gone);
    Ok(())
}

/// Lists the server's tools now.
pub async fn refresh(app: &App, caller: &Caller, name: &str) -> Result<McpServer> {
    caller.admin()?;
    let known = named(app, name).await?;
    // A failure is kept, and shown as the server's problem.
    let _ = known.list_again().await;
    shown(app, known).await
}

/// Lets every agent that has the tool call it without asking, or takes that back.
pub async fn set_always_allowed(
    app: &App,
    caller: &Caller,
    (server, tool): (String, String),
    is_allowed: bool,
) -> Result<()> {
    caller.admin()?;
    let known = named(app, &server).await?;
    if is_allowed && !known.tools().await?.iter().any(|it| it.name == tool) {
        return Err(Refusal::NotFound("tool"));
    }
    app.store.write(move |tx| mcp::set_always_allowed(tx, &known.name, &tool, is_allowed)).await
}

pub(crate) async fn always_allowed(app: &App, server: &str) -> Result<Vec<String>> {
    let server = server.to_owned();
    app.store.read(move |db| mcp::always_allowed(db, &server)).await
}

async fn shown(app: &App, known: Known) -> Result<McpServer> {
    let (listed, allowed) = (known.tools().await, always_allowed(app, &known.name).await?);
    let tools = listed.iter().flat_map(|tools| tools.iter()).map(|tool| McpTool {
        name: tool.name.clone(),
        description: tool.description.clone(),
        always_allowed: allowed.contains(&tool.name),
    });
    let (tools, problem) = (tools.collect(), listed.err().map(|it| it.to_string()));
    Ok(McpServer { name: known.name, origin: known.origin, tools, problem })
}

fn editable(app: &App, name: &str) -> Result<String> {
    let name = server_name(name)?;
    match app.mcp_programs.contains_key(&name) {
        true => Err(Refusal::invalid(format!("{name} is set in the configuration file."))),
        false => Ok(name),
    }
}

async fn checked(app: &App, McpAddress { url, headers }: &McpAddress) -> Result<Address> {
    Address::http(&webhooks::allow(app, url).await?, headers).map_err(Refusal::invalid)
}

fn unseal(app: &App, sealed: &[u8]) -> Option<McpAddress> {
    serde_json::from_str(&app.vault.unseal(sealed)?).ok()
}
