//! Topics, and the events that they carry to subscribers.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    Refusal, Result,
    access::{Caller, Permission},
    capture::Capture,
    conversation::Conversation,
    deal::{Deal, activity::Activity, meeting::Calendar},
    document::Document,
    gate::Gate,
    id::{AgentId, DealId, NotificationId, PriorityId, ProjectId, ThreadId, UserId},
    notification::Notification,
    path::Scope,
    run::{FlowCursors, Run},
    task::Task,
    thread::{Message, SNAPSHOT_MESSAGES, Speaker, Thread, ThreadSnapshot},
    turn::{ToolCall, Turn},
    webhook::Webhook,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::EnumCount)]
pub enum Topic {
    Inbox(UserId),
    Members,
    Flow(ProjectId),
    Board(ProjectId),
    Deals(ProjectId),
    Repositories(ProjectId),
    Thread(ThreadId),
    Files(Scope),
    Agent(AgentId),
}

impl Topic {
    /// Reads a topic as `reader` spells it: `inbox` and `files:user` are their own.
    pub fn parse(text: &str, reader: UserId) -> Result<Self> {
        let topic = match text.split_once(':') {
            None if text == "inbox" => Some(Self::Inbox(reader)),
            None if text == "members" => Some(Self::Members),
            Some(("flow", id)) => id.parse().ok().map(Self::Flow),
            Some(("board", id)) => id.parse().ok().map(Self::Board),
            Some(("deals", id)) => id.parse().ok().map(Self::Deals),
            Some(("repositories", id)) => id.parse().ok().map(Self::Repositories),
            Some(("thread", id)) => id.parse().ok().map(Self::Thread),
            Some(("agent", id)) => id.parse().ok().map(Self::Agent),
            Some(("files", scope)) => match Scope::split(scope, reader) {
                Ok((scope, "")) => Some(Self::Files(scope)),
                _ => None,
            },
            _ => None,
        };
        topic.ok_or(Refusal::NotFound("topic"))
    }

    /// The topic as its subscribers spell it. `Display` is the stored form.
    pub fn spelling(&self) -> String {
        match self {
            Self::Inbox(_) => "inbox".into(),
            Self::Files(scope) => format!("files:{}", scope.spelling()),
            shared => shared.to_string(),
        }
    }
}

impl fmt::Display for Topic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Inbox(id) => write!(f, "inbox:{id}"),
            Self::Members => write!(f, "members"),
            Self::Flow(id) => write!(f, "flow:{id}"),
            Self::Board(id) => write!(f, "board:{id}"),
            Self::Deals(id) => write!(f, "deals:{id}"),
            Self::Repositories(id) => write!(f, "repositories:{id}"),
            Self::Thread(id) => write!(f, "thread:{id}"),
            Self::Files(scope) => write!(f, "files:{scope}"),
            Self::Agent(id) => write!(f, "agent:{id}"),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", content = "data")]
pub enum Event {
    /// Replaces all that the subscriber knows of the topic.
    #[serde(rename = "snapshot")]
    Snapshot(Snapshot),
    /// The events after the subscriber's cursor follow.
    #[serde(rename = "resumed")]
    Resumed {},
    /// Ends the subscription.
    #[serde(rename = "denied")]
    Denied { code: String, detail: String },

    #[serde(rename = "notification.added")]
    NotificationAdded(Notification),
    /// Replaces the item of that id, if the bell has it.
    #[serde(rename = "notification.changed")]
    NotificationChanged(Notification),
    #[serde(rename = "notification.removed")]
    NotificationRemoved { id: NotificationId },
    #[serde(rename = "webhook.changed")]
    WebhookChanged(Webhook),
    #[serde(rename = "thread.opened")]
    ThreadOpened(Thread),
    #[serde(rename = "thread.removed")]
    ThreadRemoved { id: ThreadId },
    #[serde(rename = "projects.changed")]
    ProjectsChanged {},
    /// A Priority, or what one of its links shows, is to be read again. With no id, the order is.
    #[serde(rename = "priority.changed")]
    PriorityChanged {
        #[serde(rename = "priorityId")]
        priority_id: Option<PriorityId>,
        removed: bool,
    },
    #[serde(rename = "conversation.changed")]
    ConversationChanged {
        #[serde(flatten)]
        conversation: Conversation,
        removed: bool,
    },

    #[serde(rename = "members.changed")]
    MembersChanged {},

    #[serde(rename = "run.changed")]
    RunChanged(Run),
    #[serde(rename = "gate.opened")]
    GateOpened(Gate),
    #[serde(rename = "gate.closed")]
    GateClosed(Gate),
    #[serde(rename = "task.changed")]
    TaskChanged { task: Task, removed: bool },
    #[serde(rename = "capture.saved")]
    CaptureSaved(Capture),
    /// A repository, its sync or its records changed.
    #[serde(rename = "records.changed", rename_all = "camelCase")]
    RecordsChanged {
        /// A sync found every record as it was.
        sync_only: bool,
    },

