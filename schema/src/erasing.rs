//! Deleting a chat, and all that refers to it.

use diesel::prelude::*;
use domain::{
    event::{Event, Topic},
    thread::Thread,
};

use crate::{
    Result, Tx,
    column::Str,
    receipts, records, runs,
    tables::{events, messages, summaries, threads, tool_calls},
    troubles,
};

/// Erases what was said in a thread, none of whose turns may be open.
pub fn erase(tx: &mut Tx, Thread { id, owner_id, run_id, .. }: &Thread) -> Result<()> {
    if let Some(run) = *run_id {
        troubles::forget(tx, run)?;
        crate::conversations::forget(tx, *owner_id, run)?;
        crate::priorities::links::forget(tx, run)?;
        let run = runs::get(tx, run)?;
        records::forget(tx, &run)?;
        receipts::update_run(tx, &run)?;
    }
    crate::captures::forget(tx, *id)?;
    diesel::delete(tool_calls::table.filter(tool_calls::thread_id.eq(Str(id)))).execute(tx.conn)?;
    diesel::delete(messages::table.filter(messages::thread_id.eq(Str(id)))).execute(tx.conn)?;
    diesel::delete(events::table.filter(events::topic.eq(Str(Topic::Thread(*id)))))
        .execute(tx.conn)?;
    diesel::delete(summaries::table.find(Str(id))).execute(tx.conn)?;
    diesel::update(threads::table.find(Str(id)))
        .set((threads::deleted.eq(true), threads::title.eq(None::<String>)))
        .execute(tx.conn)?;
    tx.access_changed(*owner_id);
    tx.emit(Topic::Inbox(*owner_id), Event::ThreadRemoved { id: *id })
}
