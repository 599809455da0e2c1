//! A member's Priorities, and what waits for them, as a model reads it.

use super::{LinkAccess, Linked, Priority, PriorityLink, PriorityState};
use crate::{
    notification::{Notification, Subject},
    run::{RunState, RunStatus},
};

/// The most pressing comes first, because a long text is read in parts.
pub fn brief(priorities: &[Priority], bell: &[Notification]) -> String {
    let waiting = bell.iter().filter_map(waiting).collect();
    let (active, closed): (Vec<_>, Vec<_>) =
        priorities.iter().partition(|it| it.state == PriorityState::Active);
    [
        part("Waiting for the member", waiting),
        part(
            "Active Priorities, the most important first",
            active.into_iter().map(whole).collect(),
        ),
        part("Achieved or dropped", closed.into_iter().map(headline).collect()),
    ]
    .join("\n\n")
}

fn part(title: &str, lines: Vec<String>) -> String {
    let body = if lines.is_empty() { "(none)".into() } else { lines.join("\n") };
    format!("{title}:\n{body}")
}

/// Other people and agents wrote these texts, so each is quoted on one line.
fn waiting(item: &Notification) -> Option<String> {
    let (what, title, run) = match &item.subject {
        Subject::Approval(it) => ("An approval", &it.run_title, it.run_id),
        Subject::Question(it) => ("A question", &it.run_title, it.run_id),
        Subject::Failed(it) => ("A failure", &it.run_title, it.run_id),
        Subject::Indeterminate(it) => ("An unknown outcome", &it.run_title, it.run_id),
        Subject::Task(_)
        | Subject::Paused { .. }
        | Subject::Skipped { .. }
        | Subject::Limit { .. } => return None,
    };
    let prompt: String = item.prompt.chars().take(300).collect();
    Some(format!(
        "- {what} in the run {title:?} (/projects/{}/runs/{run}): {prompt:?}",
        item.project_id
    ))
}

fn headline(Priority { id, outcome, state, .. }: &Priority) -> String {
    format!("- {outcome} ({state}, priorityId {id})")
}

fn whole(priority: &Priority) -> String {
    let notes = priority.notes.lines().map(|line| format!("> {line}"));
    let tick = |done| if done { 'x' } else { ' ' };
    let items = priority.checklist.iter().map(|it| format!("[{}] {}", tick(it.done), it.text));
    let details = notes.chain(items).chain(priority.links.iter().map(link));
    details.fold(headline(priority), |all, line| all + "\n  " + &line)
}

fn link(link: &PriorityLink) -> String {
    match &link.access {
        LinkAccess::Available(Linked::Run(run) | Linked::Conversation { run, .. }) => {
            let RunStatus { project_id, run_id, title, .. } = run;
            format!("Run {title:?} (/projects/{project_id}/runs/{run_id}): {}", standing(run))
        }
        LinkAccess::Available(Linked::Issue(item)) => format!("Issue {item}"),
        LinkAccess::Available(Linked::PullRequest(item)) => format!("Pull request {item}"),
        LinkAccess::Available(Linked::Artifact { run_title, .. }) => {
            format!("Files saved by the run {run_title:?}")
        }
        LinkAccess::NotFound { .. } => "A link to something that was deleted".into(),
        LinkAccess::Unavailable { .. } => "A link that the member can no longer read".into(),
    }
}

fn standing(run: &RunStatus) -> String {
    match (run.state, run.needs_input_count) {
        (RunState::Idle, _) if !run.started => "not started".into(),
        (state, 0) => state.to_string(),
        (state, count) => format!("{state}, {count} waiting for an answer"),
    }
}
