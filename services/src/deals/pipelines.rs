//! The playbooks that a project's deals can follow, with their stages.

use domain::{
    Result,
    access::{Caller, Permission},
    document::Entry,
    header::Namespace,
    id::{DocumentId, ProjectId},
    page::{Page, Paging},
    path::{DocumentType, Scope},
};
use schema::{Db, deals, documents, playbooks};
use serde::Serialize;
use utoipa::ToSchema;

use crate::App;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pipeline {
    pub playbook_id: DocumentId,
    pub name: String,
    pub scope: Namespace,
    /// In force, in order.
    pub stages: Vec<String>,
    /// False for another member's own playbook, which a deal here follows.
    pub can_choose: bool,
}

/// A member who has a deal follow their own playbook shows the project its name and stages.
pub async fn list(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    paging: Paging,
) -> Result<Page<Pipeline>> {
    caller.project(project, Permission::Read)?;
    let reader = caller.clone();
    let read = app.store.read(move |db| {
        let mut entries = documents::under(db, &format!("{}/playbooks/", Scope::Organisation))?;
        entries.extend(documents::under(db, &format!("{}/playbooks/", Scope::User(reader.id())))?);
        for id in deals::playbooks(db, project)? {
            if entries.iter().all(|entry| entry.id != id) {
                entries.extend(documents::find(db, id)?);
            }
        }
        entries.retain(|entry| entry.path.document_type() == DocumentType::Playbook);
        entries.iter().map(|entry| describe(db, &reader, entry)).collect()
    });
    paging.slice(read.await?, |it: &Pipeline| it.playbook_id.to_string())
}

fn describe(db: &mut Db, reader: &Caller, entry: &Entry) -> schema::Result<Pipeline> {
    let is_shared = entry.path.scope() == Scope::Organisation;
    Ok(Pipeline {
        playbook_id: entry.id,
        name: entry.path.name().split('/').nth(1).unwrap_or_default().into(),
        scope: if is_shared { Namespace::Org } else { Namespace::User },
        stages: playbooks::stages(db, entry.id)?.into_iter().map(|stage| stage.name).collect(),
        can_choose: reader.document(entry, Permission::Read).is_ok(),
    })
}
