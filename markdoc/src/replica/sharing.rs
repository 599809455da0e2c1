//! Markdown writes that stay linear, by giving large texts other ids under which they are cheaper
//! to edit.

use serde_json::Value;
use yrs::{ClientID, ID, ReadTxn, Transact};

use super::Replica;
use crate::guard::{Rejected, Scan, Shares};
use crate::{Edit, Markdown, Unwritten};

/// Shifting fewer blocks than this costs later edits less than loading the document again.
const MANY_BLOCKS: usize = 16_384;
/// Shifting a long array for fewer lines than this costs less than making a draft.
const MANY_LINES: usize = 2048;

impl Replica {
    /// The state to store for a document that was made here and that nobody else has.
    pub fn into_seed(self) -> Vec<u8> {
        let (state, first) = (self.state(), ID::new(self.doc.client_id(), 0));
        drop(self);
        let shared = |scan| Some(Shares::of(&scan, first)?.rewrite(&scan));
        Scan::new(&state).ok().and_then(shared).unwrap_or(state)
    }

    /// [`Markdown::write_within`], in time that is proportional to the document however its text
    /// arrived. After a large write the replica has another `Doc`.
    pub fn write(
        &mut self,
        view: &mut Markdown,
        text: &str,
        room: usize,
    ) -> Result<Edit, Unwritten> {
        let authors = self.prolific_authors();
        if authors.is_empty() || view.lines_lost_to(text) < MANY_LINES {
            let edit = view.write_within(self.doc(), text, room)?;
            return Ok(self.share_out(edit)?);
        }
        // Others know those blocks by their ids, so only a draft can have them shared out.
        let (draft, all_shares) = self.draft(authors)?;
        let mut edit = view.write_within(draft.doc(), text, room)?;
        drop(draft);
        for shares in all_shares.iter().rev() {
            let update = edit.update.as_deref().map(Scan::new).transpose()?;
            edit.update = update.map(|update| shares.rewrite_back(&update));
            move_cursor(&mut edit, |id| shares.returned(id));
        }
        edit.update.iter().try_for_each(|update| self.restore(update))?;
        Ok(self.share_out(edit)?)
    }

    pub(crate) fn prolific_authors(&self) -> Vec<ClientID> {
        let clients = self.doc().transact().state_vector();
        let others = clients.iter().map(|(client, _)| *client);
        let others = others.filter(|client| *client != self.doc.client_id());
        others.filter(|client| self.lineage.span_count_of(*client) > MANY_BLOCKS).collect()
    }

    /// A copy in which those authors' blocks are shared out.
    fn draft(&self, authors: Vec<ClientID>) -> Result<(Self, Vec<Shares>), Rejected> {
        let (mut state, mut all_shares) = (self.state(), Vec::new());
        for author in authors {
            let scan = Scan::new(&state)?;
            if let Some(shares) = self.free_shares(&scan, ID::new(author, 0)) {
                state = shares.rewrite(&scan);
                all_shares.push(shares);
            }
        }
        let mut draft = Self::with_client(self.doc.client_id());
        draft.fill([&state[..]], None)?;
        Ok((draft, all_shares))
    }

    /// `None` also if another client has one of the ids that they need.
    fn free_shares(&self, state: &Scan<'_>, first: ID) -> Option<Shares> {
        let mut clients = state.clients().chain([self.doc.client_id()]);
        Shares::of(state, first).filter(|shares| !clients.any(|client| shares.takes(client)))
    }

    /// The edit to store and relay for a write that nobody else has yet.
    fn share_out(&mut self, mut edit: Edit) -> Result<Edit, Rejected> {
        let Some(update) = &edit.update else { return Ok(edit) };
        let update = Scan::new(update)?;
        let Some(first) = update.first_id().filter(|_| update.block_count() > MANY_BLOCKS) else {
            return Ok(edit);
        };
        let state = self.state();
        let state = Scan::new(&state)?;
        let Some(shares) = self.free_shares(&state, first) else { return Ok(edit) };

        *self = Self::new();
        self.fill([&shares.rewrite(&state)[..]], None)?;
        edit.update = Some(shares.rewrite(&update));
        move_cursor(&mut edit, |id| shares.moved(id));
        Ok(edit)
    }
}

fn move_cursor(edit: &mut Edit, new_id: impl Fn(ID) -> ID) {
    for (_, field) in edit.cursor.iter_mut().filter_map(Value::as_object_mut).flatten() {
        if let Some(ID { client, clock }) = id_in(field).map(&new_id) {
            (field["client"], field["clock"]) = (client.get().into(), clock.into());
        }
    }
}

fn id_in(json: &Value) -> Option<ID> {
    let clock = json["clock"].as_u64()?.try_into().ok()?;
    Some(ID::new(ClientID::new(json["client"].as_u64()?), clock))
}
