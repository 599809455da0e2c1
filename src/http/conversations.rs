use actix_web::{
    get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    conversation::Conversation,
    id::ConversationId,
    page::{Page, Paging},
    run::Run,
};
use services::{App, conversations, runs::RunRef};

use super::{ApiResult, api::Api, auth::Auth};

pub fn routes(api: &mut Api) {
    api.service(list_conversations)
        .service(bind_conversation)
        .service(get_conversation)
        .service(get_run_of_draft);
}

/// The caller's conversations, newest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Conversation>)))]
#[get("/chief-of-staff/conversations")]
async fn list_conversations(
    app: Data<App>,
    caller: Auth,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Conversation>>> {
    Ok(Json(conversations::list(&app, &caller, paging).await?))
}

/// Adds a run that the caller created to their conversations. It may be repeated safely.
#[utoipa::path(responses((status = 200, body = Conversation)))]
#[post("/chief-of-staff/conversations")]
async fn bind_conversation(
    app: Data<App>,
    caller: Auth,
    Json(at): Json<RunRef>,
) -> ApiResult<Json<Conversation>> {
    Ok(Json(conversations::bind(&app, &caller, at).await?))
}

/// One conversation.
#[utoipa::path(responses((status = 200, body = Conversation)))]
#[get("/chief-of-staff/conversations/{conversationId}")]
async fn get_conversation(
    app: Data<App>,
    caller: Auth,
    id: Path<ConversationId>,
) -> ApiResult<Json<Conversation>> {
    Ok(Json(conversations::get(&app, &caller, *id).await?))
}

/// The run that the caller created with this Idempotency-Key.
#[utoipa::path(responses((status = 200, body = Run)))]
#[get("/chief-of-staff/drafts/{key}")]
async fn get_run_of_draft(app: Data<App>, caller: Auth, key: Path<String>) -> ApiResult<Json<Run>> {
    Ok(Json(conversations::run_of_draft(&app, &caller, key.into_inner()).await?))
}
