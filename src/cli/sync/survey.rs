//! Matches files, documents and bases by name. As on the server, letter case does not count.

use std::collections::BTreeMap;

use domain::{
    document::Document,
    path::fold,
    sync::{self, Sides},
};

use super::folder::{CONFLICT, Folder};
use crate::cli::batch::Outcome;

pub type Survey = BTreeMap<String, Item>;

#[derive(Default)]
pub struct Item {
    /// As the folder spells it, if the folder has it.
    pub name: String,
    pub sides: Sides,
    /// Why it is left alone. A file that cannot be read must not pass for a deleted one.
    pub trouble: Option<(Outcome, String)>,
}

impl Item {
    fn fail(&mut self, why: String) {
        self.trouble = Some((Outcome::Failed, why));
    }
}

pub fn of(folder: &Folder, prefix: &str, documents: Vec<Document>) -> anyhow::Result<Survey> {
    fn item<'a>(survey: &'a mut Survey, name: &str) -> &'a mut Item {
        survey.entry(fold(name)).or_insert_with(|| Item { name: name.into(), ..Item::default() })
    }
    let mut survey = Survey::new();

    let names = folder.names()?;
    for name in names.iter().filter(|name| sync::is_markdown(name)) {
        let item = item(&mut survey, name);
        match folder.read(name) {
            _ if item.name != *name => item.fail(format!("{name} differs from it only by case")),
            Ok(Some(text)) => item.sides.here = Some(text.version),
            Ok(None) => {
                item.trouble = Some((Outcome::Skipped, "it cannot be found by name".into()))
            }
            Err(error) => item.fail(format!("{error:#}")),
        }
    }
    let conflicts = names.iter().filter_map(|name| name.strip_suffix(CONFLICT));
    for name in conflicts.filter(|name| sync::is_markdown(name)) {
        item(&mut survey, name).sides.in_conflict = true;
    }

    let depth = prefix.matches('/').count();
    for Document { id, path, version, .. } in documents {
        let inside = path.splitn(depth + 1, '/').last().unwrap_or_default();
        let Some(name) = sync::file_name(inside) else {
            item(&mut survey, inside).trouble = Some((Outcome::Skipped, "it is hidden".into()));
            continue;
        };
        let item = item(&mut survey, &name);
        if item.sides.there.replace((id, version)).is_some() {
            item.fail("the server has it both with and without .md; rename one".into());
        }
    }

    for base in folder.bases()? {
        item(&mut survey, &base.name).sides.base = Some((base.document, base.text().version));
    }
    Ok(survey)
}
