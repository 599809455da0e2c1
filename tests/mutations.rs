//! Our own parsers, given damaged input. Those of updates and of Markdown are in `markdoc`.

use std::panic::{UnwindSafe, catch_unwind};

use actors::playbook::outline;
use domain::{
    header::{self, Header},
    id::TriggerId,
    playbook::{Rules, Trigger, editing::Editor as PlaybookEditor},
};
use markdoc::wire::{self, Dialect, Inbound, Outbound, Presence};

use crate::support::*;

const HEADERS: [&str; 3] = [
    "---\nname: scout\ndescription: Use when: asked\n<example>\nuser: \"Go\"\n</example>\n\
     files: [user/a, 'b c']\nboards: []\nenabled: no # paused\n---\nBody\n",
    "\u{feff}---\r\nName: \"It's me\"\r\n\r\nfiles:\r\n  - a\r\n  - b\r\nmcp_servers:\r\n...\r\n",
    "---\nwhen_to_use: |\n  files: all\nhooks: &h\n  boards: {a: [1, *h]}\nagent_id: x\n\
     default_file: notes/a.md\nnamespace: org\n---\n",
];

const PLAYBOOKS: [&str; 2] = [
    "---\nproject: Launch\nruns_as: Ada\n---\nBe brief.\n\n\
     ## When: cron `*/5 7 * * MON-FRI` Europe/Paris\nPrepare.\n\
     [a](agent:00000000-0000-0000-0000-00000000000a) then \
     [b](agent:00000000-0000-0000-0000-00000000000b)\n\n\
     # Stage: Discovery\nListen.\n## When: before-meeting 30 min\n",
    "## When: webhook `deploys`\r\n```\r\n# Stage: Hidden\r\n```\r\n## **When:** document user/in/\r\n\
     # Stage: Won\r\n## When: field Budget = \"10k\"\r\n## When: activity email\r\n## When: enter\r\n",
];

/// Runs a check on each mutant, and lists the first few that fail it.
fn holds_for(samples: &[&str], check: impl Fn(&str) + UnwindSafe + Copy) {
    let mutants = Mutator::all(1000).map(|mut mutator| mutator.text(samples));
    let fails = |text: &String| catch_unwind(move || check(text)).is_err();
    assert_eq!(Vec::from_iter(mutants.filter(fails).take(5)), [""; 0]);
}

#[test]
fn damaged_frontmatter_is_read_or_reported_at_a_line_and_a_rename_changes_no_grant() {
    holds_for(&HEADERS, |file| {
        let Some(text) = markdoc::split(file).header else { return };
        let renamed = header::set(text, "name", &header::Value::Text("new".into()));
        let saved = markdoc::with_header(file, &renamed);
        assert_eq!(markdoc::split(&saved).body, markdoc::split(file).body);
        let grants = |it: Header| (it.files, it.boards, it.mcp_servers);
        match header::parse(text) {
            Err(problem) => assert!((2..file.lines().count()).contains(&(problem.line as usize))),
            Ok(before) => {
                let after = header::parse(markdoc::split(&saved).header.unwrap()).unwrap();
                assert_eq!(after.name.as_deref(), Some("new"));
                assert_eq!(grants(after), grants(before));
            }
        }
    });
}

#[test]
fn each_block_of_a_damaged_playbook_fires_as_it_reads_or_has_a_mistake() {
    holds_for(&PLAYBOOKS, |markdown| {
        let text = outline(markdown);
        assert!(text.mistakes.iter().all(|it| (1..=markdown.lines().count()).contains(&it.line)));
        let editor = PlaybookEditor { markdown, outline: &text, name: &|_| "agent".into() };
        for draft in &text.drafts {
            assert!(editor.remove(draft).len() < markdown.len());
            match &draft.trigger {
                None => assert!(text.mistakes.iter().any(|mistake| mistake.line == draft.line)),
                Some(trigger) => {
                    trigger.preview(jiff::Timestamp::UNIX_EPOCH);
                    assert_eq!(trigger.to_string().parse::<Trigger>().as_ref(), Ok(trigger));
                }
            }
        }
        let rules = Rules::default().applying(&text, TriggerId::generate);
        assert_eq!(rules.applying(&text, TriggerId::generate), rules);
    });
}

