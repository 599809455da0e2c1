//! The triggers in force that name an agent, and what they still need approved.

use std::collections::{BTreeSet, HashMap};

use actors::playbook::agent_of;
use domain::{
    Result, Timestamp,
    access::{Caller, Permission},
    agent::Agent,
    document::Change,
    gate::StandingWrite,
    id::DocumentId,
    path::{DocPath, Scope},
    playbook::{AgentRef, Seat, Source},
};
use schema::{
    Db, approvals, documents, playbooks,
    triggers::{self, Armed},
    users,
};

use crate::App;

/// Makes the blocks that name `agent` name another. They keep their schedules and webhook URLs.
pub(crate) async fn repoint(
    app: &App,
    caller: &Caller,
    agent: &Agent,
    to: DocumentId,
) -> Result<()> {
    let books: BTreeSet<_> =
        naming(app, caller, agent).await?.iter().map(|it| it.playbook_id).collect();
    for book in books {
        let text = crate::documents::read(app, caller, book).await?;
        let markdown = text.markdown.replace(&agent.document.id.to_string(), &to.to_string());
        let change = Change::Replace { base: text.version, markdown };
        crate::documents::write(app, caller, book, change, None).await?;
    }
    Ok(())
}

/// The blocks in force that name the agent. Its grants do not hide from it what instructs it.
pub(crate) async fn naming(app: &App, reader: &Caller, agent: &Agent) -> Result<Vec<Source>> {
    let (reader, document, now) = (reader.clone(), agent.document.id, app.store.clock.now());
    let read = app.store.read(move |db| {
        let mut armed = triggers::naming(db, document)?;
        armed.retain(|it| reader.scope(it.scope, Permission::Read).is_ok());
        show(db, &reader, armed, now)
    });
    read.await
}

pub(super) fn show(
    db: &mut Db,
    reader: &Caller,
    all: Vec<Armed>,
    now: Timestamp,
) -> schema::Result<Vec<Source>> {
    let mut sources = Vec::new();
    for book in all.chunk_by(|one, next| one.playbook == next.playbook) {
        let Armed { playbook, scope, seat, .. } = book[0];
        let (entry, stages) = (documents::get(db, playbook)?, playbooks::stages(db, playbook)?);
        let (paused, mut known) = (pause(db, seat)?, HashMap::new());
        for agent in book.iter().flat_map(|it| &it.block.agents).collect::<BTreeSet<_>>() {
            known.insert(*agent, reference(db, scope, *agent)?);
        }
        sources.extend(book.iter().map(|Armed { id, block, webhook, .. }| {
            let stage = stages.iter().find(|it| Some(&it.name) == block.stage.as_ref());
            let preview = block.trigger.preview(now);
            Source {
                id: *id,
                playbook_id: playbook,
                playbook_path: entry.path.to_string(),
                stage: block.stage.clone(),
                stage_instructions: stage.map(|it| it.instructions.clone()).unwrap_or_default(),
                trigger: block.trigger.clone(),
                reading: preview.reading,
                next_times: preview.next_times,
                prose: block.prose.clone(),
                agents: block.agents.iter().map(|agent| known[agent].clone()).collect(),
                webhook: *webhook,
                paused: paused.clone().filter(|_| !block.is_about_deals()),
                can_edit: reader.document(&entry, Permission::Write).is_ok(),
            }
        }));
    }
    Ok(sources)
}

pub(crate) fn reference(
    db: &mut Db,
    scope: Scope,
    document_id: DocumentId,
) -> schema::Result<AgentRef> {
    let agent =
        agent_of(db, scope, document_id)?.map(|it| actors::agent::read(db, it)).transpose()?;
    Ok(AgentRef {
        document_id,
        agent_id: agent.as_ref().map(|agent| agent.id),
        name: agent.as_ref().map_or("missing agent".into(), Agent::name),
        enabled: agent.is_some_and(|agent| agent.header_to_run().is_ok()),
    })
}

pub(super) fn pause(db: &mut Db, Seat { member, project }: Seat) -> schema::Result<Option<String>> {
    let reason = project.map(|project| playbooks::pause(db, member, project)).transpose()?;
    Ok(reason.flatten().map(|reason| format!("This playbook is paused: {reason}.")))
}

/// The standing approvals that the agent lacks for the runs that a playbook in `scope` fires.
pub(crate) fn unapproved_writes(
    db: &mut Db,
    agent: &Agent,
    scope: Scope,
    seat: Seat,
) -> schema::Result<Vec<StandingWrite>> {
    let (project_id, agent_id) = (seat.project.filter(|_| scope == Scope::Organisation), agent.id);
    if scope == Scope::Organisation && project_id.is_none() {
        return Ok(Vec::new());
    }
    let folders = unapproved_folders(db, agent, scope, seat)?.into_iter();
    Ok(folders.map(|folder| StandingWrite { agent_id, folder, project_id }).collect())
}

/// Its outputs and what its grants name, where those have a wider audience than its fired runs.
pub(crate) fn unapproved_folders(
    db: &mut Db,
    agent: &Agent,
    scope: Scope,
    seat: Seat,
) -> schema::Result<Vec<String>> {
    let shared = seat.project.filter(|_| scope == Scope::Organisation);
    let home = shared.map_or(Scope::User(seat.member), Scope::Project);
    let member = users::caller(db, seat.member)?;
    let outputs = agent.places(home).outputs_path();
    let granted = agent.grants.files.iter().flatten().filter(|it| it.access == Permission::Write);
    let mut folders = Vec::new();
    for target in [outputs.clone(), outputs + "/archives"]
        .into_iter()
        .chain(granted.map(|it| it.target.clone()))
    {
        let Ok((place, inside)) = Scope::split(&target, seat.member) else { continue };
        let is_document = match DocPath::new(place, inside) {
            Ok(path) => documents::at(db, &path)?.is_some(),
            Err(_) => false,
        };
        let folder = if is_document { approvals::folder_of(&target).into() } else { target + "/" };
        let is_wider = place != home && member.widens_audience(place);
        if is_wider && !folders.contains(&folder) && !approvals::cover(db, agent.id, home, &folder)?
        {
            folders.push(folder);
        }
    }
    Ok(folders)
}
