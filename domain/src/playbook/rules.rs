//! The part of a playbook that is in force, and how it follows the text.
//!
//! The text may hold typing that nobody has applied, so a write brings into force only what it
//! changed itself. A block keeps its id through edits, and with that its place in time and its
//! webhook. A block whose heading has become a mistake goes on as it last was.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
};

use super::{
    Draft, Outline, Trigger,
    parts::{Block, Settings, Stage},
};
use crate::id::{DocumentId, TriggerId};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules {
    pub settings: Settings,
    pub stages: Vec<Stage>,
    pub blocks: Vec<(TriggerId, Block)>,
}

impl Rules {
    /// What is in force after a write that made `before` into `after`.
    pub fn following(
        &self,
        before: &Outline,
        after: &Outline,
        new_id: impl FnMut() -> TriggerId,
    ) -> Self {
        let settings = after.settings.clone().filter(|_| after.settings != before.settings);
        Self {
            settings: settings.unwrap_or_else(|| self.settings.clone()),
            stages: self.stages_following(&before.stages, &after.stages),
            blocks: self.blocks_following(&likenesses(before), after, new_id),
        }
    }

    /// What is in force once a person has applied the whole of `text`.
    pub fn applying(&self, text: &Outline, new_id: impl FnMut() -> TriggerId) -> Self {
        Self {
            settings: text.settings.clone().unwrap_or_else(|| self.settings.clone()),
            stages: text.stages.clone(),
            blocks: self.blocks_following(&self.likenesses(), text, new_id),
        }
    }

    /// Where the block in force with this id stands in `text`, unless it has been typed away.
    pub fn draft_of<'a>(&self, id: TriggerId, text: &'a Outline) -> Option<&'a Draft> {
        let own = self.blocks.iter().position(|(it, _)| *it == id)?;
        let partners = pair(&self.likenesses(), &likenesses(text));
        Some(&text.drafts[partners.iter().position(|it| *it == Some(own))?])
    }

    fn likenesses(&self) -> Vec<Likeness<'_>> {
        let blocks = self.blocks.iter().map(|(_, block)| block);
        blocks.map(|it| (&it.stage, Some(&it.trigger), &*it.prose, &*it.agents)).collect()
    }

    fn blocks_following(
        &self,
        before: &[Likeness],
        after: &Outline,
        mut new_id: impl FnMut() -> TriggerId,
    ) -> Vec<(TriggerId, Block)> {
        let written = likenesses(after);
        let (in_force, earlier) = (pair(&self.likenesses(), before), pair(before, &written));
        let mut blocks = Vec::new();
        for ((draft, written), earlier) in after.drafts.iter().zip(written).zip(earlier) {
            let held = earlier.and_then(|it| in_force[it]).map(|it| &self.blocks[it]);
            let is_untouched = earlier.is_some_and(|it| before[it] == written);
            blocks.extend(match draft.block().filter(|_| !is_untouched) {
                Some(block) => Some((held.map_or_else(&mut new_id, |(id, _)| *id), block)),
                None => held.cloned(),
            });
        }
        let typed_away = (0..self.blocks.len()).filter(|it| !in_force.contains(&Some(*it)));
        blocks.extend(typed_away.map(|it| self.blocks[it].clone()));
        blocks
    }

    fn stages_following(&self, before: &[Stage], after: &[Stage]) -> Vec<Stage> {
        let named =
            |all: &[Stage], like: &Stage| all.iter().find(|it| it.name == like.name).cloned();
        let kept = |stage: &Stage| match before.contains(stage) {
            true => named(&self.stages, stage),
            false => Some(stage.clone()),
        };
        let is_typed_away = |it: &&Stage| named(before, it).or(named(after, it)).is_none();
        let typed_away = self.stages.iter().filter(is_typed_away).cloned();
        after.iter().filter_map(kept).chain(typed_away).collect()
    }
}

/// A block's stage, trigger, prose and agents.
type Likeness<'a> = (&'a Option<String>, Option<&'a Trigger>, &'a str, &'a [DocumentId]);

impl Draft {
    /// What it says, wherever it stands.
    pub fn likeness(&self) -> Likeness<'_> {
        (&self.stage, self.trigger.as_ref(), &self.prose, &self.agents)
    }
}

fn likenesses(text: &Outline) -> Vec<Likeness<'_>> {
    text.drafts.iter().map(Draft::likeness).collect()
}

/// For each of `new`, which of `old` it is a version of. The closest matches are made first.
fn pair<'a>(old: &[Likeness<'a>], new: &[Likeness<'a>]) -> Vec<Option<usize>> {
    let mut pairs =
        Pairs { old, new, partners: vec![None; new.len()], taken: vec![false; old.len()] };
    pairs.by(Some);
    pairs.by(|(stage, trigger, _, agents)| Some((stage, trigger?, agents)));
    pairs.by(|(stage, trigger, ..)| Some((stage, trigger?)));
    pairs.by(|(.., prose, agents)| Some((prose, agents.first()?, agents)));
    pairs.by(|(stage, .., agents)| Some((stage, agents.first()?)));
    pairs.partners
}

struct Pairs<'s, 'a> {
    old: &'s [Likeness<'a>],
    new: &'s [Likeness<'a>],
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a> Pairs<'_, 'a> {
    fn by<K: Hash + Eq>(&mut self, key: impl Fn(Likeness<'a>) -> Option<K>) {
        let mut free = HashMap::<K, VecDeque<usize>>::new();
        for (index, old) in self.old.iter().enumerate().filter(|(it, _)| !self.taken[*it]) {
            key(*old).into_iter().for_each(|key| free.entry(key).or_default().push_back(index));
        }
        for (partner, new) in self.partners.iter_mut().zip(self.new).filter(|it| it.0.is_none()) {
            *partner = key(*new).and_then(|key| free.get_mut(&key)?.pop_front());
            partner.iter().for_each(|index| self.taken[*index] = true);
        }
    }
}
