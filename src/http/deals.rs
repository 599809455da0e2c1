use actix_web::{
    HttpResponse, delete, get, patch, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    deal::{
        Deal, DealChanges,
        activity::{Activity, NewActivity},
    },
    id::{DealId, ProjectId, ThreadId},
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{
    App,
    deals::{
        self, NewDeal,
        activities::{self, ActivityRef},
        files::{self, DealFiles},
        pipelines::{self, Pipeline},
    },
    threads::binding::{self, DealChat},
};
use utoipa::ToSchema;

use super::{ApiResult, api::Api, auth::Auth, body::Key, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_deals)
        .service(list_pipelines)
        .service(create_deal)
        .service(get_deal)
        .service(edit_deal)
        .service(delete_deal)
        .service(list_deal_files)
        .service(open_deal_chat)
        .service(list_activities)
        .service(add_activity)
        .service(get_activity)
        .service(delete_activity);
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct WantedDealChat {
    /// The chat that is showing. By default, the caller's latest about the deal.
    thread_id: Option<ThreadId>,
    /// Asks for an unused chat.
    fresh: Option<bool>,
}

/// The project's deals, oldest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Deal>)))]
#[get("/projects/{projectId}/deals")]
async fn list_deals(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Deal>>> {
    Ok(Json(deals::list(&app, &caller, *project, paging).await?))
}

/// The playbooks that the project's deals can follow, with their stages.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Pipeline>)))]
#[get("/projects/{projectId}/pipelines")]
async fn list_pipelines(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Pipeline>>> {
    Ok(Json(pipelines::list(&app, &caller, *project, paging).await?))
}

/// Adds a deal.
#[utoipa::path(params(Key), responses((status = 200, body = Deal)))]
#[post("/projects/{projectId}/deals")]
async fn create_deal(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    key: Key,
    Json(new): Json<NewDeal>,
) -> ApiResult<Json<Deal>> {
    Ok(Json(deals::create(&app, &caller, *project, new, &key.0).await?))
}

/// One deal.
#[utoipa::path(responses((status = 200, body = Deal)))]
#[get("/deals/{dealId}")]
async fn get_deal(app: Data<App>, caller: Auth, id: Path<DealId>) -> ApiResult<Json<Deal>> {
    Ok(Json(deals::get(&app, &caller, *id).await?))
}

/// Moves a deal to a stage, or changes its name, playbook, contacts or fields.
#[utoipa::path(responses((status = 200, body = Deal)))]
#[patch("/deals/{dealId}")]
async fn edit_deal(
    app: Data<App>,
    caller: Auth,
    id: Path<DealId>,
    Json(changes): Json<DealChanges>,
) -> ApiResult<Json<Deal>> {
    Ok(Json(deals::edit(&app, &caller, *id, changes).await?))
}

/// Deletes a deal with its timeline, and moves its files to the trash.
#[utoipa::path(responses((status = 204)))]
#[delete("/deals/{dealId}")]
async fn delete_deal(app: Data<App>, caller: Auth, id: Path<DealId>) -> ApiResult<HttpResponse> {
    Ok(no_content(deals::delete(&app, &caller, *id).await?))
}

/// The deal's files, by agent.
#[utoipa::path(responses((status = 200, body = DealFiles)))]
#[get("/deals/{dealId}/files")]
async fn list_deal_files(
    app: Data<App>,
    caller: Auth,
    id: Path<DealId>,
) -> ApiResult<Json<DealFiles>> {
    Ok(Json(files::list(&app, &caller, *id).await?))
}

/// The chat to show beside a deal. An empty one binds, a used one forks, and its own stays.
#[utoipa::path(responses((status = 200, body = DealChat)))]
#[post("/deals/{dealId}/chat")]
async fn open_deal_chat(
    app: Data<App>,
    caller: Auth,
    id: Path<DealId>,
    Json(body): Json<WantedDealChat>,
) -> ApiResult<Json<DealChat>> {
    let fresh = body.fresh.unwrap_or_default();
    Ok(Json(binding::open_deal(&app, &caller, *id, body.thread_id, fresh).await?))
}

/// The timeline, latest first, with the start of each text.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Activity>)))]
#[get("/deals/{dealId}/activities")]
async fn list_activities(
    app: Data<App>,
    caller: Auth,
    id: Path<DealId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Activity>>> {
    Ok(Json(activities::list(&app, &caller, *id, paging).await?))
}

/// Adds a note, a message or a meeting's transcript to the timeline.
#[utoipa::path(params(Key), responses((status = 200, body = Activity)))]
#[post("/deals/{dealId}/activities")]
async fn add_activity(
    app: Data<App>,
    caller: Auth,
    id: Path<DealId>,
    key: Key,
    Json(new): Json<NewActivity>,
) -> ApiResult<Json<Activity>> {
    Ok(Json(activities::add(&app, &caller, *id, new, &key.0).await?))
}

/// One activity, with its whole text.
#[utoipa::path(responses((status = 200, body = Activity)))]
#[get("/deals/{dealId}/activities/{activityId}")]
async fn get_activity(
    app: Data<App>,
    caller: Auth,
    at: Path<ActivityRef>,
) -> ApiResult<Json<Activity>> {
    Ok(Json(activities::get(&app, &caller, *at).await?))
}

/// Deletes an activity.
#[utoipa::path(responses((status = 204)))]
#[delete("/deals/{dealId}/activities/{activityId}")]
async fn delete_activity(
    app: Data<App>,
    caller: Auth,
    at: Path<ActivityRef>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(activities::delete(&app, &caller, *at).await?))
}
