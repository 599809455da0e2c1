//! The agents that come with Crewroom. Each is an ordinary agent file, its `config/`, and a block
//! for the playbook.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{deal::activity::ActivityKind, header, playbook::Trigger};

pub struct Template {
    /// Also the stem of its file's name.
    pub id: &'static str,
    pub markdown: &'static str,
    /// By path inside `config/`.
    pub config: &'static [(&'static str, &'static str)],
    /// Given the member's time zone.
    pub trigger: fn(String) -> Trigger,
    pub prose: &'static str,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Starter {
    pub id: &'static str,
    pub name: String,
    pub description: String,
    /// When it runs.
    pub reading: String,
    /// Its `config/`.
    pub files: Vec<&'static str>,
}

impl Template {
    pub const ALL: [Self; 3] = [
        Self {
            id: "meeting-prep",
            markdown: include_str!("meeting-prep/agent.md"),
            config: &[("prep-template.md", include_str!("meeting-prep/prep-template.md"))],
            trigger: |_| Trigger::BeforeMeeting { minutes: 30 },
            prose: "Prepare the meeting that is about to start. Keep it to what can be read in two minutes.",
        },
        Self {
            id: "weekly-brief",
            markdown: include_str!("weekly-brief/agent.md"),
            config: &[
                ("brief-template.md", include_str!("weekly-brief/brief-template.md")),
                ("watch-list.md", include_str!("weekly-brief/watch-list.md")),
            ],
            trigger: |timezone| Trigger::Cron { schedule: "0 8 * * 1".into(), timezone },
            prose: "Write the brief for the week that starts today.",
        },
        Self {
            id: "coach",
            markdown: include_str!("coach/agent.md"),
            config: &[
                ("rubric.md", include_str!("coach/rubric.md")),
                ("review-template.md", include_str!("coach/review-template.md")),
            ],
            trigger: |_| Trigger::Activity { kind: ActivityKind::Meeting },
            prose: "Review the meeting that was just added, against the rubric.",
        },
    ];

    pub fn summary(&self) -> Starter {
        let header = header::parse(self.markdown.split("---\n").nth(1).unwrap_or_default()).ok();
        let (name, description) = header.map(|it| (it.name, it.description)).unwrap_or_default();
        Starter {
            id: self.id,
            name: name.unwrap_or_default(),
            description: description.unwrap_or_default(),
            reading: (self.trigger)("UTC".into()).reading().replace(" (UTC)", ""),
            files: self.config.iter().map(|(name, _)| *name).collect(),
        }
    }
}
