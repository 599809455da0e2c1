use actix_web::{
    HttpResponse, delete, get, post, put,
    web::{Data, Json, Path, Query},
};
use domain::{
    mcp::McpServer,
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{
    App,
    mcp_servers::{self, McpAddress},
};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::Auth, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_mcp_servers)
        .service(register_mcp_server)
        .service(remove_mcp_server)
        .service(refresh_mcp_server)
        .service(set_mcp_tool);
}

/// The MCP servers whose tools agents can be granted.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<McpServer>)))]
#[get("/mcp-servers")]
async fn list_mcp_servers(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<McpServer>>> {
    Ok(Json(mcp_servers::list(&app, &caller, paging).await?))
}

/// Registers a server, or replaces its address. A new URL revokes its tools' approvals. For admins.
#[utoipa::path(responses((status = 200, body = McpServer)))]
#[put("/mcp-servers/{name}")]
async fn register_mcp_server(
    app: Data<App>,
    caller: Auth,
    name: Path<String>,
    Json(address): Json<McpAddress>,
) -> ApiResult<Json<McpServer>> {
    Ok(Json(mcp_servers::register(&app, &caller, &name, address).await?))
}

/// Removes a server, and its tools' approvals. For admins.
#[utoipa::path(responses((status = 204)))]
#[delete("/mcp-servers/{name}")]
async fn remove_mcp_server(
    app: Data<App>,
    caller: Auth,
    name: Path<String>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(mcp_servers::remove(&app, &caller, &name).await?))
}

/// Lists a server's tools now. For admins.
#[utoipa::path(responses((status = 200, body = McpServer)))]
#[post("/mcp-servers/{name}/refresh")]
async fn refresh_mcp_server(
    app: Data<App>,
    caller: Auth,
    name: Path<String>,
) -> ApiResult<Json<McpServer>> {
    Ok(Json(mcp_servers::refresh(&app, &caller, &name).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct McpToolSetting {
    always_allowed: bool,
}

/// Sets whether agents call a tool without asking. For admins.
#[utoipa::path(responses((status = 204)))]
#[put("/mcp-servers/{name}/tools/{tool}")]
async fn set_mcp_tool(
    app: Data<App>,
    caller: Auth,
    path: Path<(String, String)>,
    body: Json<McpToolSetting>,
) -> ApiResult<HttpResponse> {
    let set =
        mcp_servers::set_always_allowed(&app, &caller, path.into_inner(), body.always_allowed);
    Ok(no_content(set.await?))
}
