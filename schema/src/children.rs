//! The threads that agents start with `run_agent`, each the answer to one tool call.

use diesel::prelude::*;
use domain::{
    Refusal, Timestamp,
    access::Caller,
    id::{AgentId, CallId, RunId, ThreadId},
    playbook::AgentCaller,
    thread::{COORDINATOR, Thread},
};

use crate::{
    Db, Result, Tx,
    column::{At, Str, some},
    runs::visible_to,
    tables::{child_threads as children, runs, threads as parents},
    threads,
};

pub fn add(
    tx: &mut Tx,
    (child, agent): (ThreadId, AgentId),
    (parent, call): (ThreadId, CallId),
    run: RunId,
) -> Result<()> {
    diesel::insert_into(children::table)
        .values((
            children::thread_id.eq(Str(child)),
            children::parent_id.eq(Str(parent)),
            children::call_id.eq(Str(call)),
            children::agent_id.eq(Str(agent)),
            children::run_id.eq(Str(run)),
            children::called_at.eq(At(tx.now)),
        ))
        .execute(tx.conn)?;
    Ok(())
}

pub fn of_call(db: &mut Db, call: CallId) -> Result<Option<ThreadId>> {
    let own = children::table.filter(children::call_id.eq(Str(call)));
    Ok(some(own.select(children::thread_id).first(db.conn).optional()?))
}

pub fn parent(db: &mut Db, thread: ThreadId) -> Result<Option<ThreadId>> {
    let own = children::table.find(Str(thread));
    Ok(some(own.select(children::parent_id).first(db.conn).optional()?))
}

/// The threads above this one, the root first.
pub fn ancestors(db: &mut Db, mut thread: ThreadId) -> Result<Vec<Thread>> {
    let mut above = Vec::new();
    while let Some(parent) = parent(db, thread)? {
        above.insert(0, threads::get(db, parent)?);
        thread = parent;
    }
    Ok(above)
}

/// A child thread has the one turn that its parent asked for, and people only read it.
pub fn ensure_root(db: &mut Db, thread: ThreadId) -> Result<()> {
    let refusal = Refusal::Forbidden("An agent started this thread. Use the run's first thread.");
    Ok(parent(db, thread)?.map_or(Ok(()), |_| Err(refusal))?)
}

/// Who has called the agent since then, in runs that `reader` may see, the latest first.
pub fn callers(
    db: &mut Db,
    agent: AgentId,
    reader: &Caller,
    since: Timestamp,
) -> Result<Vec<AgentCaller>> {
    let calls: Vec<(_, Option<String>, _)> = children::table
        .inner_join(runs::table.on(runs::id.eq(children::run_id)))
        .inner_join(parents::table.on(parents::id.eq(children::parent_id)))
        .filter(children::agent_id.eq(Str(agent)))
        .filter(children::called_at.ge(At(since)))
        .filter(runs::project_id.eq_any(reader.projects().map(Str).collect::<Vec<_>>()))
        .filter(visible_to(Str(reader.id())))
        .filter(parents::deleted.eq(false))
        .order(children::called_at.desc())
        .select((parents::agent_id, parents::agent_name, children::called_at))
        .load(db.conn)?;
    let mut callers: Vec<AgentCaller> = Vec::new();
    for (agent_id, name, At(last_at)) in calls {
        let agent_id = some(agent_id);
        match callers.iter_mut().find(|it| it.agent_id == agent_id) {
            Some(known) => known.count += 1,
            None => {
                let name = name.unwrap_or_else(|| COORDINATOR.into());
                callers.push(AgentCaller { agent_id, name, count: 1, last_at });
            }
        }
    }
    Ok(callers)
}
