//! The columns of a run that a link to it shows.

use diesel::prelude::*;
use domain::{
    id::{ProjectId, RunId},
    run::{RunState, RunStatus},
};

use crate::{column::Str, tables::runs};

#[derive(Queryable, Selectable)]
#[diesel(table_name = runs)]
pub(crate) struct StatusRow {
    id: Str<RunId>,
    project_id: Str<ProjectId>,
    title: String,
    state: Str<RunState>,
    started: bool,
    needs_input_count: i32,
}

impl From<StatusRow> for RunStatus {
    fn from(
        StatusRow { id, project_id, title, state, started, needs_input_count }: StatusRow,
    ) -> Self {
        let (run_id, project_id, state) = (id.0, project_id.0, state.0);
        Self { project_id, run_id, title, state, started, needs_input_count }
    }
}
