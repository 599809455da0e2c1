//! Who is in a document, and where their cursors are: the Yjs awareness states.
//!
//! A state belongs to the socket that first sent it. Its `user` takes its name from the account,
//! whatever the client claims, and it goes when the socket leaves or stops renewing it.
//!
//! A change is sent at once. Those that follow it closely wait and go out as one message, with only
//! the latest state of each client, so a crowd costs the same however fast its cursors move.

use std::{
    collections::{BTreeSet, HashMap},
    hash::{DefaultHasher, Hash, Hasher},
    time::{Duration, Instant},
};

use actix::{AsyncContext, Context};
use domain::{history::Author, id::UserId, limits::within};
use markdoc::wire::{self, Outbound, Presence};
use serde_json::{Value, json};

use super::{
    DocumentActor,
    room::{Guest, PeerId},
};
use crate::runtime::Close;

const LIFETIME: Duration = Duration::from_secs(30);
/// The least time between two messages of changes.
const PACE: Duration = Duration::from_millis(40);
const LARGEST_STATE: usize = 64 * 1024;
const MOST_PER_SOCKET: usize = 16;
const AGENT_COLOUR: &str = "#7c5cd6";
const GONE: &str = "null";

struct Change {
    client: u64,
    clock: u32,
    state: String,
}

impl Change {
    fn entry(&self) -> Presence<'_> {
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
    /// The clients whose latest state has not been sent.
    news: BTreeSet<u64>,
    pausing: bool,
}

impl DocumentActor {
    pub(super) fn show_presence(&mut self, ctx: &mut Context<Self>) {
        if self.presence.pausing || self.presence.news.is_empty() {
            return;
        }
        self.send_presence();
        self.presence.pausing = true;
        ctx.run_later(PACE, |document, ctx| {
            document.presence.pausing = false;
            document.show_presence(ctx);
        });
    }

    /// Senders get their own presence back too, as the stock providers expect.
    pub(super) fn send_presence(&mut self) {
        self.room.broadcast(Outbound::Awareness(&self.presence.take_news()), None);
    }
}

impl Roster {
    pub fn encode(&self) -> Vec<u8> {
        let entries: Vec<_> = self.states.values().map(|held| held.latest.entry()).collect();
        wire::encode_presence(&entries)
    }

    fn take_news(&mut self) -> Vec<u8> {
        let changed = std::mem::take(&mut self.news).into_iter();
        let entries = changed.filter_map(|client| Some(self.states.get(&client)?.latest.entry()));
        wire::encode_presence(&Vec::from_iter(entries))
    }

    pub fn update(&mut self, peer: PeerId, guest: &Guest, payload: &[u8]) -> Result<(), Close> {
        for Presence { client, clock, state } in
            wire::decode_presence(payload).map_err(Close::malformed)?
        {
            // y-websocket sends back what it hears of others, which must not pass for its own.
            let accepted = match self.states.get(&client) {
                Some(held) => held.owner.is_some_and(|(owner, user)| match owner == peer {
                    true => clock >= held.latest.clock,
                    false => user == guest.user && clock > held.latest.clock && state != GONE,
                }),
                None => {
                    state != GONE
                        && self.states.values().filter(|it| it.is_of(peer)).count()
                            < MOST_PER_SOCKET
                }
            };
            if accepted {
                within("A presence state", state.len(), LARGEST_STATE)?;
                let state = signed(state, guest).map_err(Close::malformed)?;
                self.set(Change { client, clock, state }, Some((peer, guest.user)));
            }
        }
        Ok(())
    }

    /// Shows an agent's cursor where it has just edited.
    pub fn show_agent(&mut self, author: &Author, cursor: &Value, now: domain::Timestamp) {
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
        self.set(Change { client, clock, state: state.to_string() }, None);
    }

    pub fn leave(&mut self, peer: PeerId) {
        self.withdraw(|held| held.is_of(peer));
    }

    pub fn expire(&mut self, now: Instant) {
        let stale = |held: &Held| now.duration_since(held.renewed) > LIFETIME;
        self.states.retain(|_, held| held.latest.state != GONE || !stale(held));
        self.withdraw(stale);
    }

    fn withdraw(&mut self, which: impl Fn(&Held) -> bool) {
        for held in self.states.values_mut().filter(|it| it.latest.state != GONE && which(it)) {
            (held.latest.state, held.renewed) = (GONE.into(), Instant::now());
            self.news.insert(held.latest.client);
        }
    }

    fn set(&mut self, latest: Change, owner: Option<(PeerId, UserId)>) {
        self.news.insert(latest.client);
        self.states.insert(latest.client, Held { latest, owner, renewed: Instant::now() });
    }
}

impl Held {
    fn is_of(&self, peer: PeerId) -> bool {
        self.owner.is_some_and(|(owner, _)| owner == peer)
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
    fn only_the_latest_state_is_news_and_one_that_is_not_renewed_expires() {
        let ada = Guest {
            user: UserId::generate(),
            name: "Ada".into(),
            permission: Permission::Write,
            outdated: false,
            voice: Voice { dialect: Dialect::YWebsocket, room: String::new() },
            outbox: Outbox::new(0, || {}),
        };
        let (mut roster, tab) = (Roster::default(), PeerId::next());
        let said = |clock, state| wire::encode_presence(&[Presence { client: 7, clock, state }]);
        roster.update(tab, &ada, &said(1, r#"{"at":1}"#)).unwrap();
        roster.update(tab, &ada, &said(2, r#"{"at":2}"#)).unwrap();
        assert_eq!(roster.take_news(), said(2, r#"{"at":2}"#));

        roster.expire(Instant::now());
        assert!(roster.news.is_empty());
        roster.expire(Instant::now() + LIFETIME * 2);
        assert_eq!(roster.take_news(), said(2, GONE));
    }
}
