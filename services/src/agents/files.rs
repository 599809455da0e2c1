//! An agent's files, memory and playbook, as one reader may see them.

use std::{collections::BTreeMap, sync::Arc};

use domain::{
    Result,
    access::{Caller, Permission},
    agent::{
        Agent,
        folder::{self, AgentOutputFile, AgentOutputs, FileNamespace, Files},
        memory::{AgentMemory, MemoryFile, MemoryKind},
    },
    document::Entry,
    id::AgentId,
    path::DocPath,
    prompt::{Playbook, Portrait},
};
use schema::{agents, documents, revisions};

use super::current;
use crate::{App, documents::current_text, sources};

pub async fn outputs(app: &App, caller: &Caller, id: AgentId) -> Result<AgentOutputs> {
    let agent = current(app, caller, id).await?;
    let (places, default_file) = (agent.places(caller.home()), agent.shown_header().default_file);
    let mut outputs = files(app, caller, &agent).await?.outputs(places, default_file.as_deref());
    let credited = app.store.read(|db| {
        for archive in outputs.archives() {
            archive.run = revisions::last_run(db, archive.document_id)?;
        }
        Ok(outputs)
    });
    credited.await
}

pub async fn memory(app: &App, caller: &Caller, id: AgentId) -> Result<AgentMemory> {
    current(app, caller, id).await?;
    Ok(AgentMemory { files: memory_files(app, caller, id).await?, limit: app.limits.memory_chars })
}

/// Never fails: a part that cannot be read is left out, and the prompt says so.
pub(crate) async fn portrait<'a>(app: &App, reader: &Caller, agent: &'a Agent) -> Portrait<'a> {
    let (files, memory, playbook, sources) = tokio::join!(
        files(app, reader, agent),
        memory_files(app, reader, agent.id),
        standing_rules(app, reader, agent),
        sources::naming(app, reader, agent),
    );
    Portrait {
        agent,
        files: files.ok(),
        memory: memory.ok(),
        playbook: playbook.ok(),
        sources: sources.ok(),
    }
}

async fn files(app: &App, reader: &Caller, agent: &Agent) -> Result<Files> {
    let (id, places) = (agent.id, agent.places(reader.home()));
    let (actor, scopes) = (app.actors.agents.open(id).await?, reader.scopes());
    let mut files = Files::default();
    for &scope in &scopes {
        if reader.path(&DocPath::new(scope, &folder::name(id))?, Permission::Read).is_ok() {
            files.add(actor.list(scope).await?, scope, places);
        }
    }
    let mut in_deals = BTreeMap::new();
    for entry in app.store.read(move |db| documents::in_deals(db, id)).await? {
        if let Some((_, inside)) = folder::owner(&entry.path)
            && !inside.is_empty()
            && reader.document(&entry, Permission::Read).is_ok()
        {
            let listing = in_deals.entry(entry.path.scope() == reader.home());
            let file = AgentOutputFile::new(&entry.shown_to(None), inside);
            listing.or_insert_with(BTreeMap::new).insert(entry.id, file);
        }
    }
    files.owned.extend(in_deals.remove(&true).map(Arc::new));
    files.elsewhere.extend(in_deals.remove(&false).map(Arc::new));
    let is_touched = |entry: &&Entry| {
        let is_kept_apart = folder::owner(&entry.path).is_some_and(|(owner, inside)| {
            owner == id || folder::classify(inside).0 == FileNamespace::Memory
        });
        !is_kept_apart && reader.document(entry, Permission::Read).is_ok()
    };
    let edited = app.store.read(move |db| agents::edited(db, id, &scopes)).await?;
    let listed =
        |entry: &Entry| AgentOutputFile::new(&entry.shown_to(None), &entry.path.to_string());
    files.touched = edited.iter().filter(is_touched).map(listed).collect();
    Ok(files)
}

async fn memory_files(app: &App, reader: &Caller, id: AgentId) -> Result<Vec<MemoryFile>> {
    let mut files = Vec::new();
    for kind in MemoryKind::ALL {
        let path = folder::path(reader.home(), id, &kind.relative_path())?;
        let (entry, text) = text_at(app, reader, path.clone()).await?.unzip();
        let text = text.unwrap_or_default();
        files.push(MemoryFile {
            name: kind.file_name(),
            path: path.to_string(),
            document_id: entry.map(|entry| entry.id),
            chars: text.chars().count(),
            text,
        });
    }
    Ok(files)
}

async fn standing_rules(app: &App, reader: &Caller, agent: &Agent) -> Result<Playbook> {
    let found = text_at(app, reader, agent.playbook_path()?).await?;
    Ok(found.map_or(Playbook::Absent, |(document, text)| {
        let standing_rules = actors::playbook::outline(&text).standing_rules;
        Playbook::Present { document, standing_rules }
    }))
}

async fn text_at(app: &App, reader: &Caller, path: DocPath) -> Result<Option<(Entry, String)>> {
    reader.path(&path, Permission::Read)?;
    let Some(entry) = app.store.read(move |db| documents::at(db, &path)).await? else {
        return Ok(None);
    };
    let text = current_text(app, entry.id).await?.markdown;
    Ok(Some((entry, text)))
}
