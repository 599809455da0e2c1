//! What a person decides about an agent: its header, its grants and its standing approvals.

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    agent::{AgentDetail, StandingApproval},
    document::Change,
    header::{HeaderChanges, validate_default_file},
    id::{AgentId, ApprovalId},
    page::{Page, Paging},
};
use schema::approvals;
use serde::Serialize;
use utoipa::ToSchema;

use super::{current, files, get};
use crate::{App, documents};

/// Patches the header as it is by then, so typing elsewhere in the document is never in the way.
pub async fn change_header(
    app: &App,
    caller: &Caller,
    id: AgentId,
    changes: HeaderChanges,
) -> Result<AgentDetail> {
    let document = current(app, caller, id).await?.document.id;
    documents::write(app, caller, document, Change::Header(changes.checked()?.into()), None)
        .await?;
    get(app, caller, id).await
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DefaultFile {
    pub agent_id: AgentId,
    /// Null opens nothing.
    pub default_file: Option<String>,
    /// The agent may yet write it.
    pub exists: bool,
}

/// `None` goes back to `overview`.
pub async fn set_default_file(
    app: &App,
    caller: &Caller,
    id: AgentId,
    path: Option<&str>,
) -> Result<DefaultFile> {
    let path = path.map(validate_default_file).transpose().map_err(Refusal::invalid)?;
    let changes = HeaderChanges { default_file: Some(path), ..Default::default() };
    let default_file = change_header(app, caller, id, changes).await?.summary.default_file;
    let exists = files::outputs(app, caller, id).await?.default_document_id.is_some();
    Ok(DefaultFile { agent_id: id, default_file, exists })
}

/// Those for the caller's private runs, and for the shared runs of their projects.
pub async fn approvals(
    app: &App,
    caller: &Caller,
    id: AgentId,
    paging: Paging,
) -> Result<Page<StandingApproval>> {
    current(app, caller, id).await?;
    let homes = caller.scopes();
    let all = app.store.read(move |db| approvals::list(db, id, &homes)).await?;
    paging.slice(all, |approval| approval.id.to_string())
}

/// Whoever could have given an approval can take it back.
pub async fn revoke(app: &App, caller: &Caller, id: AgentId, approval: ApprovalId) -> Result<()> {
    let by = caller.clone();
    app.store
        .write(move |tx| {
            by.scope(approvals::home_of(tx, id, approval)?, Permission::Write)?;
            approvals::revoke(tx, id, approval)
        })
        .await
}
