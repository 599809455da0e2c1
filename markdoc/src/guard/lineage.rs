//! Which list every clock of a document went into, and how deep that list lies.
//!
//! An update names most parents only through a neighbour, and yrs does not reveal an item's
//! parent, so depth and fit can be judged beforehand only from a record of our own. Consecutive
//! typing is one span: a keystroke costs a few lookups and no memory.
//!
//! It does not insist that a block's two neighbours were ever side by side, because Yjs's own undo
//! makes blocks whose neighbours were not, and refusing one would lock its author out. Two kinds
//! would be ordered differently from one load to the next, and get another right neighbour.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use yrs::{ClientID, ID};

use super::block::{Block, Content, Parent};
use super::effort::Effort;
use super::scan::{Scan, Section};
use super::spans::Spans;
use super::{Deletions, Feed, MAX_DEPTH, Malformed, Rejected};

/// Half of what yrs can count, so that nobody can use up the clocks of the server's own edits.
const MAX_CLIENT_CLOCK: u32 = 1 << 30;

#[derive(Default)]
pub(crate) struct Lineage {
    clients: BTreeMap<ClientID, Spans<Span>>,
    /// Names are only ever compared, so a keyed hash stands in for them.
    names: RandomState,
}

/// Consecutive clocks of one kind and in one list.
#[derive(Clone, Copy)]
struct Span {
    run: Run,
    kind: Kind,
    /// `None` once collected.
    list: Option<List>,
}

/// Clocks of which each was made directly to the right of the one before.
///
/// Think of a clock as a child of its left neighbour. A list is then a tree, read parent first.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    origin: Option<ID>,
    /// How many runs lead down to this one, itself included.
    generation: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Node,
    Leaf,
    Deleted,
}

/// A shared type's children, or the values that one of its keys has had.
#[derive(Clone, Copy, PartialEq, Hash)]
struct List {
    /// `None` for a root.
    parent: Option<ID>,
    /// The root's name and the key.
    name: u64,
    keyed: bool,
    depth: u8,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// Recorded without judgement: what was once accepted must always load.
    Trusted,
    /// `is_gone` tells whether the document holds no live node with that id.
    Client { is_gone: &'a dyn Fn(ID) -> bool },
}

/// An update that has been recorded, and can still be taken back.
pub(crate) struct Admission<'a> {
    cursors: Vec<Cursor<'a>>,
    /// Some of its blocks were already here.
    pub repeats: bool,
    /// Some of its blocks have an unfit right neighbour.
    pub misplaces: bool,
    effort: Effort,
}

struct Cursor<'a> {
    rest: Section<'a>,
    /// The client's clock before this update.
    before: u32,
    waiting: bool,
}

impl Admission<'_> {
    fn position(&self, client: ClientID) -> Option<usize> {
        self.cursors.binary_search_by_key(&client, |cursor| cursor.rest.next.client).ok()
    }

    fn is_new(&self, id: ID) -> bool {
        self.position(id.client).is_some_and(|at| id.clock >= self.cursors[at].before)
    }
}

impl Lineage {
    pub fn clock(&self, client: ClientID) -> u32 {
        self.clients.get(&client).map_or(0, Spans::end)
    }

    /// Whether that clock went among a shared type's children, and not under one of its keys.
    pub fn is_child(&self, id: ID) -> bool {
        self.span(id).and_then(|span| span.list).is_some_and(|list| !list.keyed)
    }

    pub(super) fn span_count(&self) -> usize {
        self.clients.values().map(Spans::count).sum()
    }

    pub fn span_count_of(&self, client: ClientID) -> usize {
        self.clients.get(&client).map_or(0, Spans::count)
    }

    /// The spans that have any of those clocks, each with the kind that it arrived as.
    pub(super) fn spans_in(
        &self,
        client: ClientID,
        clocks: Range<u32>,
    ) -> impl Iterator<Item = (Range<u32>, Kind)> {
        let spans = self.clients.get(&client).map(|spans| spans.over(clocks));
        spans.into_iter().flatten().map(|(clocks, span)| (clocks, span.kind))
    }

    /// The clocks that went directly into any of those nodes.
    pub(super) fn children_of(&self, nodes: &Deletions) -> Deletions {
        let is_child = |span: &Span| {
            span.list.and_then(|list| list.parent).is_some_and(|parent| nodes.contains(parent))
        };
        let spans = self.clients.iter().flat_map(|(client, spans)| {
            let children = spans.over(0..spans.end()).filter(|(_, span)| is_child(span));
            children.map(|(clocks, _)| (*client, clocks))
        });
        spans.collect()
    }

