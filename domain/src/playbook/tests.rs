use super::{editing::Editor, *};

const PREP: &str = "00000000-0000-0000-0000-00000000000a";
const NEXT: &str = "00000000-0000-0000-0000-00000000000b";

fn sample() -> String {
    format!(
        "Never contact a deal that is lost.

## When: cron `0 7 * * 1-5` America/Los_Angeles
Prepare today's meetings, oldest first.
[meeting-prep](agent:{PREP}) then [next-steps](agent:{NEXT})

# Stage: Discovery
Lead with the problem.

## When: before-meeting 30
Have [meeting-prep](agent:{PREP}) keep it short.
"
    )
}

fn read(markdown: &str) -> Outline {
    Outline::parse(markdown, "", markdown)
}

fn applied(markdown: &str) -> Rules {
    Rules::default().applying(&read(markdown), TriggerId::generate)
}

fn blocks(markdown: &str) -> Vec<Block> {
    read(markdown).drafts.iter().filter_map(Draft::block).collect()
}

fn triggers(rules: &Rules) -> Vec<String> {
    rules.blocks.iter().map(|(_, block)| block.trigger.to_string()).collect()
}

#[test]
fn a_playbook_is_rules_blocks_and_stages() {
    let text = read(&sample());
    assert_eq!(text.standing_rules, "Never contact a deal that is lost.");
    assert_eq!(text.mistakes, []);
    assert_eq!(text.stages[0].instructions, "Lead with the problem.");
    let [daily, before] = &blocks(&sample())[..] else { panic!() };
    assert_eq!(daily.prose, "Prepare today's meetings, oldest first.");
    assert_eq!(daily.agents, [PREP.parse().unwrap(), NEXT.parse().unwrap()]);
    assert_eq!((&daily.stage, before.stage.as_deref()), (&None, Some("Discovery")));
    assert_eq!(before.prose, "Have meeting-prep keep it short.");
}

#[test]
fn loose_typing_reads_the_same() {
    for heading in [
        "##when:CRON 0 7 * * 1-5 america/los_angeles",
        r"### WHEN : cron 0 7 \* \* 1-5   America/Los\_Angeles ##",
        "## **When:** `cron 0 7 * * 1-5 America/Los_Angeles`",
    ] {
        let loose = sample().replace("## When: cron `0 7 * * 1-5` America/Los_Angeles", heading);
        let saved = format!("\u{feff}{}", loose.replace('\n', "\r\n"));
        assert_eq!(blocks(&saved), blocks(&sample()), "{heading}");
        assert_eq!(read(&saved).standing_rules, read(&sample()).standing_rules);
    }
}

#[test]
fn every_trigger_reads_back_as_it_is_written() {
    for text in [
        "cron `*/5 9-17 * * MON-FRI` UTC",
        "cron `@daily` Asia/Tokyo",
        "before-meeting 30",
        "webhook `deploys`",
        "document `user/inbox/`",
        "activity email",
        "field `Budget` = `over 10k`",
        "field `Budget`",
        "enter",
    ] {
        assert_eq!(text.parse::<Trigger>().unwrap().to_string(), text);
    }
    assert_eq!(
        "cron 0 7 * * MON".parse::<Trigger>().unwrap().to_string(),
        "cron `0 7 * * MON` UTC"
    );
}

#[test]
fn each_mistake_is_reported_at_its_line() {
    for (heading, says) in [
        ("## When: daily", "daily is not a trigger"),
        ("## When:", "Say when"),
        ("## When: cron 0 25 * * *", "is not a schedule"),
        ("## When: cron 0 7 * *", "is not a schedule"),
        ("## When: cron 0 7 30 2 *", "never comes"),
        ("## When: cron 0 7 * * * Mars/Olympus", "Mars/Olympus is not a time zone"),
        ("## When: before-meeting soon", "not a number of minutes"),
        ("## When: activity fax", "fax is not one of"),
        ("## When: document inbox/", "A path starts with"),
        ("## When cron 0 7 * * *", "not a trigger until"),
        ("When: enter", "not a trigger until"),
        ("```\n## When: enter", "never closed"),
    ] {
        let mistakes = read(&format!("Rules\n\n{heading}\n[a](agent:{PREP})\n")).mistakes;
        assert!(
            matches!(&mistakes[..], [it] if it.line == 3 && it.message.contains(says)),
            "{mistakes:?}"
        );
    }
    assert_eq!(read("```\n## When: x\n```\nWhen field staff call, answer.").mistakes, []);
}

