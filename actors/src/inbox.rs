//! An inbox owns the bell of one member who is online, and pushes it to all their tabs.
//!
//! A tab always opens with a snapshot, from memory. When the member's projects change, the bell is
//! read again and every tab gets a new snapshot. It stops when their last tab leaves.

use actix::{Actor, ActorFutureExt, Addr, AsyncContext, Context, Handler, Message, WrapFuture};
use domain::{
    Result,
    event::{Event, Snapshot, Topic},
    id::UserId,
    notification::Notification,
};
use schema::{Store, events, notifications};

use crate::runtime::{Env, Listening, Published, Resident, Subscribe, Subscribers};

pub struct InboxActor {
    user: UserId,
    store: Store,
    bell: Bell,
    subscribers: Subscribers,
    _listening: Listening,
}

struct Bell {
    notifications: Vec<Notification>,
    /// The last event that `notifications` reflects.
    head: i64,
}

impl Bell {
    async fn read(store: Store, user: UserId) -> Result<Self> {
        store
            .read(move |db| {
                let mut notifications = notifications::of_member(db, user)?;
                notifications.retain(|it| !it.dismissed);
                Ok(Self { notifications, head: events::head(db, Topic::Inbox(user))? })
            })
            .await
    }

    fn add(&mut self, added: Notification) {
        let at = self.notifications.partition_point(|it| it.id > added.id);
        self.notifications.insert(at, added);
    }

    fn change(&mut self, changed: &Notification) {
        if let Some(known) = self.notifications.iter_mut().find(|it| it.id == changed.id) {
            *known = changed.clone();
        }
    }

    fn snapshot(&self) -> Event {
        Event::Snapshot(Snapshot::Inbox { notifications: self.notifications.clone() })
    }
}

impl Actor for InboxActor {
    type Context = Context<Self>;
}

impl Resident for InboxActor {
    type Id = UserId;

    async fn load(user: UserId, env: Env, address: Addr<Self>) -> Result<Self> {
        let topic = Topic::Inbox(user);
        let _listening = env.bus.listen(topic, address.recipient());
        let bell = Bell::read(env.store.clone(), user).await?;
        Ok(Self { user, store: env.store, bell, subscribers: Subscribers::new(topic), _listening })
    }
}

impl Handler<Subscribe> for InboxActor {
    type Result = <Subscribe as Message>::Result;

    fn handle(&mut self, Subscribe(reader): Subscribe, _: &mut Context<Self>) -> Self::Result {
        let head = self.bell.head;
        Ok(self.subscribers.add(reader, vec![(head.into(), self.bell.snapshot())], head))
    }
}

impl Handler<Published> for InboxActor {
    type Result = ();

    fn handle(&mut self, Published(stored): Published, ctx: &mut Context<Self>) {
        let in_last_snapshot = stored.number <= self.bell.head;
        self.bell.head = self.bell.head.max(stored.number);
        match &stored.event {
            Event::NotificationAdded(_)
            | Event::NotificationChanged(_)
            | Event::NotificationRemoved { .. }
                if in_last_snapshot =>
            {
                return;
            }
            Event::NotificationAdded(added) => self.bell.add(added.clone()),
            Event::NotificationChanged(changed) => self.bell.change(changed),
            Event::NotificationRemoved { id } => self.bell.notifications.retain(|it| it.id != *id),
            Event::ProjectsChanged {} => self.reread(ctx),
            _ => {}
        }
        self.subscribers.publish(&stored, self.bell.head.into());
    }
}

impl InboxActor {
    fn reread(&self, ctx: &mut Context<Self>) {
        let read = Bell::read(self.store.clone(), self.user).into_actor(self);
        ctx.wait(read.map(|bell, inbox, ctx| match bell {
            Ok(bell) => {
                inbox.subscribers.announce(bell.head.into(), &bell.snapshot());
                inbox.bell = bell;
            }
            // The bell may hold what the member can no longer see, so it must not be shown again.
            Err(_) => actix::ActorContext::stop(ctx),
        }));
    }
}
