//! Which node holds each object that must have one owner. A lease lasts until it is released, or
//! its node's row is deleted.

use diesel::prelude::*;
use domain::id::TurnId;

use super::NodeId;
use crate::{Connection, Db, Result, Tx, upsert};

diesel::table! {
    cluster_leases (object) {
        object -> Text,
        node -> BigInt,
        hold -> BigInt,
        wanted -> Bool,
    }
}

#[derive(Clone)]
pub struct Hold {
    pub object: String,
    pub node: NodeId,
    pub number: i64,
}

#[diesel::dsl::auto_type(no_type_alias)]
fn row(object: String, node: i64, number: i64) -> _ {
    cluster_leases::table
        .filter(cluster_leases::object.eq(object))
        .filter(cluster_leases::node.eq(node))
        .filter(cluster_leases::hold.eq(number))
}

pub fn holder(db: &mut Db, object: &str) -> Result<Option<NodeId>> {
    let node = cluster_leases::table.find(object).select(cluster_leases::node).first(db.conn);
    Ok(node.optional()?.map(NodeId))
}

/// What a node holds while it makes the call of an MCP client.
pub fn call(turn: TurnId) -> String {
    format!("call:{turn}")
}

pub(crate) fn is_held(db: &mut Db, object: &str) -> Result<bool> {
    Ok(matches!(db.conn, Connection::Postgres(_)) && holder(db, object)?.is_some())
}

/// Whether the object was free, or this node's. If not, its holder learns that it is wanted.
pub fn take(tx: &mut Tx, Hold { object, node, number }: &Hold) -> Result<bool> {
    if holder(tx, object)?.is_some_and(|holder| holder != *node) {
        let held = cluster_leases::table.find(object);
        diesel::update(held).set(cluster_leases::wanted.eq(true)).execute(tx.conn)?;
        return Ok(false);
    }
    upsert!(cluster_leases { object: object, node: node.0, hold: *number, wanted: false })
        .execute(tx.conn)?;
    Ok(true)
}

pub fn release(tx: &mut Tx, hold: Hold) -> Result<()> {
    diesel::delete(row(hold.object, hold.node.0, hold.number)).execute(tx.conn)?;
    Ok(())
}

/// Whether another node has asked for it since this was last called. If not, it is released.
pub fn keep_if_wanted(tx: &mut Tx, hold: Hold) -> Result<bool> {
    let wanted = row(hold.object.clone(), hold.node.0, hold.number).filter(cluster_leases::wanted);
    match diesel::update(wanted).set(cluster_leases::wanted.eq(false)).execute(tx.conn)? {
        0 => release(tx, hold).map(|()| false),
        _ => Ok(true),
    }
}
