//! Repairs for what honest Yjs clients send and yrs cannot take as it is. A client has already
//! applied its own update, so refusing one would lock it out.

use yrs::ID;
use yrs::block::{HAS_ORIGIN, HAS_RIGHT_ORIGIN};
use yrs::encoding::write::Write;

use super::block::Content;
use super::{Admission, Malformed, Reader, Scan};

enum Flaw {
    /// A block that needs this right neighbour, or none, to have the same place for everyone.
    Misplaced(Option<ID>),
    /// An embed or a format, which may hold JSON that only JavaScript reads.
    Json,
}

pub(crate) fn mend(
    update: &[u8],
    scan: &Scan<'_>,
    admission: &Admission<'_>,
) -> Result<Vec<u8>, Malformed> {
    let misplaced = admission.misplaced.iter().map(|(at, right)| (*at, Flaw::Misplaced(*right)));
    let json = scan.blocks().filter_map(|block| match block.content {
        Content::Json { from_end } => Some((from_end, Flaw::Json)),
        _ => None,
    });
    let mut flaws: Vec<_> = misplaced.chain(json).collect();
    flaws.sort_unstable_by_key(|(from_end, _)| *from_end);

    let mut reader = Reader::new(update);
    let mut mended = Vec::with_capacity(update.len());
    for (from_end, flaw) in flaws.into_iter().rev() {
        mended.extend(reader.take(reader.bytes_left() - from_end)?);
        match flaw {
            Flaw::Misplaced(right) => replace_right_origin(&mut reader, right, &mut mended)?,
            Flaw::Json => mended.write_string(&readable_json(reader.string()?)),
        }
    }
    mended.extend(reader.take(reader.bytes_left())?);
    Ok(mended)
}

fn replace_right_origin(
    block: &mut Reader<'_>,
    right: Option<ID>,
    mended: &mut Vec<u8>,
) -> Result<(), Malformed> {
    let info = block.byte()?;
    let origin = (info & HAS_ORIGIN != 0).then(|| block.id()).transpose()?;
    if origin.or(right).is_none() {
        return Err(Malformed("a block depends on itself"));
    }
    mended.push(if right.is_some() { info } else { info & !HAS_RIGHT_ORIGIN });
    for neighbour in [origin, right].into_iter().flatten() {
        mended.write_var(neighbour.client.get());
        mended.write_var(neighbour.clock);
    }
    block.id().map(drop)
}

/// Half of a surrogate pair becomes U+FFFD, as it does in Yjs's own text, and an integer too large
/// for an `i64` becomes the float that it is in JavaScript.
fn readable_json(json: &str) -> String {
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
    readable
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
        assert_eq!(readable_json(kept), kept);
        assert_eq!(
            readable_json(r#"["\ud83d", "\ude42é", 10000000000000000000]"#),
            "[\"\u{fffd}\", \"\u{fffd}é\", 10000000000000000000.0]"
        );
    }
}
