//! The bell.

use domain::{
    Result,
    access::{Caller, Permission},
    id::{NotificationId, ProjectId},
    notification::Notification,
    page::{Page, Paging},
};
use schema::notifications;

use crate::App;

/// Newest first.
pub async fn list(
    app: &App,
    caller: &Caller,
    project: Option<ProjectId>,
    include_dismissed: bool,
    paging: Paging,
) -> Result<Page<Notification>> {
    project.map(|project| caller.project(project, Permission::Read)).transpose()?;
    let (user, window) = (caller.id(), paging.window::<NotificationId>()?);
    let mut all = app.store.read(move |db| notifications::of_member(db, user)).await?;
    all.retain(|it| {
        (include_dismissed || !it.dismissed)
            && project.is_none_or(|project| it.project_id == project)
            && window.after.is_none_or(|after| it.id < after)
    });
    Ok(window.page(all, |it| it.id))
}

pub async fn dismiss(app: &App, caller: &Caller, id: NotificationId) -> Result<()> {
    let user = caller.id();
    app.store.write(move |tx| notifications::dismiss(tx, user, id)).await
}
