//! Standing approvals: "always, for this agent, in that folder". One covers the documents directly
//! in its folder, and the runs that have the same audience as the one that asked.

use diesel::{dsl::exists, prelude::*};
use domain::{
    Refusal,
    agent::StandingApproval,
    event::Event,
    gate::{Gate, GateState, Remember, StandingWrite},
    id::{AgentId, ApprovalId, UserId},
    path::{Scope, fold},
    run::Run,
};

use crate::{
    Db, Result, Tx,
    column::{At, Str},
    tables::approvals,
    threads, watchers,
};

pub fn folder_of(path: &str) -> &str {
    path.trim_end_matches(|c| c != '/')
}

/// Keeps what an approved gate asked for, and the folders of its changes if it was for always.
pub(crate) fn keep(tx: &mut Tx, run: &Run, gate: &Gate) -> Result<()> {
    if gate.state != GateState::Approved {
        return Ok(());
    }
    let mut writes = gate.ask.standing.clone();
    if gate.remember == Remember::Always
        && let Some(agent_id) = threads::get(tx, gate.thread_id)?.agent_id
    {
        let project_id = run.audience().is_none().then_some(run.project_id);
        let folders = gate.ask.changes.iter().map(|change| folder_of(&change.path).into());
        writes.extend(folders.map(|folder| StandingWrite { agent_id, folder, project_id }));
    }
    let by = gate.answered_by.as_deref().unwrap_or_default();
    writes.iter().try_for_each(|write| grant(tx, write, run.created_by, by))
}

/// An approval that names no project is for `member`'s private runs.
pub fn grant(tx: &mut Tx, write: &StandingWrite, member: UserId, by: &str) -> Result<()> {
    let home = write.project_id.map_or(Scope::User(member), Scope::Project);
    diesel::insert_into(approvals::table)
        .values((
            approvals::id.eq(Str(ApprovalId::generate())),
            approvals::agent_id.eq(Str(write.agent_id)),
            approvals::home.eq(Str(home)),
            approvals::folder.eq(&write.folder),
            approvals::folder_key.eq(fold(&write.folder)),
            approvals::approved_by.eq(by),
            approvals::created_at.eq(At(tx.now)),
        ))
        .on_conflict_do_nothing()
        .execute(tx.conn)?;
    watchers::tell(tx, write.agent_id, home, Event::AgentChanged {})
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
        .order((approvals::home, approvals::folder_key))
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
    watchers::tell(tx, agent, home, Event::AgentChanged {})
}

/// Revokes every agent's approvals of the folders that start with `prefix`.
pub(crate) fn revoke_under(tx: &mut Tx, prefix: &str) -> Result<()> {
    let pattern = format!("{}%", prefix.replace('_', "\\_"));
    let under = approvals::table.filter(approvals::folder_key.like(pattern).escape('\\'));
    let found = under.select((approvals::agent_id, approvals::id)).load(tx.conn)?;
    found.into_iter().try_for_each(|(Str(agent), Str(id))| revoke(tx, agent, id))
}
