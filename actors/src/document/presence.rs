//! Who is in a document, and where their cursors are: the Yjs awareness states.
//!
//! A state belongs to the socket that first sent it. Its `user` takes its name from the account,
//! whatever the client claims, and it goes when the socket leaves or stops renewing it.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    time::{Duration, Instant},
};

use domain::{history::Author, id::UserId, limits::within};
use markdoc::wire::{self, Presence};
use serde_json::{Value, json};

use super::room::{Guest, PeerId};
use crate::runtime::Close;

const LIFETIME: Duration = Duration::from_secs(30);
const LARGEST_STATE: usize = 64 * 1024;
const MOST_PER_SOCKET: usize = 16;
const AGENT_COLOUR: &str = "#7c5cd6";
const GONE: &str = "null";

#[derive(Clone)]
pub(super) struct Change {
    client: u64,
    clock: u32,
    state: String,
}

impl Change {
    pub fn entry(&self) -> Presence<'_> {
        Presence { client: self.client, clock: self.clock, state: &self.state }
    }
}

struct Held {
    latest: Change,
    /// `None` for an agent.
    owner: Option<(PeerId, UserId)>,
    renewed: Instant,
}

/// States that are gone stay for one more lifetime. A client that comes back with the same clock
/// is then told that it is gone, upon which it raises its clock, as its peers require.
#[derive(Default)]
pub(super) struct Roster {
    states: HashMap<u64, Held>,
}

impl Roster {
    pub fn encode(&self) -> Vec<u8> {
        let entries: Vec<_> = self.states.values().map(|held| held.latest.entry()).collect();
        wire::encode_presence(&entries)
    }

    pub fn update(
        &mut self,
        peer: PeerId,
        guest: &Guest,
        payload: &[u8],
    ) -> Result<Vec<Change>, Close> {
        let mut changes = Vec::new();
        for Presence { client, clock, state } in
            wire::decode_presence(payload).map_err(Close::malformed)?
        {
            // y-websocket sends back what it hears of others, which must not pass for its own.
            let accepted = match self.states.get(&client) {
                Some(held) => held.owner.is_some_and(|(owner, user)| match owner == peer {
                    true => clock >= held.latest.clock,
                    false => user == guest.user && clock > held.latest.clock && state != GONE,
                }),
                None => state != GONE && self.held_by(peer).count() < MOST_PER_SOCKET,
            };
            if accepted {
                within("A presence state", state.len(), LARGEST_STATE)?;
                let state = signed(state, guest).map_err(Close::malformed)?;
                changes.push(self.set(Change { client, clock, state }, Some((peer, guest.user))));
            }
        }
        Ok(changes)
    }

    /// Shows an agent's cursor where it has just edited.
    pub fn show_agent(
        &mut self,
        author: &Author,
        cursor: &Value,
        now: domain::Timestamp,
    ) -> Change {
        let mut hasher = DefaultHasher::new();
        author.run_id.hash(&mut hasher);
        let client = hasher.finish() >> 32;
        // Tabs remember clocks for longer than the roster does, so a first one must not be zero.
        let first = (now.as_second() % (1 << 30)) as u32;
        let clock = self.states.get(&client).map_or(first, |held| first.max(held.latest.clock + 1));
        let state = json!({
            "user": { "name": author.agent_name, "color": AGENT_COLOUR, "agent": true },
            "cursor": { "anchor": cursor, "head": cursor },
        });
        self.set(Change { client, clock, state: state.to_string() }, None)
    }

    pub fn leave(&mut self, peer: PeerId) -> Vec<Change> {
        self.held_by(peer).filter_map(Held::withdraw).collect()
    }

    pub fn expire(&mut self, now: Instant) -> Vec<Change> {
        let stale = |held: &Held| now.duration_since(held.renewed) > LIFETIME;
        self.states.retain(|_, held| held.latest.state != GONE || !stale(held));
        self.states.values_mut().filter(|held| stale(held)).filter_map(Held::withdraw).collect()
    }

    fn held_by(&mut self, peer: PeerId) -> impl Iterator<Item = &mut Held> {
        self.states.values_mut().filter(move |held| held.owner.is_some_and(|it| it.0 == peer))
    }

    fn set(&mut self, change: Change, owner: Option<(PeerId, UserId)>) -> Change {
        let held = Held { latest: change.clone(), owner, renewed: Instant::now() };
        self.states.insert(change.client, held);
        change
    }
}

impl Held {
    fn withdraw(&mut self) -> Option<Change> {
        (self.latest.state != GONE).then(|| {
            (self.latest.state, self.renewed) = (GONE.into(), Instant::now());
            self.latest.clone()
        })
    }
}

fn signed(state: &str, guest: &Guest) -> serde_json::Result<String> {
    let mut state: Value = serde_json::from_str(state)?;
    if let Some(user) = state.get_mut("user") {
        let mut fields = user.as_object().cloned().unwrap_or_default();
        fields.remove("agent");
        fields.extend([("name".into(), json!(guest.name)), ("id".into(), json!(guest.user))]);
        *user = fields.into();
    }
    Ok(state.to_string())
}

#[cfg(test)]
mod tests {
    use domain::access::Permission;
    use markdoc::wire::Dialect;

    use super::*;
    use crate::{document::Voice, runtime::Outbox};

    #[test]
    fn a_state_that_is_not_renewed_expires() {
        let ada = Guest {
            user: UserId::generate(),
            name: "Ada".into(),
            permission: Permission::Write,
            outdated: false,
            voice: Voice { dialect: Dialect::YWebsocket, room: String::new() },
            outbox: Outbox::new(0, || {}),
        };
        let mut roster = Roster::default();
        let here = wire::encode_presence(&[Presence { client: 7, clock: 1, state: "{}" }]);
        roster.update(PeerId::next(), &ada, &here).unwrap();

        assert!(roster.expire(Instant::now()).is_empty());
        let gone = roster.expire(Instant::now() + LIFETIME * 2);
        assert_eq!((gone[0].client, gone[0].state.as_str()), (7, GONE));
    }
}
