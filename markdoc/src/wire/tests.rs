use super::Dialect::{Hocuspocus, YWebsocket};
use super::*;

#[test]
fn sync_messages_are_alike_but_for_the_room() {
    assert_eq!(decode(YWebsocket, b"\0\0\x01\0"), Ok(("", Inbound::SyncStep1(&[0]))));
    assert_eq!(decode(Hocuspocus, b"\x01a\0\x01\x02\0\0"), Ok(("a", Inbound::SyncStep2(&[0, 0]))));
    assert_eq!(encode(YWebsocket, "a", Outbound::Update(&[7])).unwrap(), b"\0\x02\x01\x07");
    assert_eq!(encode(Hocuspocus, "a", Outbound::Update(&[7])).unwrap(), b"\x01a\0\x02\x01\x07");
}

#[test]
fn a_token_may_be_followed_by_the_providers_version() {
    let frame = b"\x03a\0b\x02\0\x06secret\x054.8.0";
    assert_eq!(decode(Hocuspocus, frame), Ok(("a\0b", Inbound::Token("secret"))));
    assert_eq!(document_name("a\0b"), "a");
}

#[test]
fn pings_and_pongs_have_no_room() {
    assert_eq!(decode(Hocuspocus, &[9]), Ok(("", Inbound::Ping)));
    assert_eq!(decode(Hocuspocus, &[10]), Ok(("", Inbound::Ignored)));
    assert_eq!(encode(Hocuspocus, "a", Outbound::Pong).unwrap(), [10]);
}

#[test]
fn y_websocket_has_a_refusal_but_no_acknowledgement() {
    assert_eq!(encode(YWebsocket, "", Outbound::Denied("no")).unwrap(), b"\x02\0\x02no");
    assert_eq!(encode(YWebsocket, "", Outbound::Saved(true)), None);
    assert_eq!(encode(Hocuspocus, "a", Outbound::Saved(true)).unwrap(), b"\x01a\x08\x01");
}

#[test]
fn a_frame_cut_anywhere_is_malformed() {
    let frame = encode(Hocuspocus, "room", Outbound::Update(&[1; 200])).unwrap();
    for len in 0..frame.len() {
        assert!(decode(Hocuspocus, &frame[..len]).is_err(), "cut at {len}");
    }
}

#[test]
fn presence_comes_back_as_it_was_encoded() {
    let entries = [
        Presence { client: (1 << 53) - 1, clock: 300, state: r#"{"user":{"name":"Zoë"}}"# },
        Presence { client: 2, clock: 0, state: "null" },
    ];
    assert_eq!(decode_presence(&encode_presence(&entries)).unwrap(), entries);
}

#[test]
fn presence_that_would_throw_in_a_peer_is_malformed() {
    for state in ["", "{", "undefined", "7"] {
        let payload = encode_presence(&[Presence { client: 1, clock: 1, state }]);
        assert!(decode_presence(&payload).is_err(), "{state}");
    }
    assert!(decode_presence(&[0xff, 0xff, 0xff, 0x3f]).is_err());
}
