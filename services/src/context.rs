//! A thread's context items. Only their ids are kept: each is looked up again for every model
//! call, with the access that the turn has by then.
//!
//! A new kind is a variant of [`ContextKind`] and an arm of [`look_up`].

use domain::{
    Refusal, Result,
    access::{Caller, Permission},
    context::{AddedBy, ContextItem, ContextKind},
    id::ThreadId,
    prompt::{self, Attachment},
    thread::Thread,
};
use schema::{tasks, threads};

use crate::{App, agents, deals, documents, threads::open};

pub async fn attach(
    app: &App,
    caller: &Caller,
    thread: ThreadId,
    kind: ContextKind,
    id: &str,
) -> Result<Thread> {
    let opened = open(app, caller, thread, Permission::Write).await?;
    let (reader, _) = agents::acting(app, opened.acting(caller)?, &opened.thread).await?;
    let item = item(app, &reader, kind, id, AddedBy::User).await?;
    app.store.write(move |tx| threads::amend(tx, thread, |thread| thread.attach(item))).await
}

pub async fn detach(
    app: &App,
    caller: &Caller,
    thread: ThreadId,
    kind: ContextKind,
    id: String,
) -> Result<Thread> {
    open(app, caller, thread, Permission::Write).await?;
    app.store.write(move |tx| threads::amend(tx, thread, |it| Ok(it.detach(kind, &id)))).await
}

/// Refuses what `reader` may not read, since even its label is shown to the thread's audience.
pub(crate) async fn item(
    app: &App,
    reader: &Caller,
    kind: ContextKind,
    id: &str,
    added_by: AddedBy,
) -> Result<ContextItem> {
    let Found { id, label, .. } = look_up(app, reader, kind, id).await?;
    Ok(ContextItem { kind, id, label, added_by, added_at: app.store.clock.now() })
}

/// The thread's deal, the document that it sits beside unless that is its agent's, and its items.
pub(crate) async fn hydrate(
    app: &App,
    reader: &Caller,
    thread: &Thread,
    beside_itself: bool,
) -> Vec<Attachment> {
    let beside = thread.document_id.filter(|_| !beside_itself).map(|id| id.to_string());
    let deal = thread.deal_id.map(|id| id.to_string());
    let items =
        thread.context.iter().filter(|it| !beside.iter().chain(&deal).any(|id| *id == it.id));
    let open = beside.iter().map(|id| ("Open beside this chat", ContextKind::File, id));
    let open = deal.iter().map(|id| ("What this chat is about", ContextKind::Deal, id)).chain(open);
    let mut attachments = Vec::new();
    for (how, kind, id) in open.chain(items.map(|item| ("Attached", item.kind, &item.id))) {
        attachments.push(match look_up(app, reader, kind, id).await {
            Ok(Found { name, text, most_tokens, .. }) => {
                let heading = format!("{how}: {kind} {name} (id {id}), as it is now");
                Attachment { heading, text: Some(text), most_tokens }
            }
            Err(_) => {
                Attachment { heading: format!("{how}: {kind} {id}"), text: None, most_tokens: 0 }
            }
        });
    }
    attachments
}

struct Found {
    id: String,
    /// For a chip.
    label: String,
    /// For the model.
    name: String,
    text: String,
    most_tokens: usize,
}

async fn look_up(app: &App, reader: &Caller, kind: ContextKind, id: &str) -> Result<Found> {
    Ok(match kind {
        ContextKind::File => {
            let id = id.parse().map_err(|_| Refusal::NotFound("document"))?;
            let entry = documents::entry(app, reader, id, Permission::Read).await?;
            Found {
                id: id.to_string(),
                label: entry.path.stem().into(),
                name: entry.path.to_string(),
                text: documents::current_text(app, entry.id).await?.markdown,
                most_tokens: app.limits.attached_file_tokens,
            }
        }
        ContextKind::Agent => {
            let id = id.parse().map_err(|_| Refusal::NotFound("agent"))?;
            let agent = agents::current(app, reader, id).await?;
            let portrait = agents::files::portrait(app, reader, &agent).await;
            Found {
                id: id.to_string(),
                label: agent.name(),
                name: agent.name(),
                text: prompt::subject(reader, &portrait, &app.limits),
                most_tokens: app.limits.attached_agent_tokens,
            }
        }
        ContextKind::Deal => {
            let (deal, text) = deals::brief(app, reader, id.parse()?).await?;
            let (id, most_tokens) = (deal.id.to_string(), app.limits.attached_file_tokens);
            Found { id, label: deal.name.clone(), name: deal.name, text, most_tokens }
        }
        ContextKind::EmailThread
        | ContextKind::SlackThread
        | ContextKind::LinkedinChat
        | ContextKind::WhatsappChat
        | ContextKind::Meeting => {
            let id = id.parse().map_err(|_| Refusal::NotFound("channel thread"))?;
            let (label, text) = deals::activities::thread(app, reader, kind, id).await?;
            let most_tokens = app.limits.attached_file_tokens;
            Found { id: id.to_string(), name: label.clone(), label, text, most_tokens }
        }
        ContextKind::Task => {
            let id = id.parse().map_err(|_| Refusal::NotFound("task"))?;
            let (task, outline) = app.store.read(move |db| tasks::outline(db, id)).await?;
            reader.task(&task).map_err(|_| Refusal::NotFound("task"))?;
            Found {
                id: id.to_string(),
                label: task.title.clone(),
                name: task.title,
                text: format!("Column: {}\n{outline}", task.column),
                most_tokens: app.limits.attached_file_tokens,
            }
        }
    })
}