#[test]
fn a_write_brings_only_its_own_change_into_force() {
    let held = applied(&sample());
    let typed = sample().replace("0 7", "0 8").replace("## When: before-meeting 30", "## Whe");
    let written = format!("{typed}\n## When: enter\n[next](agent:{NEXT})\n");
    let after = held.following(&read(&typed), &read(&written), TriggerId::generate);
    assert_eq!(
        triggers(&after),
        ["cron `0 7 * * 1-5` America/Los_Angeles", "enter", "before-meeting 30"]
    );
    assert_eq!(after.stages, held.stages);
}

#[test]
fn a_block_outlasts_a_mistake_and_keeps_its_id() {
    let (held, broken) = (applied(&sample()), sample().replace("0 7", "0 77"));
    assert_eq!(held.applying(&read(&broken), TriggerId::generate), held);
    assert_eq!(held.following(&read(&sample()), &read(&broken), TriggerId::generate), held);

    let mended = read(&sample().replace("0 7", "0 9"));
    let after = held.following(&read(&broken), &mended, TriggerId::generate);
    assert_eq!(triggers(&after), ["cron `0 9 * * 1-5` America/Los_Angeles", "before-meeting 30"]);
    assert_eq!(after.blocks[0].0, held.blocks[0].0);
}

#[test]
fn the_form_adds_moves_and_removes_a_block_and_touches_nothing_else() {
    for original in [sample(), sample().replace('\n', "\r\n")] {
        let edit = |markdown: &str, change: &dyn Fn(Editor) -> String| {
            change(Editor { markdown, outline: &read(markdown), name: &|_| "a [b]".into() })
        };
        let agents = vec![NEXT.parse().unwrap()];
        let new = Block { stage: None, trigger: Trigger::Enter, prose: "One\ntwo".into(), agents };
        let added = edit(&original, &|it| it.add(&new));
        assert_eq!(blocks(&added)[1], new);
        assert_eq!(edit(&added, &|it| it.remove(&it.outline.drafts[1])), original);

        let staged = Block { stage: Some("Discovery".into()), ..new };
        let moved = edit(&added, &|it| it.replace(&it.outline.drafts[1], &staged));
        assert_eq!(blocks(&moved)[2], staged);
        assert_eq!(edit(&moved, &|it| it.remove(&it.outline.drafts[2])), original);
    }
}

#[test]
fn times_of_day_stay_local_and_fall_due_once_when_the_clocks_change() {
    let times = |pattern, after: &str| {
        let schedule = Schedule::new(pattern, "America/New_York").unwrap();
        let times = schedule.times(after.parse().unwrap()).take(2);
        times.map(|time| time.strftime("%d %H:%M").to_string()).collect::<Vec<_>>()
    };
    assert_eq!(times("0 7 * * *", "2027-03-13T00:00Z"), ["13 12:00", "14 11:00"]);
    assert_eq!(times("30 2 * * *", "2027-03-14T00:00Z"), ["14 07:00", "15 06:30"]);
    assert_eq!(times("30 1 * * *", "2027-11-07T00:00Z"), ["07 05:30", "08 06:30"]);
    assert_eq!(times("30 1,2 * * *", "2027-11-07T00:00Z"), ["07 05:30", "07 07:30"]);
    // A server that starts during the repeated hour.
    assert_eq!(times("30 1 * * *", "2027-11-07T06:10:00.5Z"), ["08 06:30", "09 06:30"]);
}

#[test]
fn a_schedule_has_five_fields_and_a_day_that_comes() {
    let parses = |schedule: &str| format!("cron {schedule} UTC").parse::<Trigger>().is_ok();
    assert!(parses("0 0 29 2 *"));
    assert!(!parses("0 0 30 2 *"));
    assert!(!parses("* * * * * *"));
}

#[test]
fn lines_that_end_in_cr_alone_are_a_mistake() {
    let outline = read(&sample().replace('\n', "\r"));
    assert!(outline.mistakes.iter().any(|mistake| mistake.message.contains("CR alone")));
}

#[test]
fn what_is_read_from_a_playbook_is_not_many_times_its_size() {
    let long = "x".repeat(100_000);
    let outline =
        read(&format!("# Stage: {long}\n## When: {long}\n{}", "[a](agent:)".repeat(5000)));
    assert_eq!(outline.mistakes.len(), 1000);
    assert!(outline.mistakes[0].message.contains("at most 200 characters"));
    assert!(outline.mistakes.iter().all(|it| it.heading.as_ref().unwrap().len() <= 1500));
    assert_eq!(outline.drafts[0].block(), None);
}
