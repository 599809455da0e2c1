use std::{
    collections::BTreeSet,
    path::{Component, Path},
};

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::*;

/// A text is the set of edits that it holds, so a merge is a union.
type Words = BTreeSet<usize>;

/// One file and its document.
#[derive(Clone, Debug, Default, PartialEq)]
struct World {
    here: Option<Words>,
    there: Option<Words>,
    base: Option<Words>,
    beside: Option<Words>,
}

#[derive(Clone, Debug)]
enum Happening {
    Edit(Side),
    Delete(Side),
    Resolve,
    LoseRecords,
    /// It is killed after `writes` writes.
    Sync {
        may_delete: bool,
        overlap: bool,
        writes: usize,
    },
}

fn version(words: &Words) -> Version {
    Version::of(&format!("{words:?}"))
}

fn union(a: &Option<Words>, b: &Option<Words>) -> Option<Words> {
    Some(a.iter().chain(b).flatten().copied().collect())
}

impl World {
    fn side(&mut self, side: Side) -> &mut Option<Words> {
        if side == Side::Here { &mut self.here } else { &mut self.there }
    }

    fn step(&self, may_delete: bool) -> Step {
        let id = DocumentId::generate();
        let named = |words: &Option<Words>| words.as_ref().map(|it| (id, version(it)));
        let (here, in_conflict) = (self.here.as_ref().map(version), self.beside.is_some());
        Sides { here, there: named(&self.there), base: named(&self.base), in_conflict }
            .step(may_delete)
    }

    /// Makes the first `most` writes of the next step, in the order in which the command does.
    fn sync(&mut self, may_delete: bool, overlap: bool, most: usize) {
        let (step, Self { here, there, base, beside }) = (self.step(may_delete), self);
        let (file, document, merged) = (here.clone(), there.clone(), union(here, there));
        let clashes = step == Step::Clash || step == Step::Push && overlap && there != base;
        let mut left = most;
        let mut write = |place: &mut Option<Words>, words: &Option<Words>| {
            if left > 0 {
                (*place, left) = (words.clone(), left - 1);
            }
        };
        match step {
            _ if clashes => [beside, base].into_iter().for_each(|it| write(it, &document)),
            Step::Remember | Step::Forget => write(base, &file),
            Step::Create | Step::Delete(Side::There) => {
                [there, base].into_iter().for_each(|it| write(it, &file))
            }
            Step::Pull | Step::Delete(Side::Here) => {
                [here, base].into_iter().for_each(|it| write(it, &document))
            }
            Step::Push => {
                write(there, &merged);
                write(base, &file);
                [here, base].into_iter().for_each(|it| write(it, &merged));
            }
            Step::Rest | Step::Hold | Step::Keep(_) | Step::Clash => {}
        }
    }

    fn words(&self) -> Words {
        union(&union(&self.here, &self.there), &self.beside).unwrap_or_default()
    }

    /// Plays a history, and checks each sync in it.
    fn after(history: Vec<Happening>) -> Self {
        let (mut world, mut deleted_by_people) = (Self::default(), Words::new());
        for (edit, happening) in history.into_iter().enumerate() {
            match happening {
                Happening::Edit(side) => _ = world.side(side).get_or_insert_default().insert(edit),
                Happening::Delete(side) => {
                    deleted_by_people.extend(world.side(side).take().unwrap_or_default())
                }
                Happening::Resolve => world.resolve(),
                Happening::LoseRecords => world.base = None,
                Happening::Sync { may_delete, overlap, writes } => {
                    let before = world.clone();
                    world.sync(may_delete, overlap, writes);
                    let lost = &before.words() - &world.words();
                    assert!(lost.is_subset(&deleted_by_people), "{before:?} lost {lost:?}");
                    let vanished = before.here.is_some() && world.here.is_none()
                        || before.there.is_some() && world.there.is_none();
                    assert!(may_delete || !vanished, "{before:?}");
                }
            }
        }
        world
    }

    fn resolve(&mut self) {
        if self.beside.is_some() {
            self.here = union(&self.here, &self.beside.take());
        }
    }
}

fn histories() -> impl Strategy<Value = Vec<Happening>> {
    let side = || select(vec![Side::Here, Side::There]);
    let sync = |(may_delete, overlap, writes)| Happening::Sync { may_delete, overlap, writes };
    let happening = prop_oneof![
        4 => side().prop_map(Happening::Edit),
        2 => side().prop_map(Happening::Delete),
        1 => Just(Happening::Resolve),
        1 => Just(Happening::LoseRecords),
        6 => (any::<bool>(), any::<bool>(), 1..6usize).prop_map(sync),
    ];
    vec(happening, 0..40)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_history_loses_an_edit_and_every_history_comes_to_rest(history in histories()) {
        let mut world = World::after(history);
        for _ in 0..2 {
            world.resolve();
            world.sync(true, false, usize::MAX);
        }
        prop_assert_eq!(world.step(true), Step::Rest);
        prop_assert_eq!(world.here, world.there);
    }

    #[test]
    fn a_file_name_stays_inside_its_folder(name in r"([./\\]{1,3}|git|a|\.MD| ){0,6}") {
        if let Some(file) = file_name(&name) {
            let visible = |part| matches!(part, Component::Normal(it) if it.as_encoded_bytes()[0] != b'.');
            prop_assert!(Path::new(&file).components().all(visible) && !file.contains('\\'));
            prop_assert_eq!(file_name(&file), Some(file));
        }
    }
}

#[test]
fn a_rename_is_followed_only_where_one_file_can_be_meant() {
    let (text, id) = (Version::of("text"), DocumentId::generate());
    let known = Some((id, text.clone()));
    let file_gone = Sides { there: known.clone(), base: known.clone(), ..Sides::default() };
    let new_file = Sides { here: Some(text), ..Sides::default() };
    let document_gone = Sides { base: known, ..new_file.clone() };
    let new_document = Sides { there: Some((id, Version::of("edited"))), ..Sides::default() };

    let moved = |side| [Rename { side, from: "a", to: "b" }];
    assert_eq!(renames([("a", &file_gone), ("b", &new_file)]), moved(Side::There));
    assert_eq!(renames([("a", &document_gone), ("b", &new_document)]), moved(Side::Here));
    assert_eq!(renames([("a", &file_gone), ("b", &new_file), ("c", &new_file)]), []);
    assert_eq!(renames([("a", &file_gone), ("b", &new_document)]), []);
}
