//! Exit statuses. A script can tell a "no" from an error, and one kind of error from another.

use std::{fmt, io, process::ExitCode};

use reqwest::StatusCode;

use super::client::Failure;
use crate::{console::note, signal};

pub const HELP: &str = "Exit status: 0 done; 1 the answer is no; 2 an error; 3 a conflict; \
    4 not found; 5 not allowed; 6 the server is unreachable; 130 interrupted.";

/// As an error it ends the command and prints nothing, for when all has been said.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("exit status {}", *self as u8)]
pub enum Exit {
    No = 1,
    Error = 2,
    Conflict = 3,
    NotFound = 4,
    Denied = 5,
    Unreachable = 6,
    Interrupted = 130,
}

#[derive(Debug, thiserror::Error)]
#[error("{1}")]
struct Explained(Exit, String);

impl Exit {
    pub fn because(self, reason: impl fmt::Display) -> anyhow::Error {
        Explained(self, reason.to_string()).into()
    }

    pub fn of(error: &anyhow::Error) -> Self {
        match error.downcast_ref::<Failure>() {
            Some(failure) if failure.is_transient() => Self::Unreachable,
            Some(Failure::Refused { status, .. }) => match *status {
                StatusCode::CONFLICT => Self::Conflict,
                StatusCode::NOT_FOUND => Self::NotFound,
                StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Self::Denied,
                _ => Self::Error,
            },
            _ => (error.downcast_ref().copied())
                .or(error.downcast_ref().map(|Explained(exit, _)| *exit))
                .unwrap_or(Self::Error),
        }
    }
}

pub fn conclude(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // As with `| head`: whoever was reading has what they wanted.
    if error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    if !error.is::<Exit>() {
        note!("Error: {error:#}");
    }
    ExitCode::from(Exit::of(&error) as u8)
}

/// Ctrl-C and SIGTERM end `work` with [`Exit::Interrupted`], so that the caller can tidy up.
pub async fn interruptible<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let stop = signal::stop()?;
    tokio::select! {
        outcome = work => outcome,
        () = stop => Err(Exit::Interrupted.into()),
    }
}

pub fn was_interrupted<T>(outcome: &anyhow::Result<T>) -> bool {
    outcome.as_ref().is_err_and(|error| Exit::of(error) == Exit::Interrupted)
}
