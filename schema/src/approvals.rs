//! Standing approvals: "always, for this agent, in that folder". One covers the documents directly
//! in its folder, and the runs that have the same audience as the one that asked.

use diesel::{dsl::exists, prelude::*};
use domain::{
    Refusal,
    agent::StandingApproval,
    event::Event,
    gate::{Gate, GateState, Remember},
    id::{AgentId, ApprovalId},
    path::{Scope, fold},
    run::Run,
};

use crate::{
    Db, Result, Tx, agents,
    column::{At, Str},
    tables::approvals,
    threads,
};

fn folder_of(path: &str) -> &str {
    path.trim_end_matches(|c| c != '/')
}

/// Keeps the folders of the gate's changes, if it was approved for always.
pub(crate) fn keep(tx: &mut Tx, run: &Run, gate: &Gate) -> Result<()> {
    if (gate.state, gate.remember) != (GateState::Approved, Remember::Always) {
        return Ok(());
    }
    let Some(agent) = threads::get(tx, gate.thread_id)?.agent_id else { return Ok(()) };
    for folder in gate.ask.changes.iter().map(|change| folder_of(&change.path)) {
        diesel::insert_or_ignore_into(approvals::table)
            .values((
                approvals::id.eq(Str(ApprovalId::generate())),
                approvals::agent_id.eq(Str(agent)),
                approvals::home.eq(Str(agents::home(run))),
                approvals::folder.eq(folder),
                approvals::folder_key.eq(fold(folder)),
                approvals::approved_by.eq(gate.answered_by.as_deref().unwrap_or_default()),
                approvals::created_at.eq(At(tx.now)),
            ))
            .execute(tx.conn)?;
    }
    agents::tell(tx, agent, agents::home(run), Event::AgentChanged {})
}

pub fn cover(db: &mut Db, agent: AgentId, home: Scope, path: &str) -> Result<bool> {
    let standing = approvals::table
        .filter(approvals::agent_id.eq(Str(agent)))
        .filter(approvals::home.eq(Str(home)))
        .filter(approvals::folder_key.eq(fold(folder_of(path))));
    Ok(diesel::select(exists(standing)).get_result(db.conn)?)
}

pub fn list(db: &mut Db, agent: AgentId, homes: &[Scope]) -> Result<Vec<StandingApproval>> {
    let rows = approvals::table
        .filter(approvals::agent_id.eq(Str(agent)))
        .filter(approvals::home.eq_any(homes.iter().map(Str)))
        .select((
            approvals::id,
            approvals::home,
            approvals::folder,
            approvals::approved_by,
            approvals::created_at,
        ))
        .load(db.conn)?;
    let approval = |(Str(id), Str(home), folder, approved_by, At(created_at))| {
        let project_id = if let Scope::Project(project) = home { Some(project) } else { None };
        StandingApproval { id, folder, project_id, approved_by, created_at }
    };
    Ok(rows.into_iter().map(approval).collect())
}

pub fn home_of(db: &mut Db, agent: AgentId, id: ApprovalId) -> Result<Scope> {
    let found = approvals::table.find(Str(id)).filter(approvals::agent_id.eq(Str(agent)));
    let home = found.select(approvals::home).first(db.conn).optional()?;
    let Str(home) = home.ok_or(Refusal::NotFound("approval"))?;
    Ok(home)
}

pub fn revoke(tx: &mut Tx, agent: AgentId, id: ApprovalId) -> Result<()> {
    let home = home_of(tx, agent, id)?;
    diesel::delete(approvals::table.find(Str(id))).execute(tx.conn)?;
    agents::tell(tx, agent, home, Event::AgentChanged {})
}
