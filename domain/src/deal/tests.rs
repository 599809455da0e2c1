use serde_json::json;

use super::*;

fn blank() -> Deal {
    Deal::blank(DealId::new(ProjectId::generate(), Timestamp::UNIX_EPOCH), Timestamp::UNIX_EPOCH)
}

fn change(deal: Deal, changes: serde_json::Value) -> Result<(Deal, Vec<Shift>)> {
    let (stages, by) = (["Discovery".into(), "Won".into()], "Ada".into());
    let by = Editor { name: by, agent: None, run: None };
    deal.changed(serde_json::from_value(changes).unwrap(), &stages, &by, Timestamp::UNIX_EPOCH)
}

#[test]
fn a_stage_is_one_of_the_playbooks_and_starts_as_its_first() {
    let (deal, _) = change(blank(), json!({ "playbookId": DocumentId::generate() })).unwrap();
    assert_eq!(deal.stage.as_deref(), Some("Discovery"));
    let (deal, shifts) = change(deal, json!({ "stage": " won" })).unwrap();
    assert_eq!(shifts, [Shift { field: None, from: "Discovery".into(), to: "Won".into() }]);
    let (deal, shifts) = change(deal, json!({ "playbookId": DocumentId::generate() })).unwrap();
    assert_eq!(shifts, []);
    let refusal = change(deal, json!({ "stage": "Lost" })).unwrap_err();
    assert!(refusal.to_string().ends_with("Discovery, Won."));
}

#[test]
fn a_value_that_stays_the_same_is_no_change() {
    let (deal, _) = change(blank(), json!({ "fields": { "Budget": "5" } })).unwrap();
    let (same, shifts) = change(deal.clone(), json!({ "fields": { "BUDGET": " 5 " } })).unwrap();
    assert_eq!((same, shifts), (deal, vec![]));
}

#[test]
fn contacts_are_taken_as_people_paste_them() {
    let pasted = ["Ann Lee <Ann@Acme.example>", "@acme.example", "ACME.example"];
    let (deal, _) = change(blank(), json!({ "contacts": pasted })).unwrap();
    assert_eq!(deal.contacts, ["ann@acme.example", "acme.example"]);
    for wrong in ["Ann", "a@b.example, c@d.example", "https://acme.example/"] {
        assert!(change(blank(), json!({ "contacts": [wrong] })).is_err(), "{wrong}");
    }
}

#[test]
fn fill_instructions_list_fields_or_describe_the_agents_own() {
    let names = |text| -> Vec<_> {
        listed_fields(text, "Risk".into()).into_iter().map(|(name, _)| name).collect()
    };
    let list = "Fill these in.\n- **Budget**: in euros,\n  as a number\r\nNext step: one line";
    assert_eq!(names(list), ["Budget", "Next step"]);
    assert_eq!(listed_fields(list, String::new())[0].1, "in euros, as a number");
    assert_eq!(names("Rate it with one of these words: low, high"), ["Risk"]);
}

mod calendars {
    use super::*;
    use crate::deal::{ics::read, meeting::matching};

    fn now() -> Timestamp {
        "2030-03-01T00:00:00Z".parse().unwrap()
    }

    fn file(events: &[&str]) -> String {
        let events: String =
            events.iter().map(|it| format!("BEGIN:VEVENT\n{it}\nEND:VEVENT\n")).collect();
        format!("BEGIN:VCALENDAR\nVERSION:2.0\n{events}END:VCALENDAR\n")
    }

    /// In UTC, as `MM-DD HH:MM`.
    fn starts(file: &str) -> Vec<String> {
        let reading = read(file, Some("Asia/Tokyo"), now()).unwrap();
        assert_eq!(reading.skipped, 0);
        let starts = reading.occurrences.iter().map(|it| it.details.starts_at);
        starts.map(|start| start.strftime("%m-%d %H:%M").to_string()).collect()
    }

    #[test]
    fn a_series_keeps_its_local_time_and_its_exceptions() {
        let calendar = file(&[
            "UID:a\nSEQUENCE:0\nDTSTART;TZID=America/New_York:20120102T090000\nDURATION:PT1H\n\
             RRULE:FREQ=WEEKLY;BYDAY=MO;UNTIL=20300402T000000Z\n\
             EXDATE;TZID=America/New_York:20300318T090000",
            "UID:a\nSEQUENCE:3\nRECURRENCE-ID:20300325T130000Z\nDTSTART:20300326T150000Z",
            "UID:a\nSTATUS:CANCELLED\nRECURRENCE-ID;TZID=America/New_York:20300401T090000",
            "UID:b\nDTSTART:20300325T130000Z\nRRULE:FREQ=DAILY;COUNT=1",
        ]);
        assert_eq!(starts(&calendar), ["03-04 14:00", "03-11 13:00", "03-25 13:00", "03-26 15:00"]);
    }

    #[test]
    fn a_series_ends_on_its_last_day_in_any_zone() {
        for (start, until) in [
            ("W. Europe Standard Time:20300304T100000", "20300305T090000Z"),
            ("America/Los_Angeles:20300304T070000", "20300306T075959Z"),
            ("Europe/Berlin:20300304T100000", "20300305"),
        ] {
            let event = format!("UID:a\nDTSTART;TZID={start}\nRRULE:FREQ=DAILY;UNTIL={until}");
            assert_eq!(starts(&file(&[&event])).len(), 2, "{start}");
        }
    }

