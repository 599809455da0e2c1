use actix_web::{
    HttpResponse, get, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::{NotificationId, ProjectId},
    notification::Notification,
    page::{Page, Paging},
};
use serde::Deserialize;
use services::{App, notifications};
use utoipa::IntoParams;

use super::{ApiResult, api::Api, auth::Auth, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_notifications).service(dismiss_notification);
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct NotificationFilter {
    project_id: Option<ProjectId>,
    include_dismissed: Option<bool>,
}

/// The caller's bell, newest first: gates to answer, new tasks, and runs that went wrong.
#[utoipa::path(
    params(NotificationFilter, Paging),
    responses((status = 200, body = Page<Notification>))
)]
#[get("/notifications")]
async fn list_notifications(
    app: Data<App>,
    caller: Auth,
    filter: Query<NotificationFilter>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Notification>>> {
    let dismissed = filter.include_dismissed.unwrap_or(false);
    Ok(Json(notifications::list(&app, &caller, filter.project_id, dismissed, paging).await?))
}

/// Takes a notification out of the caller's bell. A gate still waits.
#[utoipa::path(responses((status = 204)))]
#[post("/notifications/{id}/dismiss")]
async fn dismiss_notification(
    app: Data<App>,
    caller: Auth,
    id: Path<NotificationId>,
) -> ApiResult<HttpResponse> {
    Ok(no_content(notifications::dismiss(&app, &caller, *id).await?))
}
