//! Gives a large text that was made here other ids, under which it is cheaper to edit.

use serde_json::Value;
use yrs::{ClientID, ID};

use super::Replica;
use crate::Edit;
use crate::guard::{Rejected, Scan, Shares};

/// Shifting fewer blocks than this costs later edits less than loading the document again.
const MANY_BLOCKS: usize = 16_384;

impl Replica {
    /// The state to store for a document that was made here and that nobody else has.
    pub fn into_seed(self) -> Vec<u8> {
        let (state, first) = (self.state(), ID::new(self.doc.client_id(), 0));
        drop(self);
        let shared = |scan| Some(Shares::of(&scan, first)?.rewrite(&scan));
        Scan::new(&state).ok().and_then(shared).unwrap_or(state)
    }

    /// The edit to store and relay for the write that was just made to [`Self::doc`], and that
    /// nobody else has. After a large one the replica has another `Doc`. A refusal is fatal.
    pub fn share_out(&mut self, mut edit: Edit) -> Result<Edit, Rejected> {
        let Some(update) = &edit.update else { return Ok(edit) };
        let update = Scan::new(update)?;
        let Some(first) = update.first_id().filter(|_| update.block_count() > MANY_BLOCKS) else {
            return Ok(edit);
        };
        let state = self.state();
        let state = Scan::new(&state)?;
        let Some(shares) = Shares::of(&state, first) else { return Ok(edit) };

        *self = Self::new();
        self.fill([&shares.rewrite(&state)[..]], None)?;
        edit.update = Some(shares.rewrite(&update));
        let fields = edit.cursor.iter_mut().filter_map(Value::as_object_mut).flatten();
        for (_, field) in fields {
            if let Some(ID { client, clock }) = id_in(field).map(|id| shares.moved(id)) {
                (field["client"], field["clock"]) = (client.get().into(), clock.into());
            }
        }
        Ok(edit)
    }
}

fn id_in(json: &Value) -> Option<ID> {
    let clock = json["clock"].as_u64()?.try_into().ok()?;
    Some(ID::new(ClientID::new(json["client"].as_u64()?), clock))
}
