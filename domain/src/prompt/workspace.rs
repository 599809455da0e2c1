//! `<your_workspace>`: the agent's settings, and every one of its files with its id.
//!
//! Past the limit it drops what was edited elsewhere, then the oldest outputs, and last the oldest
//! of its other files. Whatever is dropped is counted, beside the call that lists it.

use std::cmp::Reverse;

use super::{Portrait, UNAVAILABLE};
use crate::{
    agent::folder::{AgentOutputFile, FileNamespace, Files, Places},
    id::DocumentId,
    path::Scope,
};

const CONVENTION: &str = "Read any of these by id with the document tool. A reusable template, \
rubric or checklist goes in config/. Whatever you produce is output: keep your main result in your \
default file, and copy it to archives/DATE before you replace it.";

/// Leaves room for the groups' headings and their counts of what was dropped.
const FRAME_CHARS: usize = 1200;

pub(super) fn render(portrait: &Portrait, home: Scope, setting: String, limit: usize) -> String {
    let (agent, header) = (portrait.agent, portrait.agent.shown_header());
    let memory = match (agent.remembers(), agent.recalls()) {
        (false, _) => "off",
        (true, false) => "captured",
        (true, true) => "injected",
    };
    let places = agent.places(home);
    let mut text = format!(
        "{setting}\nmodel: {}; folder: {}; namespace: {}; memory: {memory}; default file: {}\n\
         Grants, which only a person can widen: {}\n\
         Whatever they say, you can use your own folder, {}/, and read your own document.\n",
        header.model.as_deref().unwrap_or("default"),
        header.folder,
        header.namespace,
        header.default_file.as_deref().unwrap_or("none"),
        agent.grants,
        places.outputs_path(),
    );
    let room = limit.saturating_sub(text.chars().count() + CONVENTION.len() + FRAME_CHARS);
    text += &match &portrait.files {
        Some(files) => list(portrait, files, places, header.default_file.as_deref(), room),
        None => format!("Your files: {UNAVAILABLE}\n"),
    };
    text + CONVENTION
}

struct Group<'a> {
    title: &'static str,
    /// Where its files go, and what the paths of its lines are relative to.
    folder: Option<String>,
    files: Vec<&'a AgentOutputFile>,
}

fn list(
    portrait: &Portrait,
    files: &Files,
    places: Places,
    default_file: Option<&str>,
    mut room: usize,
) -> String {
    let owned = || files.owned.iter().flat_map(|listing| listing.values());
    let default = default_file.and_then(|wanted| places.default_file(wanted, owned()));
    let default = default.map(|file| file.document_id);
    let group = |title, folder: String, namespace| Group {
        title,
        folder: Some(folder + "/"),
        files: owned().filter(|file| file.namespace == namespace).collect(),
    };
    // In the order in which they claim room, so the last is the first to be dropped.
    let groups = [
        group("config, what you work from", places.config_path(), FileNamespace::Config),
        group("memory, what you have learnt", places.memory_path(), FileNamespace::Memory),
        group("outputs, what you have produced", places.outputs_path(), FileNamespace::Outputs),
        Group { title: "edited elsewhere", folder: None, files: files.touched.iter().collect() },
    ];
    let mut text = "playbook: your instruction document\n".to_owned();
    for group in groups {
        text += &group.render(portrait, default, &mut room);
    }
    match files.elsewhere.iter().map(|listing| listing.len()).sum::<usize>() {
        0 => text,
        count => text + &format!("In your other folders, in projects and deals: {count} more.\n"),
    }
}

impl Group<'_> {
    fn render(
        mut self,
        portrait: &Portrait,
        default: Option<DocumentId>,
        room: &mut usize,
    ) -> String {
        self.files.sort_unstable_by_key(|it| {
            Reverse((Some(it.document_id) == default, it.updated_at, it.document_id))
        });
        let mut lines = Vec::new();
        for file in &self.files {
            let line = self.line(file, portrait, default);
            let Some(left) = room.checked_sub(line.chars().count()) else {
                *room = 0;
                break;
            };
            *room = left;
            lines.push(line);
        }
        lines.sort_unstable();

        let (count, folder) = (self.files.len(), self.folder.as_deref());
        let place = folder.map(|folder| format!(", in {folder}")).unwrap_or_default();
        let dropped = match count - lines.len() {
            0 => String::new(),
            older => format!(
                "- {older} older, not shown: call document with action \"list\" and path \"{}\"\n",
                folder.unwrap_or_default()
            ),
        };
        format!("{}{place} ({count}):\n{}{dropped}", self.title, lines.concat())
    }

    fn line(
        &self,
        file: &AgentOutputFile,
        portrait: &Portrait,
        default: Option<DocumentId>,
    ) -> String {
        let inside = self.folder.as_ref().and_then(|folder| file.path.strip_prefix(folder));
        let mut memories = portrait.memory.iter().flatten();
        let note = match memories.find(|it| it.document_id == Some(file.document_id)) {
            Some(memory) => format!(", {} characters", memory.chars),
            None if Some(file.document_id) == default => ", opens by default".into(),
            None => String::new(),
        };
        format!("- {} (id {}{note})\n", inside.unwrap_or(&file.path), file.document_id)
    }
}