    /// Records the whole update, or none of it. What is new goes to `feed`, which is of no use after
    /// a refusal.
    pub fn admit<'a>(
        &mut self,
        scan: &Scan<'a>,
        source: Source<'_>,
        feed: Option<&mut Feed<'a>>,
    ) -> Result<Admission<'a>, Rejected> {
        let cursor = |&rest: &Section<'a>| Cursor {
            rest,
            before: self.clock(rest.next.client),
            waiting: false,
        };
        let cursors = scan.sections.iter().map(cursor).collect();
        let mut admission =
            Admission { cursors, repeats: false, misplaces: false, effort: Effort::default() };
        match self.record(scan, source, &mut admission, feed) {
            Ok(()) => Ok(admission),
            Err(rejected) => {
                self.revoke(&admission);
                Err(rejected)
            }
        }
    }

    pub fn revoke(&mut self, admission: &Admission<'_>) {
        for &Cursor { rest, before, .. } in &admission.cursors {
            if before == 0 {
                self.clients.remove(&rest.next.client);
            } else if let Some(spans) = self.clients.get_mut(&rest.next.client) {
                spans.truncate(before);
            }
        }
    }

    /// Takes the blocks in an order in which each comes after those it depends on.
    fn record<'a>(
        &mut self,
        scan: &Scan<'_>,
        source: Source<'_>,
        admission: &mut Admission<'a>,
        mut feed: Option<&mut Feed<'a>>,
    ) -> Result<(), Rejected> {
        // Cursors that are held up, each with the clock that it waits for.
        let mut held: Vec<(usize, ID)> = Vec::new();
        // Of rivals for one place the lowest client goes left, and needs no search if it comes last.
        for first in (0..admission.cursors.len()).rev() {
            let mut at = first;
            loop {
                let mut rest = admission.cursors[at].rest;
                let Some(block) = rest.next() else {
                    if held.is_empty() { break } else { return Err(Rejected::Gap) }
                };
                let known = self.clock(block.id.client);
                if block.id.clock > known {
                    return Err(Rejected::Gap);
                }
                admission.repeats |= block.id.clock < known;
                if block.end > known {
                    if let Some(needed) = block.dependencies().find(|id| !self.has(*id)) {
                        admission.cursors[at].waiting = true;
                        held.push((at, needed));
                        at = admission.position(needed.client).ok_or(Rejected::Gap)?;
                        if admission.cursors[at].waiting {
                            return Err(Malformed("a block depends on itself").into());
                        }
                        continue;
                    }
                    let right = self.place(block, known, scan, source, admission)?;
                    admission.misplaces |= right != block.right_origin;
                    if let Some(feed) = &mut feed {
                        let list = self.clients[&block.id.client].last().and_then(|it| it.list);
                        let parent = list.and_then(|list| list.parent);
                        feed.add(&block, right, parent, list.is_some_and(|list| list.keyed))?;
                    }
                }
                admission.cursors[at].rest = rest;
                if let Some((resumed, _)) = held.pop_if(|(_, needed)| self.has(*needed)) {
                    admission.cursors[resumed].waiting = false;
                    at = resumed;
                }
            }
        }
        let mut deletions = scan.deletions.ranges().iter();
        if deletions.any(|(client, range)| range.end > self.clock(*client)) {
            return Err(Rejected::Gap);
        }
        Ok(())
    }

    /// Records the part of `block` from the clock `known` on, and returns the right neighbour that
    /// it should have.
    fn place(
        &mut self,
        mut block: Block<'_>,
        known: u32,
        scan: &Scan<'_>,
        source: Source<'_>,
        admission: &mut Admission<'_>,
    ) -> Result<Option<ID>, Rejected> {
        let previous = known.checked_sub(1).map(|clock| ID::new(block.id.client, clock));
        if block.id.clock < known && block.content != Content::Collected {
            block.origin = previous;
        }
        block.id.clock = known;

        let neighbour = |id: Option<ID>| Some(self.span(id?)?.list);
        let home = block.home.map(|(parent, key)| self.list_of(parent, key, source)).transpose()?;
        let claims = [neighbour(block.origin), neighbour(block.right_origin), home];
        let list = claims.into_iter().flatten().flatten().next();

        let mut right = block.right_origin;
        if let Source::Client { is_gone } = source {
            if block.end > MAX_CLIENT_CLOCK {
                return Err(Malformed("a clock is too large").into());
            }
            if let Some(list) = list {
                let is_deleted =
                    |id| scan.deletions.contains(id) || (!admission.is_new(id) && is_gone(id));
                list.agrees_with(claims.into_iter().flatten(), is_deleted)?;
                list.can_hold(&block, scan)?;
            }
            let mut branch = None;
            if self.is_backwards(&block) {
                right = None;
            } else {
                branch = self.branch_beside(&block, &mut admission.effort)?;
                right = branch.or(right);
            }
            if let Some(list) = list {
                admission.effort.crowd((list, block.origin, branch))?;
            }
        }

        let kind = match block.content {
            Content::Node => Kind::Node,
            Content::Text(_) | Content::Json { .. } | Content::Value => Kind::Leaf,
            Content::Tombstone | Content::Collected | Content::Skip => Kind::Deleted,
        };
        let generation = self.generation(block.origin) + 1;
        let spans = self.clients.entry(block.id.client).or_default();
        let continued = spans.last().filter(|_| block.origin == previous || list.is_none());
        let new = Run { start: known, origin: block.origin, generation };
        let run = continued.map_or(new, |last| last.run);
        match continued {
            Some(last) if last.kind == kind && last.list == list => spans.stretch(block.end),
            _ => spans.push(block.end, Span { run, kind, list }),
        }
        Ok(right)
    }

    /// Where a block goes whose right neighbour lies before its left one depends on how the text
    /// happens to be split in memory.
    fn is_backwards(&self, block: &Block<'_>) -> bool {
        let (Some(left), Some(right)) = (block.origin, block.right_origin) else { return false };
        left.client == right.client
            && right.clock <= left.clock
            && self
                .span(left)
                .is_some_and(|span| span.list.is_some() && span.run.start <= right.clock)
    }

    /// The child of a block's left neighbour that its right neighbour is, or descends from. In the
    /// second case the block could land in the middle of that branch, where the search for any
    /// later block's place would stop short, so that the order would depend on which came first.
    fn branch_beside(
        &self,
        block: &Block<'_>,
        effort: &mut Effort,
    ) -> Result<Option<ID>, Rejected> {
        /// Enough for neighbours that were ever side by side.
        const USUAL_RUNS: u32 = 2;
        let (left, mut next) = (block.origin, block.right_origin);
        let (floor, mut runs) = (next.map_or(0, |_| self.generation(left)), 0);
        while let Some(at) = next
            && let Some(&Span { run, list: Some(_), .. }) = self.span(at)
        {
            runs += 1;
            effort.spend(u32::from(runs > USUAL_RUNS))?;
            match left {
                Some(ID { client, clock })
                    if client == at.client && (run.start..at.clock).contains(&clock) =>
                {
                    return Ok(Some(ID::new(client, clock + 1)));
                }
                _ if run.origin == left => return Ok(Some(ID::new(at.client, run.start))),
                _ => next = run.origin.filter(|_| run.generation > floor),
            }
        }
        Ok(None)
    }

    fn generation(&self, id: Option<ID>) -> u32 {
        id.and_then(|id| self.span(id)).map_or(0, |span| span.run.generation)
    }

    fn list_of(
        &self,
        parent: Parent<'_>,
        key: Option<&str>,
        source: Source<'_>,
    ) -> Result<Option<List>, Malformed> {
        let (parent, root, depth) = match parent {
            Parent::Root(name) => (None, name, 0),
            Parent::Node(id) => match self.span(id) {
                Some(Span { kind: Kind::Node, list: Some(list), .. }) => {
                    (Some(id), "", list.depth.saturating_add(1))
                }
                // A replica that loaded the parent as a tombstone cannot tell, and accepts the block.
                Some(Span { kind: Kind::Leaf, list: Some(_), .. })
                    if matches!(source, Source::Client { .. }) =>
                {
                    return Err(Malformed("a parent is not a shared type"));
                }
                _ => return Ok(None),
            },
        };
        let name = self.names.hash_one((root, key));
        Ok(Some(List { parent, name, keyed: key.is_some(), depth }))
    }

    fn has(&self, id: ID) -> bool {
        id.clock < self.clock(id.client)
    }

    fn span(&self, id: ID) -> Option<&Span> {
        self.clients.get(&id.client)?.at(id.clock)
    }
}