/// One of each message that a client sends.
fn frames(dialect: Dialect, room: &str, update: &[u8]) -> Vec<Vec<u8>> {
    let state = r#"{"user":{"name":"Ada"},"cursor":null}"#;
    let presence = wire::encode_presence(&[Presence { client: 7, clock: 1, state }]);
    let messages = [
        Outbound::SyncStep1(&[1, 7, 3]),
        Outbound::SyncStep2(update),
        Outbound::Update(update),
        Outbound::Awareness(&presence),
        Outbound::Stateless("{}"),
        Outbound::Close("Bye"),
    ];
    messages.into_iter().filter_map(|message| wire::encode(dialect, room, message)).collect()
}

#[test]
fn a_damaged_frame_is_refused_or_means_the_same_when_it_is_passed_on() {
    for dialect in [Dialect::YWebsocket, Dialect::Hocuspocus] {
        let samples = frames(dialect, "room\0tab", &[0, 0]);
        for frame in Mutator::all(10_000).map(|mut mutator| mutator.bytes(&samples)) {
            let Ok((room, heard)) = wire::decode(dialect, &frame) else { continue };
            let said = match heard {
                Inbound::Update(update) => Outbound::Update(update),
                Inbound::Stateless(text) => Outbound::Stateless(text),
                Inbound::Awareness(payload) => {
                    if let Ok(states) = wire::decode_presence(payload) {
                        let again = wire::encode_presence(&states);
                        assert_eq!(wire::decode_presence(&again), Ok(states), "{frame:?}");
                    }
                    Outbound::Awareness(payload)
                }
                _ => continue,
            };
            let passed_on = wire::encode(dialect, room, said).unwrap();
            assert_eq!(wire::decode(dialect, &passed_on), Ok((room, heard)), "{frame:?}");
        }
    }
}

#[tokio::test]
async fn damaged_frames_in_either_dialect_cost_no_other_socket_and_reload_the_same() {
    let mut app = TestApp::start().await;
    let log = app.log_to_a_file().await;
    let ada = app.member("Ada").await;
    let id = ada.document("user/plan.md", "Text\n").await;
    let update = ada.open(&id).await.type_offline(0, " more");
    let mut bystander = ada.open(&id).await;

    for mut mutator in Mutator::all(60) {
        for dialect in [Dialect::YWebsocket, Dialect::Hocuspocus] {
            let mut socket = match dialect {
                Dialect::YWebsocket => ada.socket(&format!("/sync/{id}")).await.unwrap(),
                Dialect::Hocuspocus => ada.open(&id).await.socket,
            };
            let frame = mutator.bytes(&frames(dialect, &id, &update));
            if wire::decode(dialect, &frame)
                .is_ok_and(|(_, it)| matches!(it, Inbound::Close | Inbound::Token(_)))
            {
                continue;
            }
            socket.send(frame).await;
            // The document refuses this one, and so has by then dealt with the other.
            socket.try_send(wire::encode(dialect, &id, Outbound::Update(&[9])).unwrap()).await;
            assert_eq!(socket.closed().await, 4400);
        }
    }
    bystander.send_update(&[0, 0]).await;
    // Read raw, because a damaged stateless message is passed on, and is no longer JSON.
    let saved = wire::encode(Dialect::Hocuspocus, &id, Outbound::Saved(true)).unwrap();
    while bystander.socket.next().await.unwrap() != saved {}
    let markdown = ada.markdown(&id).await;
    assert_eq!(log.text(), "");
    app.stop_and_restart().await;
    assert_eq!(ada.markdown(&id).await, markdown);
}
