//! Deals. They need no actor: each change is one transaction, and a feed pushes its events.

pub mod activities;
pub mod calendars;
pub mod files;
pub mod pipelines;

use std::collections::BTreeMap;

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    deal::{Deal, DealChanges, Editor, brief, meeting::Meeting},
    id::{DealId, DocumentId, ProjectId},
    once::Once,
    page::{Page, Paging, Window},
    path::{DocumentType, Scope},
};
use schema::{Tx, deal_changes, deals, meetings, playbooks, receipts};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{App, documents};

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewDeal {
    pub name: String,
    /// The document id of a `PLAYBOOK.md`.
    pub playbook_id: Option<DocumentId>,
    /// By default, the playbook's first.
    pub stage: Option<String>,
    pub contacts: Option<Vec<String>>,
    pub fields: Option<BTreeMap<String, String>>,
}

pub async fn list(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    paging: Paging,
) -> Result<Page<Deal>> {
    caller.project(project, Permission::Read)?;
    let window = paging.window()?;
    app.store.read(move |db| deals::list(db, project, &window)).await
}

pub async fn get(app: &App, caller: &Caller, id: DealId) -> Result<Deal> {
    caller.deal(id, Permission::Read)?;
    app.store.read(move |db| deals::get(db, id)).await
}

pub async fn create(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    new: NewDeal,
    key: &str,
) -> Result<Deal> {
    caller.project(project, Permission::Write)?;
    let once = Once::new(caller.id(), key, &("deal", project, &new))?;
    let first = DealChanges {
        name: Some(new.name),
        playbook_id: Some(new.playbook_id),
        stage: new.stage.map(Some),
        contacts: new.contacts,
        fields: new.fields.map(|all| all.into_iter().map(|(name, it)| (name, Some(it))).collect()),
    };
    let caller = caller.clone();
    let add = move |tx: &mut Tx| {
        check_playbook(tx, &caller, project, new.playbook_id)?;
        deal_changes::add(tx, project, first, &Editor::from(&caller.me))
    };
    app.store.write(move |tx| receipts::once(tx, &once, add)).await
}

pub async fn edit(app: &App, caller: &Caller, id: DealId, changes: DealChanges) -> Result<Deal> {
    let by = caller.clone();
    let edit = move |tx: &mut Tx, deal: Deal| {
        let chosen = changes.playbook_id.filter(|it| *it != deal.playbook_id).flatten();
        check_playbook(tx, &by, deal.project_id, chosen)?;
        deal_changes::change(tx, deal, changes, &Editor::from(&by.me))
    };
    change(app, caller, id, edit).await
}

/// Its files go to the trash first, so that a crash leaves none without a deal.
pub async fn delete(app: &App, caller: &Caller, id: DealId) -> Result<()> {
    caller.deal(id, Permission::Write)?;
    let prefix = format!("{}/", Scope::Deal(id));
    let files = app.store.read(move |db| schema::documents::under(db, &prefix)).await?;
    documents::files::trash_all(app, files.iter().map(|file| file.id).collect()).await?;
    change(app, caller, id, deal_changes::delete).await
}

/// Those that have not ended, of one deal or else of all the project's, soonest first.
pub async fn meetings(
    app: &App,
    caller: &Caller,
    project: ProjectId,
    deal: Option<DealId>,
    paging: Paging,
) -> Result<Page<Meeting>> {
    match deal {
        Some(deal) => drop(get(app, caller, deal).await?),
        None => drop(caller.project(project, Permission::Read)?),
    }
    let now = app.store.clock.now();
    let all = app.store.read(move |db| meetings::ahead(db, project, deal, now)).await?;
    paging.slice(all, |it| format!("{:.0}_{}", it.details.starts_at, it.id))
}

/// A deal, and how it reads to a model.
pub(crate) async fn brief(app: &App, reader: &Caller, id: DealId) -> Result<(Deal, String)> {
    let (deal, now) = (get(app, reader, id).await?, app.store.clock.now());
    let read = app.store.read(move |db| {
        let meetings = meetings::ahead(db, id.project(), Some(id), now)?;
        let timeline = schema::activities::list(db, id, &Window::first())?.items;
        let text = brief::deal(&deal, &meetings, &timeline);
        Ok((deal, text))
    });
    read.await
}

/// A member chooses only among the playbooks that they can read, and that can run in `project`.
fn check_playbook(
    tx: &mut Tx,
    by: &Caller,
    project: ProjectId,
    playbook: Option<DocumentId>,
) -> schema::Result<()> {
    let Some(playbook) = playbook else { return Ok(()) };
    let entry = schema::documents::get(tx, playbook)?;
    by.document(&entry, Permission::Read)?;
    if entry.path.document_type() != DocumentType::Playbook {
        return Err(Refusal::invalid("That document is not a PLAYBOOK.md.").into());
    }
    let (_, seat) = playbooks::in_force(tx, &entry)?;
    playbooks::shut_out(tx, seat.member, project)?.map_or(Ok(()), |reason| {
        Err(Refusal::invalid(format!("This deal cannot follow that playbook: {reason}.")).into())
    })
}

pub(crate) async fn change<T: Send + 'static>(
    app: &App,
    caller: &Caller,
    id: DealId,
    change: impl FnOnce(&mut Tx, Deal) -> schema::Result<T> + Send + 'static,
) -> Result<T> {
    caller.deal(id, Permission::Write)?;
    app.store.write(move |tx| deals::get(tx, id).and_then(|deal| change(tx, deal))).await
}
