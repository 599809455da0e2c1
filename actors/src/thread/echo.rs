//! How a reply in flight reaches the tabs of other nodes. It is not stored, so each piece says where
//! it goes, and a node that lacks what comes before it asks for all of the reply so far.

use std::sync::Arc;

use actix::{Context, Handler};
use domain::{event::Event, turn::TurnState};

use super::ThreadActor;
use crate::runtime::cluster::{Cluster, Echo};

pub(super) struct Elsewhere {
    pub cluster: Option<Arc<Cluster>>,
    /// Set when a piece came ahead of the stored events that it follows.
    awaited_head: Option<i64>,
}

impl Elsewhere {
    pub fn new(cluster: Option<Arc<Cluster>>) -> Self {
        Self { cluster, awaited_head: None }
    }
}

impl ThreadActor {
    /// Sends the other nodes a piece of the reply.
    pub(super) fn echo(&self, offset: usize, text: &str) {
        let (id, head) = (self.view.thread.id, self.head);
        if let Some(cluster) = &self.elsewhere.cluster {
            (cluster.tell_others)(id, Echo::Piece { head, offset, text: text.into() });
        }
    }

    pub(super) fn ask_if_now_level(&mut self) {
        if self.elsewhere.awaited_head.take_if(|head| *head <= self.head).is_some() {
            self.ask_for_the_reply();
        }
    }

    pub(super) fn ask_for_the_reply(&self) {
        let is_running = self.view.turn.as_ref().is_some_and(|it| it.state == TurnState::Running);
        if let Some(cluster) = self.elsewhere.cluster.as_ref().filter(|_| is_running) {
            (cluster.tell_others)(self.view.thread.id, Echo::Recite);
        }
    }
}

impl Handler<Echo> for ThreadActor {
    type Result = ();

    fn handle(&mut self, echo: Echo, _: &mut Context<Self>) {
        let Echo::Piece { head, offset, text } = echo else {
            if self.driver.is_held() && !self.view.reply().is_empty() {
                self.echo(0, self.view.reply());
            }
            return;
        };
        // With another head, the two may not mean the same reply.
        if head > self.head {
            self.elsewhere.awaited_head = Some(head);
            return;
        }
        let known = self.view.reply().len().checked_sub(offset).filter(|_| head == self.head);
        let Some(known) = known else { return self.ask_for_the_reply() };
        if let Some(new) = text.get(known..).filter(|new| !new.is_empty()) {
            let delta = Event::TurnDelta { text: new.into() };
            self.view.apply(&delta);
            self.subscribers.announce(self.cursor(), &delta);
        }
    }
}
