use super::{strings, text};
use crate::header::{Value, parse, remove, set};

#[test]
fn a_changed_key_keeps_its_place_spelling_and_comment() {
    let before = "# Mine\r\nModel: opus  # costly\r\n\r\nname:   x\r\n";
    let after = "# Mine\r\nModel: haiku  # costly\r\n\r\nname:   x\r\n";
    assert_eq!(set(before, "model", &text("haiku")), after);
}

#[test]
fn setting_the_value_that_is_there_changes_nothing() {
    let header = "description: >-\n  Two\n  lines\nfiles: [ 'a' ]\n";
    assert_eq!(set(header, "description", &text("Two lines")), header);
    assert_eq!(set(header, "files", &Value::List(strings(&["a"]))), header);
}

#[test]
fn a_new_key_follows_the_layout_and_leaves_no_trace_when_removed() {
    for (before, after) in [
        ("", "enabled: false"),
        ("name: x", "name: x\nenabled: false"),
        ("name: x\r\n# End\r\n", "name: x\r\nenabled: false\r\n# End\r\n"),
        ("\nname: x\n\nmodel: y\n\n", "\nname: x\n\nmodel: y\n\nenabled: false\n\n"),
        ("  name: x\n", "  name: x\n  enabled: false\n"),
        ("# Empty\n", "# Empty\nenabled: false\n"),
    ] {
        assert_eq!(set(before, "enabled", &Value::Flag(false)), after);
        assert_eq!(remove(after, "enabled"), before);
    }
}

#[test]
fn values_are_quoted_only_when_they_must_be() {
    for (value, written) in [
        ("It's 9:30, C# time", "It's 9:30, C# time"),
        ("Use when: asked", "\"Use when: asked\""),
        ("true", "\"true\""),
        ("", "\"\""),
        ("x\n---\nfiles: inherit", "\"x\\n---\\nfiles: inherit\""),
    ] {
        assert_eq!(set("", "name", &text(value)), format!("name: {written}"));
    }
    assert_eq!(set("", "files", &Value::List(strings(&["a/", "b,c"]))), "files: [a/, \"b,c\"]");
}

#[test]
fn a_list_of_bullets_stays_one() {
    let before = "files:\r\n  - a\r\nname: x";
    let longer = set(before, "files", &Value::List(strings(&["a", "b"])));
    assert_eq!(longer, "files:\r\n  - a\r\n  - b\r\nname: x");
    assert_eq!(set(before, "files", &Value::List(vec![])), "files: []\r\nname: x");
}

#[test]
fn a_description_goes_with_all_the_lines_it_runs_on_to() {
    let before = "description: Hi\n<example>\nuser: \"Go\"\n</example>\n# Tools\ntools: Read\n";
    assert_eq!(
        set(before, "description", &text("Bye")),
        "description: Bye\n# Tools\ntools: Read\n"
    );
    assert_eq!(remove(before, "description"), "# Tools\ntools: Read\n");
}

#[test]
fn repeats_of_a_key_collapse_into_the_first() {
    let before = "agent_id: a\nname: x\nAgentId: b\n\"agent_id\": c\n";
    assert_eq!(set(before, "agent_id", &text("a")), "agent_id: a\nname: x\n");
    assert_eq!(remove(before, "agent_id"), "name: x\n");
}

#[test]
fn a_header_that_is_broken_elsewhere_can_be_patched() {
    let before = "name: x\nwhat is this\nfiles: [a, \"b\n";
    let after = set(&set(before, "name", &text("z")), "agent_id", &text("id"));
    assert_eq!(after, "name: z\nwhat is this\nfiles: [a, \"b\nagent_id: id\n");
}

#[test]
fn a_misplaced_grant_outlives_a_change_to_the_key_above_it() {
    let before = "name: x\r\n files: []\r\nmodel: opus";
    let after = set(before, "name", &text("z"));
    assert_eq!(after, "name: z\r\n files: []\r\nmodel: opus");
    assert!(parse(&after).is_err());
    assert_eq!(parse(&remove(before, "name")).unwrap().files, Some(vec![]));
}

#[test]
fn a_new_key_is_not_mistaken_for_more_of_the_description() {
    let header = parse(&set("description: Hi", "user", &text("Ada Lovelace"))).unwrap();
    assert_eq!((header.description.unwrap(), &*header.custom[0].key), ("Hi".into(), "user"));
}
