//! The threads that agents start with `run_agent`, each the answer to one tool call.

use diesel::prelude::*;
use domain::{
    Refusal,
    access::{Caller, Permission},
    id::{AgentId, CallId, RunId, ThreadId},
    playbook::AgentCaller,
    thread::{COORDINATOR, Thread},
};

use crate::{
    Db, Result, Tx,
    column::{At, Str, some},
    runs,
    tables::child_threads as children,
    threads,
};

/// How many of an agent's latest calls its list of callers is drawn from.
const RECENT_CALLS: i64 = 200;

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

/// Who has called the agent in runs that `reader` may see, the latest first.
pub fn callers(db: &mut Db, agent: AgentId, reader: &Caller) -> Result<Vec<AgentCaller>> {
    let calls = children::table
        .filter(children::agent_id.eq(Str(agent)))
        .order(children::called_at.desc())
        .limit(RECENT_CALLS)
        .select((children::parent_id, children::run_id, children::called_at))
        .load(db.conn)?;
    let mut callers: Vec<AgentCaller> = Vec::new();
    for (Str(parent), Str(run), At(last_at)) in calls {
        let is_visible = reader.run(&runs::get(db, run)?, Permission::Read).is_ok();
        let Some(parent) = threads::find(db, parent)?.filter(|_| is_visible) else { continue };
        match callers.iter_mut().find(|it| it.agent_id == parent.agent_id) {
            Some(known) => known.count += 1,
            None => {
                let name = parent.agent_name.unwrap_or_else(|| COORDINATOR.into());
                callers.push(AgentCaller { agent_id: parent.agent_id, name, count: 1, last_at });
            }
        }
    }
    Ok(callers)
}
