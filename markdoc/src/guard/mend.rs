//! Repairs JSON that honest Yjs clients send and yrs cannot read. A client has already applied its
//! own update, so refusing one would lock it out.

/// Half of a surrogate pair becomes U+FFFD, as it does in Yjs's own text, and an integer too large
/// for an `i64` becomes the float that it is in JavaScript. `None` if there is neither.
pub(super) fn readable_json(json: &str) -> Option<String> {
    const DIGITS_OF_I64: usize = 19;
    if !json.contains("\\u") && json.bytes().filter(u8::is_ascii_digit).count() < DIGITS_OF_I64 {
        return None;
    }
    let mut readable = String::with_capacity(json.len());
    let (mut rest, mut in_string) = (json, false);
    while let Some(first) = rest.chars().next() {
        let len = match (first, escaped_unit(rest)) {
            (_, Some(0xd800..0xdc00))
                if matches!(escaped_unit(&rest[6..]), Some(0xdc00..0xe000)) =>
            {
                12
            }
            (_, Some(0xd800..0xe000)) => {
                readable.push(char::REPLACEMENT_CHARACTER);
                rest = &rest[6..];
                continue;
            }
            ('\\', _) => rest.chars().take(2).map(char::len_utf8).sum(),
            ('-' | '0'..='9', _) if !in_string => {
                rest.find(|c| !"0123456789+-.eE".contains(c)).unwrap_or(rest.len())
            }
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(len);
        in_string ^= token == "\"";
        readable.push_str(token);
        if token.parse::<u64>().is_ok_and(|integer| i64::try_from(integer).is_err()) {
            readable.push_str(".0");
        }
    }
    Some(readable).filter(|readable| readable != json)
}

fn escaped_unit(json: &str) -> Option<u16> {
    u16::from_str_radix(json.strip_prefix("\\u")?.get(..4)?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::readable_json;

    #[test]
    fn only_what_yrs_cannot_read_is_changed() {
        let kept = r#"["\ud83d\ude42", "\\ud83d \" 10000000000000000000", 0.10000000000000000000]"#;
        assert_eq!(readable_json(kept), None);
        assert_eq!(
            readable_json(r#"["\ud83d", "\ude42é", 10000000000000000000]"#).unwrap(),
            "[\"\u{fffd}\", \"\u{fffd}é\", 10000000000000000000.0]"
        );
    }
}
