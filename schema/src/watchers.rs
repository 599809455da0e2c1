//! Events for those who watch an agent, each for the audience of what it is about.

use domain::{
    document::Entry,
    event::{Event, Topic},
    id::AgentId,
    path::Scope,
    run::Run,
};

use crate::{Result, Tx, projects};

/// Tells those of the agent's watchers who may read `scope`.
pub(crate) fn tell(tx: &mut Tx, agent: AgentId, scope: Scope, event: Event) -> Result<()> {
    let audiences = match scope {
        Scope::Organisation => vec![None],
        Scope::User(member) => vec![Some(member)],
        Scope::Deal(id) => return tell(tx, agent, Scope::Project(id.project()), event),
        Scope::Project(id) => {
            projects::members(tx, id)?.iter().map(|it| Some(it.user_id)).collect()
        }
    };
    audiences.into_iter().try_for_each(|to| tx.emit_to(Topic::Agent(agent), to, event.clone()))
}

pub(crate) fn tell_of_file(tx: &mut Tx, agent: AgentId, file: &Entry, removed: bool) -> Result<()> {
    tell(
        tx,
        agent,
        file.path.scope(),
        Event::FileChanged { document: file.shown_to(None), removed },
    )
}

pub(crate) fn tell_of_run(tx: &mut Tx, run: &Run) -> Result<()> {
    let Some(agent) = run.agent_id else { return Ok(()) };
    // A private run is lost with its project, though its member may still watch the agent.
    if let Some(member) = run.audience()
        && !projects::of_member(tx, member)?.iter().any(|project| project.id == run.project_id)
    {
        return Ok(());
    }
    tell(tx, agent, home(run), Event::RunChanged(run.clone()))
}

/// The scope that has the same audience as the run.
pub(crate) fn home(run: &Run) -> Scope {
    run.audience().map_or(Scope::Project(run.project_id), Scope::User)
}
