//! One block of a version 1 update: a run of clocks from one client, and where it belongs.

use yrs::ID;
use yrs::block::{self as tag, HAS_ORIGIN, HAS_PARENT_SUB, HAS_RIGHT_ORIGIN};
use yrs::encoding::write::Write;
use yrs::types as shared;

use super::reader::{Reader, clock};
use super::{MAX_DEPTH, Malformed, Rejected, weight};

pub(super) const CONTENT_BITS: u8 = 0b1_1111;
const OBJECT: u8 = 118;

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub id: ID,
    /// The clock after its last.
    pub end: u32,
    /// The item that was on its left when it was made.
    pub origin: Option<ID>,
    pub right_origin: Option<ID>,
    /// Its parent and map key, spelled out only when it has no neighbour to take them from.
    pub home: Option<(Parent<'a>, Option<&'a str>)>,
    pub content: Content<'a>,
    /// Its first byte, and the bytes of its content.
    pub info: u8,
    pub payload: &'a [u8],
    pub weight: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Parent<'a> {
    Root(&'a str),
    Node(ID),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content<'a> {
    /// Clocks that a merged update leaves out.
    Skip,
    /// Clocks whose parent was deleted. Nothing else is known of them.
    Collected,
    /// Deleted content that still holds its position.
    Tombstone,
    Text(&'a str),
    /// A shared type, which can be a parent.
    Node,
    /// An embed, or a format with its name.
    Json {
        key: Option<&'a str>,
        json: &'a str,
    },
    Value,
}

impl<'a> Block<'a> {
    pub fn read(reader: &mut Reader<'a>, id: ID) -> Result<Self, Rejected> {
        let info = reader.byte()?;
        let origin = (info & HAS_ORIGIN != 0).then(|| reader.id()).transpose()?;
        let right_origin = (info & HAS_RIGHT_ORIGIN != 0).then(|| reader.id()).transpose()?;
        let is_item = ![tag::BLOCK_SKIP_REF_NUMBER, tag::BLOCK_GC_REF_NUMBER].contains(&info);
        let (mut home, mut weight) = (None, weight::BLOCK);
        if is_item && origin.is_none() && right_origin.is_none() {
            let parent = read_parent(reader)?;
            let key = (info & HAS_PARENT_SUB != 0).then(|| reader.string()).transpose()?;
            home = Some((parent, key));
            weight += if matches!(parent, Parent::Root(_)) { weight::BRANCH } else { 0 };
        }
        let start = *reader;
        let (content, len) = match info {
            tag::BLOCK_SKIP_REF_NUMBER => (Content::Skip, reader.uint()?),
            tag::BLOCK_GC_REF_NUMBER => (Content::Collected, reader.uint()?),
            _ => read_content(reader, info & CONTENT_BITS, &mut weight)?,
        };
        if len == 0 {
            return Err(Malformed("a block is empty").into());
        }
        let end = clock(u64::from(id.clock) + len)?;
        let payload = reader.since(start);
        Ok(Self { id, end, origin, right_origin, home, content, info, payload, weight })
    }

    /// The number of its kind of content.
    pub fn kind(&self) -> u8 {
        self.info & CONTENT_BITS
    }

    /// Writes all that comes before its content.
    pub fn write_head(&self, out: &mut Vec<u8>) {
        let right = self.right_origin.map_or(0, |_| HAS_RIGHT_ORIGIN);
        out.push(self.info & !HAS_RIGHT_ORIGIN | right);
        [self.origin, self.right_origin].into_iter().flatten().for_each(|id| write_id(id, out));
        let Some((parent, key)) = self.home else { return };
        out.push(u8::from(matches!(parent, Parent::Root(_))));
        match parent {
            Parent::Node(id) => write_id(id, out),
            Parent::Root(name) => out.write_string(name),
        }
        key.into_iter().for_each(|key| out.write_string(key));
    }

    /// The clocks that must be in the document before this block can be.
    pub fn dependencies(&self) -> impl Iterator<Item = ID> {
        let parent = match self.home {
            Some((Parent::Node(id), _)) => Some(id),
            _ => None,
        };
        [self.origin, self.right_origin, parent].into_iter().flatten()
    }
}

pub(super) fn write_id(id: ID, out: &mut Vec<u8>) {
    out.write_var(id.client.get());
    out.write_var(id.clock);
}

fn read_parent<'a>(reader: &mut Reader<'a>) -> Result<Parent<'a>, Malformed> {
    match reader.byte()? {
        0 => reader.id().map(Parent::Node),
        1 => reader.string().map(Parent::Root),
        _ => Err(Malformed("a parent is neither a name nor an id")),
    }
}