impl List {
    fn can_hold(self, block: &Block<'_>, scan: &Scan<'_>) -> Result<(), Rejected> {
        if block.content == Content::Node && self.depth >= MAX_DEPTH {
            return Err(Rejected::TooDeep);
        }
        // yrs deletes only a key's last value along with the map, and would leave the others
        // pointing at freed memory.
        let replaced = block.id.clock..block.end - 1;
        if self.keyed
            && !replaced.is_empty()
            && block.content != Content::Tombstone
            && !scan.deletions.covers(block.id.client, replaced)
        {
            return Err(Malformed("a key has several values at once").into());
        }
        Ok(())
    }

    /// A block's neighbours and its parent must all name one list. Beside a collected neighbour
    /// Yjs drops a block and yrs keeps it, which comes to the same only in a deleted parent.
    fn agrees_with(
        self,
        claims: impl Iterator<Item = Option<List>>,
        is_deleted: impl Fn(ID) -> bool,
    ) -> Result<(), Rejected> {
        for claim in claims.filter(|claim| *claim != Some(self)) {
            match (claim, self.parent) {
                (None, Some(parent)) if is_deleted(parent) => {}
                (None, Some(_)) => return Err(Rejected::Gap),
                _ => return Err(Malformed("a block's neighbours have different parents").into()),
            }
        }
        Ok(())
    }
}
