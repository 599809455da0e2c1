//! How much work is waiting in the queues that are rows.

use diesel::prelude::*;
use domain::{gate::GateState, playbook::FiringState, turn::TurnState};

use crate::{
    Db, Result,
    column::Str,
    tables::{deliveries, firings, gates, turns},
};

pub fn lengths(db: &mut Db) -> Result<[(&'static str, i64); 4]> {
    let firings = firings::table.filter(firings::state.eq(Str(FiringState::Queued)));
    let turns = turns::table.filter(turns::state.eq(Str(TurnState::Queued)));
    let gates = gates::table.filter(gates::state.eq(Str(GateState::Pending)));
    Ok([
        ("firings", firings.count().get_result(db.conn)?),
        ("turns", turns.count().get_result(db.conn)?),
        ("gates", gates.count().get_result(db.conn)?),
        ("webhooks", deliveries::table.count().get_result(db.conn)?),
    ])
}