/// The content, and how many clocks it takes. yrs checks the JSON of embeds and formats as it
/// decodes them, to a bounded depth.
fn read_content<'a>(
    reader: &mut Reader<'a>,
    kind: u8,
    weight: &mut usize,
) -> Result<(Content<'a>, u64), Rejected> {
    match kind {
        tag::BLOCK_ITEM_STRING_REF_NUMBER => {
            let text = reader.string()?;
            let len = if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
            return Ok((Content::Text(text), len as u64));
        }
        tag::BLOCK_ITEM_DELETED_REF_NUMBER => return Ok((Content::Tombstone, reader.uint()?)),
        tag::BLOCK_ITEM_TYPE_REF_NUMBER => {
            skip_type(reader)?;
            *weight += weight::BRANCH;
            return Ok((Content::Node, 1));
        }
        tag::BLOCK_ITEM_ANY_REF_NUMBER => {
            let count = reader.count()?;
            (0..count).try_for_each(|_| skip_value(reader, 0, weight).map(drop))?;
            return Ok((Content::Value, count as u64));
        }
        tag::BLOCK_ITEM_EMBED_REF_NUMBER | tag::BLOCK_ITEM_FORMAT_REF_NUMBER => {
            let is_format = kind == tag::BLOCK_ITEM_FORMAT_REF_NUMBER;
            let (key, json) = (is_format.then(|| reader.string()).transpose()?, reader.string()?);
            *weight += weight::of_json(json);
            return Ok((Content::Json { key, json }, 1));
        }
        tag::BLOCK_ITEM_BINARY_REF_NUMBER => reader.bytes().map(drop)?,
        tag::BLOCK_ITEM_DOC_REF_NUMBER => {
            *weight += weight::SUBDOCUMENT;
            reader.string()?;
            if skip_value(reader, 0, weight)? != OBJECT {
                return Err(Malformed("a subdocument's options are not an object").into());
            }
        }
        // This includes the JSON content that Yjs 13 reads but never writes, and yrs misreads.
        _ => return Err(Malformed("a block has an unknown kind of content").into()),
    }
    Ok((Content::Value, 1))
}

fn skip_type(reader: &mut Reader<'_>) -> Result<(), Malformed> {
    match reader.byte()? {
        shared::TYPE_REFS_ARRAY
        | shared::TYPE_REFS_MAP
        | shared::TYPE_REFS_TEXT
        | shared::TYPE_REFS_XML_FRAGMENT
        | shared::TYPE_REFS_XML_TEXT => Ok(()),
        shared::TYPE_REFS_XML_ELEMENT => reader.string().map(drop),
        // yrs does not read a hook's name, and would take it for the next block.
        shared::TYPE_REFS_XML_HOOK => Err(Malformed("Y.XmlHook is not supported")),
        _ => Err(Malformed("a shared type is of an unknown kind")),
    }
}

/// Skips one lib0 value and returns its tag. The depth limit is what bounds the recursion.
pub(super) fn skip_value(
    reader: &mut Reader<'_>,
    depth: u8,
    weight: &mut usize,
) -> Result<u8, Rejected> {
    let tag = reader.byte()?;
    *weight += weight::VALUE;
    match tag {
        120 | 121 | 126 | 127 => {} // true, false, null, undefined
        125 => reader.skip_int()?,
        124 => reader.take(4).map(drop)?,       // float32
        122 | 123 => reader.take(8).map(drop)?, // bigint, float64
        119 => reader.string().map(drop)?,
        116 => reader.bytes().map(drop)?,
        117 | OBJECT if depth == MAX_DEPTH => return Err(Rejected::TooDeep),
        117 | OBJECT => {
            *weight += weight::CONTAINER;
            for _ in 0..reader.count()? {
                if tag == OBJECT {
                    reader.string()?;
                }
                skip_value(reader, depth + 1, weight)?;
            }
        }
        _ => return Err(Malformed("a value is of an unknown kind").into()),
    }
    Ok(tag)
}
