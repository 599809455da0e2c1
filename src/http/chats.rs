//! What surrounds a thread's messages: the list of chats, their context and their prompts.

use actix_web::{
    HttpResponse, delete, get, patch, post, put,
    web::{Data, Json, Path, Query},
};
use domain::{
    context::ContextKind,
    id::{AgentId, ThreadId},
    page::{Page, Paging},
    thread::{Thread, ThreadSummary},
};
use serde::Deserialize;
use services::{
    App, context,
    prompts::{self, PromptView},
    threads::{
        binding::{self, AgentChat},
        rail,
    },
};
use utoipa::{IntoParams, ToSchema};

use super::{ApiResult, api::Api, auth::Auth, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_threads)
        .service(rename_thread)
        .service(delete_thread)
        .service(open_agent_chat)
        .service(attach_context)
        .service(detach_context)
        .service(view_prompt);
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct ThreadFilter {
    /// Words to find in the title, or in one message.
    q: Option<String>,
    agent_id: Option<AgentId>,
}

/// The caller's chats that have messages, last used first. A search lists matching titles first.
#[utoipa::path(params(ThreadFilter, Paging), responses((status = 200, body = Page<ThreadSummary>)))]
#[get("/threads")]
async fn list_threads(
    app: Data<App>,
    caller: Auth,
    Query(ThreadFilter { q, agent_id }): Query<ThreadFilter>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<ThreadSummary>>> {
    Ok(Json(rail::list(&app, &caller, agent_id, q.unwrap_or_default(), paging).await?))
}

#[derive(Deserialize, ToSchema)]
struct ThreadTitle {
    title: String,
}

/// Renames a chat.
#[utoipa::path(responses((status = 200, body = Thread)))]
#[patch("/threads/{id}")]
async fn rename_thread(
    app: Data<App>,
    caller: Auth,
    id: Path<ThreadId>,
    body: Json<ThreadTitle>,
) -> ApiResult<Json<Thread>> {
    Ok(Json(rail::rename(&app, &caller, *id, &body.title).await?))
}

/// Ends a private chat's run, and erases its messages.
#[utoipa::path(responses((status = 204)))]
#[delete("/threads/{id}")]
async fn delete_thread(
    app: Data<App>,
    caller: Auth,
    id: Path<ThreadId>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(rail::delete(&app, &caller, *id).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ShowingChat {
    /// By default, the caller's latest chat beside the agent.
    thread_id: Option<ThreadId>,
}

/// The chat to show beside an agent. An empty one binds, a used one forks, and a bound one stays.
#[utoipa::path(responses((status = 200, body = AgentChat)))]
#[post("/agents/{agentId}/chat")]
async fn open_agent_chat(
    app: Data<App>,
    caller: Auth,
    id: Path<AgentId>,
    body: Json<ShowingChat>,
) -> ApiResult<Json<AgentChat>> {
    Ok(Json(binding::open_agent(&app, &caller, *id, body.thread_id).await?))
}

/// Attaches something that the chat's whole audience may read.
#[utoipa::path(responses((status = 200, body = Thread)))]
#[put("/threads/{id}/context/{kind}/{itemId}")]
async fn attach_context(
    app: Data<App>,
    caller: Auth,
    at: Path<(ThreadId, ContextKind, String)>,
) -> ApiResult<Json<Thread>> {
    Ok(Json(context::attach(&app, &caller, at.0, at.1, &at.2).await?))
}

/// Takes an item out of the chat's context.
#[utoipa::path(responses((status = 200, body = Thread)))]
#[delete("/threads/{id}/context/{kind}/{itemId}")]
async fn detach_context(
    app: Data<App>,
    caller: Auth,
    at: Path<(ThreadId, ContextKind, String)>,
) -> ApiResult<Json<Thread>> {
    Ok(Json(context::detach(&app, &caller, at.0, at.1, at.2.clone()).await?))
}

/// Exactly what the model would be sent now, and the tokens used so far.
#[utoipa::path(responses((status = 200, body = PromptView)))]
#[get("/threads/{id}/prompt")]
async fn view_prompt(
    app: Data<App>,
    caller: Auth,
    id: Path<ThreadId>,
) -> ApiResult<Json<PromptView>> {
    Ok(Json(prompts::view(&app, &caller, *id).await?))
}
