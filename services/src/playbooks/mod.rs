//! Checking and applying playbooks, and showing what is in force.

pub mod form;
pub mod hooks;
pub mod starters;

use std::collections::BTreeSet;

use actors::playbook::{self, check};
use domain::{
    Refusal, Result, Timestamp,
    access::{Caller, Permission},
    document::{Entry, Version},
    id::{AgentId, DocumentId, TriggerId},
    path::DocumentType,
    playbook::{
        AgentSources, Mistake, PlaybookMistake, PlaybookStatus, RunsAs, Seat, Trigger,
        TriggerPreview,
    },
};
use jiff::SignedDuration;
use schema::{Db, children, documents, playbooks, texts, triggers, users};

use crate::{
    App, agents, blocking,
    documents::settle_if_open,
    sources::{self, naming, unapproved_folders},
};

const CALLERS_SHOWN_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

pub async fn status(app: &App, caller: &Caller, id: DocumentId) -> Result<PlaybookStatus> {
    open(app, caller, id, Permission::Read).await?;
    let (reader, now) = (caller.clone(), app.store.clock.now());
    app.store.read(move |db| describe(db, &reader, id, now)).await
}

/// Brings into force the text that the caller was shown, and no later typing.
pub async fn apply(
    app: &App,
    caller: &Caller,
    id: DocumentId,
    version: Version,
) -> Result<PlaybookStatus> {
    open(app, caller, id, Permission::Write).await?;
    let text = app.store.read(move |db| texts::current(db, id)).await?;
    if text.version != version {
        return Err(Refusal::PlaybookChanged);
    }
    let (outline, by) =
        (blocking(move || Ok(playbook::outline(&text.markdown))).await?, caller.id());
    let applied = app.store.write(move |tx| match documents::get(tx, id)? {
        entry if entry.version == version => playbook::apply(tx, &entry, &outline, by),
        _ => Err(Refusal::PlaybookChanged.into()),
    });
    applied.await?;
    status(app, caller, id).await
}

pub fn preview(app: &App, trigger: &Trigger) -> Result<TriggerPreview> {
    Ok(trigger.checked()?.preview(app.store.clock.now()))
}

/// The playbook's entry, with any typing in it stored.
async fn open(app: &App, caller: &Caller, id: DocumentId, need: Permission) -> Result<Entry> {
    let entry = crate::documents::entry(app, caller, id, need).await?;
    if entry.path.document_type() != DocumentType::Playbook {
        return Err(Refusal::NotFound("playbook"));
    }
    settle_if_open(app, id).await.map(|()| entry)
}

/// A trigger of a playbook that the caller may change.
pub(crate) async fn editable(
    app: &App,
    caller: &Caller,
    id: TriggerId,
) -> Result<(triggers::Armed, Entry)> {
    let armed = app.store.read(move |db| triggers::get(db, id)).await?;
    let entry = open(app, caller, armed.playbook, Permission::Write).await?;
    Ok((armed, entry))
}

/// The mistakes in the playbook's text, and whether Apply would change anything.
fn review(db: &mut Db, reader: &Caller, entry: &Entry) -> schema::Result<(Vec<Mistake>, bool)> {
    let (held, _) = playbooks::in_force(db, entry)?;
    let markdown = texts::get(db, entry.id, &entry.version)?;
    let text = check(db, entry.path.scope(), &markdown, &held.settings, reader.id())?;
    let pending = held.applying(&text, TriggerId::generate) != held;
    Ok((text.mistakes, pending))
}

fn describe(
    db: &mut Db,
    reader: &Caller,
    id: DocumentId,
    now: Timestamp,
) -> schema::Result<PlaybookStatus> {
    let entry = documents::get(db, id)?;
    let ((rules, seat), (mistakes, pending)) =
        (playbooks::in_force(db, &entry)?, review(db, reader, &entry)?);
    let armed = triggers::of_playbook(db, id)?;
    Ok(PlaybookStatus {
        document_id: id,
        path: entry.path.to_string(),
        pending,
        mistakes,
        sources: sources::show(db, reader, armed, now)?,
        stages: rules.stages.into_iter().map(|stage| stage.name).collect(),
        project_id: seat.project,
        runs_as: RunsAs { id: seat.member, name: users::get(db, seat.member)?.name },
        paused: sources::pause(db, seat)?,
        can_edit: reader.document(&entry, Permission::Write).is_ok(),
        version: entry.version,
    })
}

/// What makes an agent run, as its Sources section shows it.
pub async fn sources_of(app: &App, caller: &Caller, id: AgentId) -> Result<AgentSources> {
    let agent = agents::current(app, caller, id).await?;
    let sources = naming(app, caller, &agent).await?;
    let path = agent.playbook_path()?;
    let own = app.store.read(move |db| documents::at(db, &path)).await?;
    let books: BTreeSet<_> =
        sources.iter().map(|it| it.playbook_id).chain(own.as_ref().map(|it| it.id)).collect();
    for book in &books {
        settle_if_open(app, *book).await?;
    }
    let (reader, now) = (caller.clone(), app.store.clock.now());
    let read = app.store.read(move |db| {
        let (mut mistakes, mut pending) = (Vec::new(), Vec::new());
        for playbook_id in books {
            let entry = documents::get(db, playbook_id)?;
            let (found, is_pending) = review(db, &reader, &entry)?;
            mistakes
                .extend(found.into_iter().map(|mistake| PlaybookMistake { playbook_id, mistake }));
            pending.extend(is_pending.then_some(playbook_id));
        }
        let scope = agent.document.path.scope();
        let (stages, seat) = match &own {
            Some(own) => playbooks::in_force(db, own).map(|(rules, seat)| (rules.stages, seat))?,
            None => (Vec::new(), Seat { member: reader.id(), project: None }),
        };
        let unapproved = unapproved_folders(db, &agent, scope, seat)?;
        Ok(AgentSources {
            sources,
            mistakes,
            pending,
            callers: children::callers(db, id, &reader, now - CALLERS_SHOWN_FOR)?,
            stages: stages.into_iter().map(|stage| stage.name).collect(),
            can_add: match &own {
                Some(own) => reader.document(own, Permission::Write).is_ok(),
                None => reader.place(&agent.playbook_path()?).is_ok(),
            },
            unapproved_writes: unapproved,
        })
    });
    read.await
}
