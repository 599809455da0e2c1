use actix_web::{
    HttpResponse, get, post, put,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::{AgentId, DocumentId, ThreadId},
    page::{Page, Paging},
    thread::{Message, Receipt, Thread},
};
use serde::{Deserialize, Serialize};
use services::{App, threads};
use utoipa::ToSchema;

use super::{
    ApiResult,
    api::Api,
    auth::{Auth, RunAuth},
    body::Key,
    no_content,
};

pub fn routes(api: &mut Api) {
    api.service(begin_thread)
        .service(get_thread)
        .service(bind_thread)
        .service(post_message)
        .service(list_messages)
        .service(stop_turn)
        .service(retry_turn);
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct NewThread {
    document_id: Option<DocumentId>,
    fresh: Option<bool>,
}

/// The caller's chat beside a document, or with `fresh` or no document a new one.
#[utoipa::path(responses((status = 200, body = Thread)))]
#[post("/threads")]
async fn begin_thread(
    app: Data<App>,
    caller: Auth,
    body: Json<NewThread>,
) -> ApiResult<Json<Thread>> {
    Ok(Json(threads::begin(&app, &caller, body.document_id, body.fresh.unwrap_or(false)).await?))
}

/// One thread.
#[utoipa::path(responses((status = 200, body = Thread)))]
#[get("/threads/{id}")]
async fn get_thread(
    app: Data<App>,
    caller: RunAuth,
    id: Path<ThreadId>,
) -> ApiResult<Json<Thread>> {
    Ok(Json(threads::get(&app, &caller, *id).await?))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct NewBinding {
    agent_id: AgentId,
    name: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Binding {
    id: ThreadId,
    agent_id: AgentId,
    name: Option<String>,
    created: bool,
}

/// Binds a thread that has no messages to an agent. The client chooses a new thread's id.
#[utoipa::path(responses((status = 200, body = Binding)))]
#[put("/threads/{id}/agent")]
async fn bind_thread(
    app: Data<App>,
    caller: Auth,
    id: Path<ThreadId>,
    body: Json<NewBinding>,
) -> ApiResult<Json<Binding>> {
    let (thread, created) =
        threads::binding::bind(&app, &caller, *id, body.agent_id, body.name.as_deref()).await?;
    let name = thread.title.or(thread.agent_name.map(|agent| format!("Chat with {agent}")));
    Ok(Json(Binding { id: thread.id, agent_id: body.agent_id, name, created }))
}

#[derive(Deserialize, ToSchema)]
struct Draft {
    text: String,
}

/// Adds a message and starts its turn, or queues it behind the turn that is going.
#[utoipa::path(params(Key), responses((status = 200, body = Receipt)))]
#[post("/threads/{id}/messages")]
async fn post_message(
    app: Data<App>,
    caller: Auth,
    id: Path<ThreadId>,
    key: Key,
    Json(draft): Json<Draft>,
) -> ApiResult<Json<Receipt>> {
    Ok(Json(threads::post(&app, &caller, *id, draft.text, &key.0).await?))
}

/// A thread's messages, oldest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Message>)))]
#[get("/threads/{id}/messages")]
async fn list_messages(
    app: Data<App>,
    caller: RunAuth,
    id: Path<ThreadId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Message>>> {
    Ok(Json(threads::messages(&app, &caller, *id, paging).await?))
}

/// Stops the turn that is going, and those queued behind it.
#[utoipa::path(responses((status = 204)))]
#[post("/threads/{id}/stop")]
async fn stop_turn(app: Data<App>, caller: Auth, id: Path<ThreadId>) -> ApiResult<HttpResponse> {
    Ok(no_content(threads::stop(&app, &caller, *id).await?))
}

/// Runs a failed turn again, from where it failed.
#[utoipa::path(responses((status = 204)))]
#[post("/threads/{id}/retry")]
async fn retry_turn(app: Data<App>, caller: Auth, id: Path<ThreadId>) -> ApiResult<HttpResponse> {
    Ok(no_content(threads::retry(&app, &caller, *id).await?))
}
