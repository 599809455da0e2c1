//! Putting a document in the catalogue or moving it, with all that follows for agents and triggers.

use diesel::prelude::*;
use domain::{
    Refusal,
    document::Entry,
    event::{Event, Topic},
    grant::Grants,
    path::Scope,
};

use crate::{
    News, Relocation, Result, Tx, agents,
    column::Str,
    deals,
    documents::{Row, announce, at, owner},
    editors,
    tables::{documents, vacated_paths},
    watchers,
};

pub fn add(tx: &mut Tx, entry: &Entry) -> Result<()> {
    claim(tx, entry)?;
    diesel::insert_into(documents::table).values(Row::from(entry)).execute(tx.conn)?;
    seat_publisher(tx, entry)?;
    announce(tx, entry)
}

/// Stores a renamed, trashed, restored or reconfigured entry, which was read in this transaction.
pub fn update(tx: &mut Tx, before: &Entry, after: &Entry) -> Result<()> {
    if after.deleted_at.is_none() {
        claim(tx, after)?;
    }
    if after.deleted_at.is_some() || after.path.key() != before.path.key() {
        diesel::insert_into(vacated_paths::table)
            .values(vacated_paths::key.eq(before.path.key()))
            .on_conflict_do_nothing()
            .execute(tx.conn)?;
    }
    diesel::update(documents::table.find(Str(after.id))).set(Row::from(after)).execute(tx.conn)?;
    let trashed = after.deleted_at.is_some();
    let type_changed = before.path.document_type() != after.path.document_type();
    if type_changed || trashed != before.deleted_at.is_some() {
        tx.news.push(News::Relocated(Relocation { id: after.id, trashed, type_changed }));
    }
    if let Some(former) = before.agent_id.filter(|id| after.agent_id != Some(*id)) {
        tx.emit(Topic::Agent(former), Event::AgentChanged {})?;
    }
    // A move makes an agent of text that anyone may have written, so it grants nothing.
    if after.agent_id.is_some() && after.agent_id != before.agent_id {
        agents::set_grants(tx, after.id, &Grants::NOTHING)?;
    }
    if let Some(left) = owner(before).filter(|agent| owner(after) != Some(*agent)) {
        watchers::tell_of_file(tx, left, after, true)?;
    }
    crate::playbooks::follow_move(tx, before, after)?;
    if after.path.key() != before.path.key() {
        crate::triggers::on_document(tx, after.id, None, false)?;
    }
    seat_publisher(tx, after)?;
    announce(tx, after)
}

fn seat_publisher(tx: &mut Tx, entry: &Entry) -> Result<()> {
    if entry.path.steers_everyone() { editors::add(tx, entry.id, entry.created_by) } else { Ok(()) }
}

fn claim(tx: &mut Tx, entry: &Entry) -> Result<()> {
    if let Scope::Deal(deal) = entry.path.scope() {
        deals::get(tx, deal)?;
    }
    match at(tx, &entry.path)? {
        Some(other) if other.id != entry.id => {
            Err(Refusal::PathTaken(other.path.to_string()).into())
        }
        _ => Ok(()),
    }
}
