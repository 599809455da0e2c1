use std::{env, fs, path::PathBuf};

use serde_json::Value as Json;

use super::text;
use crate::header::{parse, remove, set};

/// What a YAML parser makes of the whole header, or else the rest of the key's line.
fn expected(header: &str, key: &str) -> String {
    let value = match serde_saphyr::from_str::<Json>(header) {
        Ok(yaml) => yaml[key].as_str().unwrap().to_owned(),
        Err(_) => {
            let label = format!("{key}:");
            header.lines().find_map(|line| line.strip_prefix(&label)).unwrap().to_owned()
        }
    };
    value.trim().to_owned()
}

#[test]
#[ignore = "needs CREWROOM_CORPUS"]
fn public_agent_files_load_and_patch() {
    let root = PathBuf::from(env::var("CREWROOM_CORPUS").unwrap()).join("agents");
    let children = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_markdown = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
    let files: Vec<_> = children(root).flat_map(children).filter(is_markdown).collect();
    assert!(!files.is_empty());

    for path in files {
        let file = fs::read_to_string(&path).unwrap();
        let (source, _) = file.strip_prefix("---\n").unwrap().split_once("\n---").unwrap();
        let header = parse(source).unwrap_or_else(|problem| panic!("{path:?}: {problem}"));
        assert_eq!(header.name, Some(expected(source, "name")), "{path:?}");
        assert_eq!(header.description, Some(expected(source, "description")), "{path:?}");

        let pinned = set(source, "agent_id", &text("pinned"));
        assert_eq!(parse(&pinned).unwrap().agent_id.as_deref(), Some("pinned"), "{path:?}");
        assert_eq!(remove(&pinned, "agent_id"), source, "{path:?}");
    }
}