    #[serde(rename = "thread.changed")]
    ThreadChanged(Thread),
    #[serde(rename = "message.added")]
    MessageAdded(Message),
    #[serde(rename = "turn.started")]
    TurnStarted(Turn),
    #[serde(rename = "turn.delta")]
    TurnDelta { text: String },
    #[serde(rename = "turn.waiting")]
    TurnWaiting(Turn),
    #[serde(rename = "tool.changed")]
    ToolChanged(ToolCall),
    #[serde(rename = "turn.ended")]
    TurnEnded(Turn),

    #[serde(rename = "deal.changed")]
    DealChanged { deal: Deal, removed: bool },
    #[serde(rename = "activity.changed")]
    ActivityChanged { activity: Activity, removed: bool },
    #[serde(rename = "meetings.changed")]
    MeetingsChanged {
        #[serde(rename = "dealId")]
        deal_id: DealId,
    },
    #[serde(rename = "calendar.changed")]
    CalendarChanged { calendar: Calendar, removed: bool },

    #[serde(rename = "file.changed")]
    FileChanged { document: Document, removed: bool },
    #[serde(rename = "agent.changed")]
    AgentChanged {},
}

impl Event {
    /// An agent's topic spans projects, and its reader may have left one since an event was stored.
    pub fn may_replay_to(&self, reader: &Caller) -> bool {
        match self {
            Self::RunChanged(run) => reader.run(run, Permission::Read).is_ok(),
            Self::FileChanged { document, .. } => Scope::split(&document.path, reader.id())
                .is_ok_and(|(scope, _)| reader.scope(scope, Permission::Read).is_ok()),
            _ => true,
        }
    }

    /// Whether the reply in flight starts again from nothing after this event.
    pub fn clears_reply(&self) -> bool {
        match self {
            Self::MessageAdded(message) => message.role == Speaker::Assistant,
            Self::TurnStarted(_) | Self::TurnWaiting(_) | Self::TurnEnded(_) => true,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Snapshot {
    Inbox {
        notifications: Vec<Notification>,
    },
    Flow {
        /// The first page of each column.
        runs: Vec<Run>,
        gates: Vec<Gate>,
        #[serde(rename = "nextCursors")]
        next_cursors: FlowCursors,
    },
    Board {
        tasks: Vec<Task>,
    },
    Thread(Box<ThreadSnapshot>),
    /// The topic only says what changed: read the state over HTTP.
    Empty {},
}

/// An event that has been committed, with its place in its topic.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stored {
    pub topic: Topic,
    pub number: i64,
    /// The one member who may see it, or `None` if every subscriber may.
    pub audience: Option<UserId>,
    pub event: Event,
}

impl Stored {
    pub fn is_for(&self, reader: UserId) -> bool {
        self.audience.is_none_or(|member| member == reader)
    }
}

/// How far a subscriber has read: a stored event's number, and on a thread's topic the bytes of
/// the reply in flight, whose deltas are not stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    pub number: i64,
    pub reply: usize,
}

impl From<i64> for Cursor {
    fn from(number: i64) -> Self {
        Self { number, reply: 0 }
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reply {
            0 => write!(f, "{}", self.number),
            reply => write!(f, "{}+{reply}", self.number),
        }
    }
}

impl FromStr for Cursor {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, reply) = text.split_once('+').unwrap_or((text, "0"));
        Ok(Self { number: number.parse()?, reply: reply.parse()? })
    }
}

impl ThreadSnapshot {
    pub fn apply(&mut self, event: &Event) {
        if let Some(turn) = self.turn.as_mut().filter(|_| event.clears_reply()) {
            turn.text.clear();
        }
        match event {
            Event::ThreadChanged(thread) => self.thread = thread.clone(),
            Event::TurnStarted(turn) | Event::TurnWaiting(turn) | Event::TurnEnded(turn) => {
                self.turn = Some(turn.clone());
            }
            Event::TurnDelta { text } => self.turn.iter_mut().for_each(|turn| turn.text += text),
            Event::MessageAdded(message) => {
                self.messages.push(message.clone().abridged());
                if self.messages.len() > SNAPSHOT_MESSAGES {
                    self.messages.remove(0);
                    self.has_earlier = true;
                }
            }
            Event::ToolChanged(call) => {
                let mut calls = self.messages.iter_mut().rev().flat_map(|it| &mut it.tools);
                if let Some(known) = calls.find(|it| it.id == call.id) {
                    *known = call.clone().abridged();
                }
            }
            _ => {}
        }
    }
}
