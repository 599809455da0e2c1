use std::{
    collections::BTreeSet,
    sync::{Mutex, PoisonError},
};

use serde::{Deserialize, Deserializer, Serialize};

use crate::version::Version;

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

/// Why an operation did not happen. A refusal always means that nothing changed.
///
/// The variant's name is the stable `code` that programs see; the message tells a person, or a
/// model, what to do next.
#[derive(
    Clone, Debug, PartialEq, thiserror::Error, strum::IntoStaticStr, Serialize, Deserialize,
)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    #[error("{0}")]
    InvalidRequest(String),
    #[error("{0}")]
    InvalidPath(String),
    #[error(
        "The text is not UTF-8: it goes wrong near byte {0}. Save the file as UTF-8 and try again."
    )]
    #[strum(serialize = "not_utf8")]
    NotUtf8(usize),
    #[error("{what} is over the limit of {limit} bytes.")]
    TooLarge {
        #[serde(deserialize_with = "phrase")]
        what: Phrase,
        limit: usize,
    },
    #[error("Sign in, or send a valid token.")]
    Unauthenticated,
    #[error("The name or the password is wrong.")]
    WrongPassword,
    #[error("{0}")]
    Forbidden(#[serde(deserialize_with = "phrase")] Phrase),
    #[error("There is no such {0}, or you do not have access to it.")]
    NotFound(#[serde(deserialize_with = "phrase")] Phrase),
    #[error("A member named {0} already exists. Choose another name.")]
    NameTaken(String),
    #[error("A project needs an owner. Make someone else an owner first.")]
    LastOwner,
    #[error("The organisation needs an admin. Make someone else an admin first.")]
    LastAdmin,
    #[error("This account is deactivated. An admin can reactivate it.")]
    Deactivated,
    #[error(
        "You are not a member here yet. Ask an admin for an invitation. If you have a password, \
         sign in with it and link your account in Settings."
    )]
    NotInvited,
    #[error("{0}")]
    ProviderFailed(String),
    #[error("A document already exists at {0}. Choose another path.")]
    PathTaken(String),
    #[error("Version {0} of this document is not known. Read the document again.")]
    UnknownBase(Version),
    #[error("Someone changed the same words meanwhile. Redo the change on the current text.")]
    MergeConflict { current: String, version: Version },
    #[error("The text to find is not in the document. Read the document again.")]
    TextNotFound,
    #[error("The text to find occurs more than once. Include more of the text around it.")]
    TextAmbiguous,
    #[error("Line {line} of the agent's frontmatter cannot be understood: {message}")]
    BrokenHeader { line: u32, message: String },
    #[error("This Idempotency-Key was used for a different request. Send a new key.")]
    IdempotencyConflict,
    #[error("This thread already has messages, so its agent cannot change. Start a new thread.")]
    ThreadAlreadyBound,
    #[error(
        "This chat's agent was deleted, or retired when it was published. Start a new chat, or \
         restore the agent from the trash."
    )]
    AgentGone,
    #[error("This request changed since it was read. Read it again.")]
    GateStale,
    #[error("This run has already ended.")]
    RunEnded,
    #[error("{what} are at the limit of {limit}.")]
    LimitReached {
        #[serde(deserialize_with = "phrase")]
        what: Phrase,
        limit: usize,
    },
    #[error("The Board changed meanwhile. Move the task again.")]
    BoardChanged,
    #[error("This Priority changed. Review the current values and try again.")]
    PriorityRevisionConflict,
    #[error("The order changed. Review the current order and try again.")]
    PriorityOrderConflict,
    #[error("An order must name each of your Priorities exactly once.")]
    PriorityOrderInvalid,
    #[error("{what} are at the limit of {limit}. Delete one to make room.")]
    PriorityLimitReached {
        #[serde(deserialize_with = "phrase")]
        what: Phrase,
        limit: usize,
    },
    #[error("This Priority's links are at the limit of {0}. Remove one to make room.")]
    PriorityLinkLimitReached(usize),
    #[error("This Priority already has that link.")]
    PriorityLinkExists,
    #[error("{0} is not an allowed host. An admin can allow it in Settings.")]
    HostNotAllowed(String),
    #[error("The playbook was changed meanwhile. Read it again, and apply what was typed.")]
    PlaybookChanged,
    #[error("This turn has already ended.")]
    TurnEnded,
    #[error("The turn reached its limit of {0} steps. Send a message to continue.")]
    TooManySteps(usize),
    #[error(
        "Crewroom stopped while {0} was being called, so whether the call took effect is not known. \
         It was not made again. Check, then send a message to continue."
    )]
    OutcomeUnknown(String),
    #[error("No model is connected. An admin can connect one in Settings, under Models.")]
    NoModel,
    #[error("{0}")]
    ModelFailed(String),
    #[error(
        "The server was restored from a backup. Set this copy aside, and load the document again."
    )]
    Restored,
    #[error(
        "The database needs an update. Whoever runs this server can run `crewroom migrate apply`."
    )]
    DatabaseUpdatePending,
    #[error("The server cannot use its storage just now. Try again shortly.")]
    Unavailable,
}

/// Words of ours, and never a user's. Under this name serde does not try to borrow them.
type Phrase = &'static str;

/// Reads a phrase from another server. There are only so many, so each is kept for good.
fn phrase<'de, D: Deserializer<'de>>(from: D) -> Result<Phrase, D::Error> {
    static KNOWN: Mutex<BTreeSet<Phrase>> = Mutex::new(BTreeSet::new());
    let text = String::deserialize(from)?;
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let phrase = known.get(text.as_str()).copied().unwrap_or_else(|| text.leak());
    known.insert(phrase);
    Ok(phrase)
}

impl Refusal {
    pub fn code(&self) -> &'static str {
        self.into()
    }

    pub fn invalid(detail: impl ToString) -> Self {
        Self::InvalidRequest(detail.to_string())
    }
}

impl From<std::str::Utf8Error> for Refusal {
    fn from(error: std::str::Utf8Error) -> Self {
        Self::NotUtf8(error.valid_up_to())
    }
}
