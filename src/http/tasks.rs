use actix_web::{
    HttpResponse, delete, get, patch, post,
    web::{Data, Json, Path, Query},
};
use domain::{
    id::ProjectId,
    page::{Page, Paging},
    run::Run,
    task::Task,
};
use services::{
    App,
    tasks::{self, Handover, NewTask, TaskChanges, TaskMove, TaskRef},
};

use super::{ApiResult, api::Api, auth::Auth, body::Key, no_content};

pub fn routes(api: &mut Api) {
    api.service(list_tasks)
        .service(create_task)
        .service(get_task)
        .service(edit_task)
        .service(move_task)
        .service(delete_task)
        .service(hand_over_task);
}

/// The Board's tasks and subtasks, oldest first.
#[utoipa::path(params(Paging), responses((status = 200, body = Page<Task>)))]
#[get("/projects/{projectId}/tasks")]
async fn list_tasks(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<Page<Task>>> {
    Ok(Json(tasks::list(&app, &caller, *project, paging).await?))
}

/// Adds a task at the end of its column, or a subtask.
#[utoipa::path(params(Key), responses((status = 200, body = Task)))]
#[post("/projects/{projectId}/tasks")]
async fn create_task(
    app: Data<App>,
    caller: Auth,
    project: Path<ProjectId>,
    key: Key,
    Json(new): Json<NewTask>,
) -> ApiResult<Json<Task>> {
    Ok(Json(tasks::create(&app, &caller, *project, new, &key.0).await?))
}

/// One task.
#[utoipa::path(responses((status = 200, body = Task)))]
#[get("/projects/{projectId}/tasks/{taskId}")]
async fn get_task(app: Data<App>, caller: Auth, at: Path<TaskRef>) -> ApiResult<Json<Task>> {
    Ok(Json(tasks::get(&app, &caller, *at).await?))
}

/// Changes a task's title or notes.
#[utoipa::path(responses((status = 200, body = Task)))]
#[patch("/projects/{projectId}/tasks/{taskId}")]
async fn edit_task(
    app: Data<App>,
    caller: Auth,
    at: Path<TaskRef>,
    Json(changes): Json<TaskChanges>,
) -> ApiResult<Json<Task>> {
    Ok(Json(tasks::edit(&app, &caller, *at, changes).await?))
}

/// Moves a task within its column or to another.
#[utoipa::path(responses((status = 200, body = Task)))]
#[post("/projects/{projectId}/tasks/{taskId}/move")]
async fn move_task(
    app: Data<App>,
    caller: Auth,
    at: Path<TaskRef>,
    Json(to): Json<TaskMove>,
) -> ApiResult<Json<Task>> {
    Ok(Json(tasks::place(&app, &caller, *at, to).await?))
}

/// Deletes a task, with its subtasks.
#[utoipa::path(responses((status = 204)))]
#[delete("/projects/{projectId}/tasks/{taskId}")]
async fn delete_task(app: Data<App>, caller: Auth, at: Path<TaskRef>) -> ApiResult<HttpResponse> {
    Ok(no_content(tasks::delete(&app, &caller, *at).await?))
}

/// Hands a task to an agent, as a run that ends by itself.
#[utoipa::path(params(Key), responses((status = 200, body = Run)))]
#[post("/projects/{projectId}/tasks/{taskId}/runs")]
async fn hand_over_task(
    app: Data<App>,
    caller: Auth,
    at: Path<TaskRef>,
    key: Key,
    Json(handover): Json<Handover>,
) -> ApiResult<Json<Run>> {
    Ok(Json(tasks::hand_over(&app, &caller, *at, handover, &key.0).await?))
}
