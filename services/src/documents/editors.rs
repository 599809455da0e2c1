//! The named editors of an organisation agent or playbook.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    account::Member,
    document::Entry,
    id::{DocumentId, UserId},
};
use schema::{editors, users};
use serde::Serialize;
use utoipa::ToSchema;

use crate::App;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Editors {
    pub publisher: Member,
    pub editors: Vec<Member>,
    /// Admins and the publisher name the editors.
    pub can_change: bool,
}

pub async fn get(app: &App, caller: &Caller, id: DocumentId) -> Result<Editors> {
    let entry = steering(app, caller, id).await?;
    let can_change = caller.names_editors(&entry);
    app.store
        .read(move |db| {
            let named = editors::of(db, id)?;
            let mut editors = users::list(db)?;
            editors.retain(|member| named.contains(&member.id));
            let publisher = editors.extract_if(.., |member| member.id == entry.created_by).next();
            Ok(Editors {
                publisher: publisher.ok_or(Refusal::NotFound("member"))?,
                editors,
                can_change,
            })
        })
        .await
}

pub async fn set(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    named: Vec<UserId>,
) -> Result<Editors> {
    let entry = steering(app, caller, id).await?;
    if !caller.names_editors(&entry) {
        return Err(Refusal::Forbidden("Only the publisher or an admin can name the editors."));
    }
    app.store.write(move |tx| editors::set(tx, &entry, &named)).await?;
    get(app, caller, id).await
}

async fn steering(app: &App, caller: &Caller, id: DocumentId) -> Result<Entry> {
    let entry = Some(super::entry(app, caller, id, Permission::Read).await?);
    entry.filter(|entry| entry.path.steers_everyone()).ok_or_else(|| {
        Refusal::invalid("Only the organisation's agents and playbooks have named editors.")
    })
}
