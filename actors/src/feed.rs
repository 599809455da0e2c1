//! A feed owns the subscribers of one watched topic: a project's Flow or Board, a file tree, an agent.
//!
//! Each subscriber gets a snapshot or exactly the events that it missed, then live ones, in order.
//! Its opening is read in one transaction with the topic's head, while live events wait in the
//! mailbox. It stops when nobody is subscribed.

use actix::{Actor, Addr, AtomicResponse, Context, Handler, Message};
use domain::{
    Result,
    event::{Cursor, Event, Snapshot, Topic},
    id::{ProjectId, UserId},
    page::Window,
    run::{FlowColumn, FlowCursors},
};
use schema::{Db, Store, events, gates, runs, tasks};

use crate::runtime::{Env, Listening, Published, Resident, Subscribe, Subscribers, then_apply};

pub struct FeedActor {
    topic: Topic,
    store: Store,
    subscribers: Subscribers,
    _listening: Listening,
}

impl Actor for FeedActor {
    type Context = Context<Self>;
}

impl Resident for FeedActor {
    type Id = Topic;

    async fn load(topic: Topic, env: Env, address: Addr<Self>) -> Result<Self> {
        let _listening = env.bus.listen(topic, address.recipient());
        Ok(Self { topic, store: env.store, subscribers: Subscribers::new(topic), _listening })
    }
}

impl Handler<Subscribe> for FeedActor {
    type Result = AtomicResponse<Self, <Subscribe as Message>::Result>;

    fn handle(&mut self, Subscribe(reader): Subscribe, _: &mut Context<Self>) -> Self::Result {
        let (store, topic, user, cursor) =
            (self.store.clone(), self.topic, reader.user, reader.cursor);
        then_apply(
            async move { store.read(move |db| opening(db, topic, user, cursor)).await },
            |feed: &mut Self, (opening, head)| feed.subscribers.add(reader, opening, head),
        )
    }
}

impl Handler<Published> for FeedActor {
    type Result = ();

    fn handle(&mut self, Published(stored): Published, _: &mut Context<Self>) {
        self.subscribers.publish(&stored, stored.number.into());
    }
}

fn opening(
    db: &mut Db,
    topic: Topic,
    reader: UserId,
    cursor: Option<Cursor>,
) -> schema::Result<(Vec<(Cursor, Event)>, i64)> {
    let head = events::head(db, topic)?;
    if let Some(cursor) = cursor
        && let Some(missed) = events::between(db, topic, cursor.number, head)?
    {
        let member = schema::users::caller(db, reader)?;
        let missed =
            missed.into_iter().filter(|it| it.is_for(reader) && it.event.may_replay_to(&member));
        let replay = missed.map(|stored| (stored.number.into(), stored.event));
        return Ok(([(cursor, Event::Resumed {})].into_iter().chain(replay).collect(), head));
    }
    let snapshot = match topic {
        Topic::Flow(project) => flow(db, project, reader)?,
        Topic::Board(project) => Snapshot::Board { tasks: tasks::of_project(db, project)? },
        _ => Snapshot::Empty {},
    };
    Ok((vec![(head.into(), Event::Snapshot(snapshot))], head))
}

fn flow(db: &mut Db, project: ProjectId, reader: UserId) -> schema::Result<Snapshot> {
    let mut runs = Vec::new();
    let mut first_page = |column: FlowColumn| {
        let page = runs::list(db, project, reader, column.states(), &Window::first())?;
        runs.extend(page.items);
        Ok::<_, schema::Error>(page.next_cursor)
    };
    let [open, working, done] = FlowColumn::ALL.map(&mut first_page);
    let next_cursors = FlowCursors { open: open?, working: working?, done: done? };
    let gates = gates::pending(db, &[project], reader)?.into_iter().map(|it| it.0).collect();
    Ok(Snapshot::Flow { runs, gates, next_cursors })
}
