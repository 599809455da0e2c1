//! Registered MCP servers with their always-allowed tools, and the runs of the clients of `/mcp`.

use diesel::prelude::*;
use domain::{
    Refusal,
    id::{CallId, RunId, ThreadId, TurnId},
    run::{Executor, Run},
    turn::{Turn, TurnState},
};

#[cfg(feature = "cluster")]
use crate::cluster::leases;
use crate::{
    Db, Result, Tx, approvals,
    column::{Str, all, some},
    runs,
    tables::{
        mcp_allowed_tools as allowed, mcp_clients as clients, mcp_servers as servers, messages,
        tool_calls, turns,
    },
    threads,
};

/// Each one's name, and its sealed address.
pub fn servers(db: &mut Db) -> Result<Vec<(String, Vec<u8>)>> {
    Ok(servers::table.order(servers::name).load(db.conn)?)
}

pub fn save_server(tx: &mut Tx, name: &str, sealed: &[u8]) -> Result<()> {
    diesel::insert_into(servers::table)
        .values((servers::name.eq(name), servers::sealed.eq(sealed)))
        .on_conflict(servers::name)
        .do_update()
        .set(servers::sealed.eq(sealed))
        .execute(tx.conn)?;
    Ok(())
}

pub fn remove_server(tx: &mut Tx, name: &str) -> Result<()> {
    match diesel::delete(servers::table.find(name)).execute(tx.conn)? {
        0 => Err(Refusal::NotFound("registered MCP server").into()),
        _ => distrust(tx, name),
    }
}

/// Takes back every standing approval of the server's tools, the admins' and the members'.
pub fn distrust(tx: &mut Tx, server: &str) -> Result<()> {
    diesel::delete(allowed::table.filter(allowed::server.eq(server))).execute(tx.conn)?;
    approvals::revoke_under(tx, &domain::mcp::approvals_prefix(server))
}

pub fn always_allowed(db: &mut Db, server: &str) -> Result<Vec<String>> {
    Ok(allowed::table.filter(allowed::server.eq(server)).select(allowed::tool).load(db.conn)?)
}

pub fn set_always_allowed(tx: &mut Tx, server: &str, tool: &str, is_allowed: bool) -> Result<()> {
    diesel::delete(allowed::table.find((server, tool))).execute(tx.conn)?;
    if is_allowed {
        let row = (allowed::server.eq(server), allowed::tool.eq(tool));
        diesel::insert_into(allowed::table).values(row).execute(tx.conn)?;
    }
    Ok(())
}

/// The run that holds a client's calls, unless it has ended or been deleted.
pub fn run_of_client(db: &mut Db, key: &str) -> Result<Option<Run>> {
    let found = clients::table.find(key).select(clients::run_id).first(db.conn).optional()?;
    let Some(run) = some(found).map(|id| runs::get(db, id)).transpose()? else { return Ok(None) };
    Ok(threads::find(db, run.root_thread)?.filter(|_| !run.has_ended()).map(|_| run))
}

pub fn set_run_of_client(tx: &mut Tx, key: &str, run: RunId) -> Result<()> {
    diesel::insert_into(clients::table)
        .values((clients::key.eq(key), clients::run_id.eq(Str(run))))
        .on_conflict(clients::key)
        .do_update()
        .set(clients::run_id.eq(Str(run)))
        .execute(tx.conn)?;
    Ok(())
}

/// The run and the turn in which a call was made.
pub fn place_of(db: &mut Db, call: CallId) -> Result<(Run, TurnId)> {
    let found: Option<(Str<ThreadId>, Str<TurnId>)> = tool_calls::table
        .inner_join(messages::table.on(messages::id.eq(tool_calls::message_id)))
        .filter(tool_calls::id.eq(Str(call)))
        .select((messages::thread_id, messages::turn_id))
        .first(db.conn)
        .optional()?;
    let (Str(thread), Str(turn)) = found.ok_or(Refusal::NotFound("call"))?;
    let run = threads::get(db, thread)?.run_id.ok_or(Refusal::NotFound("call"))?;
    Ok((runs::get(db, run)?, turn))
}

/// The calls whose turns have been waiting at a gate, oldest first.
pub fn waiting_calls(db: &mut Db, thread: ThreadId) -> Result<Vec<CallId>> {
    let calls = tool_calls::table
        .inner_join(messages::table.on(messages::id.eq(tool_calls::message_id)))
        .inner_join(turns::table.on(turns::id.eq(messages::turn_id)))
        .filter(turns::thread_id.eq(Str(thread)))
        .filter(turns::state.eq(Str(TurnState::Waiting)))
        .order(tool_calls::number)
        .select(tool_calls::id);
    Ok(all(calls.load(db.conn)?))
}

/// Stops the calls of clients whose request a crash cut off. None of them has had its effect.
pub fn stop_unanswered(tx: &mut Tx) -> Result<()> {
    let queued = turns::table.filter(turns::state.eq(Str(TurnState::Queued)));
    for (Str(turn), Str(thread)) in queued.select((turns::id, turns::thread_id)).load(tx.conn)? {
        #[cfg(feature = "cluster")]
        if leases::is_held(tx, &leases::call(turn))? {
            continue;
        }
        if let Some(run) = threads::find(tx, thread)?.and_then(|thread| thread.run_id)
            && runs::get(tx, run)?.executor == Executor::External
        {
            crate::turns::advance(tx, Turn::new(turn, TurnState::Stopped))?;
        }
    }
    Ok(())
}
