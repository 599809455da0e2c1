//! Installing the agents that come with Crewroom.

use domain::{
    Refusal, Result,
    access::Caller,
    agent::AgentSummary,
    starter::{Starter, Template},
};

use super::form::{self, NewTrigger, TriggerFields};
use crate::{App, agents::creating};

pub fn list() -> Vec<Starter> {
    Template::ALL.iter().map(Template::summary).collect()
}

/// The caller's own copy, with its `config/`, and its trigger in force.
pub async fn install(
    app: &App,
    caller: &Caller,
    id: &str,
    timezone: Option<String>,
) -> Result<AgentSummary> {
    let template =
        Template::ALL.iter().find(|it| it.id == id).ok_or(Refusal::NotFound("starter"))?;
    let trigger = (template.trigger)(timezone.unwrap_or_else(|| "UTC".into())).checked()?;
    let agent = creating::from_template(app, caller, template).await?;
    let fields = TriggerFields { trigger, prose: Some(template.prose.into()), stage: None };
    let new = NewTrigger { fields, approve_writes: None, project_id: None };
    form::add(app, caller, agent.agent_id, new, &agent.agent_id.to_string()).await?;
    Ok(agent)
}
