//! An outline laid out in the order of its run, so that its parts can go by number.

use std::ops::Range;

use super::outline::{Corners, Item, List, TextureName, Values};
use crate::inventory::{Aspect, Group};

pub(super) const ROOT: usize = 0;

#[derive(Default)]
pub(super) struct Flat<'a> {
    /// In the order in which they start.
    pub(super) visits: Vec<Visit<'a>>,
    pub(super) primitives: Vec<Corners>,
    /// For each primitive, an index into `runs`.
    run_indices: Vec<usize>,
    runs: Vec<Run<'a>>,
    pub(super) sets: Vec<Set>,
}

pub(super) struct Visit<'a> {
    pub(super) list: &'a List,
    pub(super) caller: usize,
    pub(super) callees: Vec<usize>,
    /// It and all below it.
    pub(super) subtree: Range<usize>,
    /// Those of all of them.
    pub(super) primitives: Range<usize>,
    pub(super) sets: Range<usize>,
}

/// Primitives of one list with the same state.
pub(super) struct Run<'a> {
    pub(super) visit: usize,
    state: [Option<&'a Values>; Group::ALL.len()],
    /// For each aspect, an index into [`Flat::sets`].
    setters: [Option<u32>; Aspect::COUNT],
}

/// One [`Item::Sets`].
pub(super) struct Set {
    pub(super) visit: usize,
    pub(super) primitives_before: usize,
}

impl<'a> Run<'a> {
    /// `None` if it cannot affect these primitives.
    pub(super) fn value(&self, aspect: Aspect) -> Option<u64> {
        let values = &self.state[aspect.group() as usize]?.values;
        let value = values.iter().find(|(known, _)| *known == aspect).map(|&(_, value)| value);
        value.or(aspect.is_optional().then_some(0))
    }

    pub(super) fn setter(&self, aspect: Aspect) -> Option<usize> {
        let is_absent = aspect.is_optional() && self.value(aspect) == Some(0);
        self.setters[aspect as usize].filter(|_| !is_absent).map(|set| set as usize)
    }

    pub(super) fn texture(&self) -> Option<&'a TextureName> {
        self.state[Group::Texture as usize]?.texture.as_ref()
    }
}

impl<'a> Flat<'a> {
    pub(super) fn of(root: &'a List) -> Self {
        let mut flat = Self::default();
        flat.add(root, ROOT, &mut [None; Aspect::COUNT]);
        flat
    }

    fn add(&mut self, list: &'a List, caller: usize, setters: &mut [Option<u32>; Aspect::COUNT]) {
        let (visit, first_primitive, first_set) = (self.visits.len(), self.primitives.len(), self.sets.len());
        let (subtree, primitives, sets) = Default::default();
        self.visits.push(Visit { list, caller, callees: Vec::new(), subtree, primitives, sets });
        let mut state = [None; Group::ALL.len()];
        for item in &list.items {
            match item {
                Item::Sets(aspects) => {
                    for aspect in aspects.iter() {
                        setters[aspect as usize] = Some(self.sets.len() as u32);
                    }
                    self.sets.push(Set { visit, primitives_before: self.primitives.len() });
                }
                Item::State(values) => state[values.group as usize] = Some(&**values),
                Item::Draws(primitives) => {
                    self.primitives.extend(primitives);
                    self.run_indices.resize(self.primitives.len(), self.runs.len());
                    self.runs.push(Run { visit, state, setters: *setters });
                }
                Item::Call(callee) => {
                    let index = self.visits.len();
                    self.visits[visit].callees.push(index);
                    self.add(callee, visit, setters);
                }
            }
        }
        self.visits[visit].subtree = visit..self.visits.len();
        self.visits[visit].primitives = first_primitive..self.primitives.len();
        self.visits[visit].sets = first_set..self.sets.len();
    }

    pub(super) fn run_index(&self, primitive: usize) -> usize {
        self.run_indices[primitive]
    }

    pub(super) fn run_of(&self, primitive: usize) -> &Run<'a> {
        &self.runs[self.run_indices[primitive]]
    }

    /// The visit whose own command draws a primitive.
    pub(super) fn visit_of(&self, primitive: usize) -> usize {
        self.run_of(primitive).visit
    }

    pub(super) fn name(&self, visit: usize) -> &'a str {
        &self.visits[visit].list.name
    }

    /// What a visit draws, itself or through its calls.
    pub(super) fn drawn_by(&self, visit: usize) -> &[Corners] {
        &self.primitives[self.visits[visit].primitives.clone()]
    }

    /// Whether a visit is one of some others, or below one.
    pub(super) fn is_within(&self, visit: usize, others: &[usize]) -> bool {
        others.iter().any(|&other| self.visits[other].subtree.contains(&visit))
    }
}
