use proptest::{
    collection::vec,
    prelude::*,
    sample::{select, subsequence},
    test_runner::RngSeed,
};

use super::text;
use crate::header::{Header, Value, parse, remove, set};

const ENTRIES: [&[&str]; 7] = [
    &["name: scout", "Name: 'It''s me' # who"],
    &[
        "description: Use when: asked",
        "description: |\n  files: all\n\n  # kept",
        "description: Helps\n<example>\nuser: \"Go\"\n\nassistant: Going\n</example>",
    ],
    &["files: [a, b]", "files:\n  - a\n  - b", "files:\n- a", "FILES: a, b", "files:"],
    &["boards: []", "boards: [\n  one,\n]"],
    &["enabled: No", "# Paused\nenabled: false"],
    &["tools: Read, Grep", "tools:\n  - Read"],
    &["hooks:\n  name: inner\n  files:\n    - x"],
];

/// Headers that parse, in every order and layout.
fn headers() -> impl Strategy<Value = String> {
    let entries = ENTRIES.map(select).prop_flat_map(|all| subsequence(all.to_vec(), 0..=all.len()));
    let layout =
        (select(&["\n", "\n\n"][..]), select(&["", "\n"][..]), select(&["\n", "\r\n"][..]));
    (entries.prop_shuffle(), layout)
        .prop_map(|(entries, (gap, end, ending))| (entries.join(gap) + end).replace('\n', ending))
}

/// Text that is dense in what YAML and the splitter care about.
fn awkward() -> impl Strategy<Value = String> {
    "(files|name|user|agent_id|null|no|1e3|---|<example>|: | # |\r\n|\n  |\
        [-:#,'\"\\[\\]{}|>*&!%@`?~\\\\ \t\r\n\u{0}\u{85}\u{a0}\u{2028}\u{feff}aé🦊]){0,12}"
}

fn tidied(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(17),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_reads_back_and_no_other_key_changes(header in headers(), value in awkward()) {
        let expected = Header { description: tidied(&value), ..parse(&header)? };
        prop_assert_eq!(parse(&set(&header, "description", &text(&value)))?, expected);
    }

    #[test]
    fn any_list_reads_back_and_no_other_key_changes(
        header in headers(),
        items in vec(awkward(), 0..4),
    ) {
        let files = Some(items.iter().filter_map(|item| tidied(item)).collect());
        let expected = Header { files, ..parse(&header)? };
        prop_assert_eq!(parse(&set(&header, "files", &Value::List(items)))?, expected);
    }

    #[test]
    fn removing_a_key_resets_it_alone(header in headers()) {
        let expected = Header { name: None, files: None, ..parse(&header)? };
        prop_assert_eq!(parse(&remove(&remove(&header, "files"), "name"))?, expected);
    }

    #[test]
    fn adding_and_removing_a_key_restores_every_byte(
        header in headers().prop_filter("has a key", |header| header.contains(':')),
        value in awkward(),
    ) {
        prop_assert_eq!(remove(&set(&header, "model", &text(&value)), "model"), header);
    }

    #[test]
    fn an_id_can_be_pinned_in_any_text(lines in vec(awkward(), 0..4)) {
        let pinned = set(&lines.join("\n"), "agent_id", &text("pinned"));
        prop_assert_eq!(&set(&pinned, "agent_id", &text("pinned")), &pinned);
        if let Ok(parsed) = parse(&pinned) {
            prop_assert_eq!(parsed.agent_id.as_deref(), Some("pinned"));
        }
    }
}