    #[test]
    fn an_endless_series_stops_at_the_horizon() {
        let endless = |start| format!("DTSTART:{start}T120000Z\nDURATION:PT1H\nRRULE:FREQ=DAILY");
        assert_eq!(starts(&file(&[&endless("20100101"), &endless("20400101")])).len(), 60);
    }

    #[test]
    fn it_reads_the_same_however_it_was_saved() {
        let event = "UID:a\nSUMMARY;LANGUAGE=en-GB:Acme\\, rene\n wal\n\
            DTSTART;TZID=\"Pacific Standard Time\":20300304T090000\n\
            ATTENDEE;CN=\"Lee, Ann\";RSVP=TRUE:MAILTO:Ann@\n\tAcme.example\n\
            BEGIN:VALARM\nTRIGGER:-PT15M\nEND:VALARM";
        let clean = file(&[event]);
        let windows = format!("\u{feff}{}\r\n", clean.replace('\n', "\r\n"));
        let old_mac = clean.replace('\n', "\r");
        let padded = clean.replace('\n', "  \n").replace("  \n ", "\n ").replace("  \n\t", "\n\t");
        for text in [
            &clean,
            &windows,
            &old_mac,
            &padded,
            clean.trim_end(),
            &clean.replace("BEGIN:V", "begin:v"),
        ] {
            assert_eq!(starts(text), ["03-04 17:00"]);
            let details = read(text, None, now()).unwrap().occurrences.remove(0).details;
            assert_eq!(details.title, "Acme, renewal");
            assert_eq!(details.attendees, ["ann@acme.example"]);
        }
    }

    #[test]
    fn a_time_with_no_zone_is_in_the_calendars_or_else_the_members() {
        let calendar = file(&["UID:a\nDTSTART;VALUE=DATE:20300305\nDTEND;VALUE=DATE:20300306"]);
        assert_eq!(starts(&calendar), ["03-04 15:00"]);
        assert!(read(&calendar, None, now()).unwrap().occurrences[0].details.all_day);
        let named = calendar.replace("VERSION:2.0", "X-WR-TIMEZONE:Europe/Paris");
        assert_eq!(starts(&named), ["03-04 23:00"]);
    }

    #[test]
    fn what_cannot_be_understood_is_counted_and_what_is_private_is_left_out() {
        let calendar = file(&[
            "UID:a\nSUMMARY:No start",
            "UID:b\nDTSTART;TZID=Nowhere:20300305T090000",
            "UID:c\nDTSTART:20300305T090000Z\nRRULE:FREQ=SECONDLY",
            "UID:d\nDTSTART:20300305T090000Z\nCLASS:PRIVATE",
            "UID:e\nDTSTART:20300305T090000Z",
        ]);
        let reading = read(&calendar, None, now()).unwrap();
        assert_eq!((reading.skipped, reading.occurrences.len()), (3, 1));
        for broken in ["", "<html></html>", calendar.trim_end_matches("END:VCALENDAR\n")] {
            assert!(read(broken, None, now()).is_err(), "{broken}");
        }
    }

    #[test]
    fn rules_that_yield_little_or_nothing_still_use_up_the_budget() {
        let with = |count, rule: &str| {
            let event = format!("DTSTART:20200305T090000Z\nRRULE:FREQ={rule}");
            read(&file(&vec![event.as_str(); count]), None, now())
        };
        for rule in ["SECONDLY;BYMONTH=2;BYMONTHDAY=30", "MINUTELY;COUNT=2"] {
            assert_eq!(with(3, rule).unwrap().skipped, 3, "{rule}");
        }
        for (most, rule) in
            [(5000, "DAILY;COUNT=1"), (100, "YEARLY;INTERVAL=400;BYMONTH=2;BYMONTHDAY=30")]
        {
            assert!(with(most, rule).is_ok(), "{rule}");
            assert!(with(most + 1, rule).unwrap_err().to_string().contains("too full"), "{rule}");
        }
    }

    #[test]
    fn a_meeting_is_a_deals_by_a_contact_or_by_its_name_in_whole_words() {
        let deal = Deal { name: "Blue Fin".into(), contacts: vec!["bf.example".into()], ..blank() };
        for (lines, is_its) in [
            ("SUMMARY:BLUE-FIN: kickoff", true),
            ("SUMMARY:Call\nORGANIZER:mailto:ann@bf.example", true),
            ("SUMMARY:Blue Finance", false),
            ("SUMMARY:Call\nATTENDEE:mailto:ann@not-bf.example", false),
        ] {
            let calendar = file(&[&format!("UID:a\nDTSTART:20300305T090000Z\n{lines}")]);
            let agendas = [(None, read(&calendar, None, now()).unwrap().occurrences)];
            let found = matching(std::slice::from_ref(&deal), &agendas, now());
            assert_eq!(!found.is_empty(), is_its, "{lines}");
        }
    }
}
