//! An [inventory](crate::inventory) in short hashes, arranged by the lists that it came from. This is what a manifest
//! keeps, to say where two inventories differ.

use std::sync::Arc;

use gfxlens_scene::contents::Topic;
use xxhash_rust::xxh3::xxh3_64;

use crate::inventory::{Aspect, AspectSet, Corner, Group, hash_of};

/// A primitive, as a short hash of each corner.
pub(crate) type Corners = [u16; 3];

pub(super) fn short_hash(corner: Corner) -> u16 {
    xxh3_64([corner.bytes, corner.changes.into()].map(u128::to_be_bytes).as_flattened()) as u16
}

#[derive(Clone)]
pub(crate) struct Outline {
    /// What picked the view's lists, such as `7N`.
    pub(crate) selection: String,
    /// Whether all is drawn again as mirror mode does.
    pub(crate) has_mirrored_copy: bool,
    /// It has no name. It is the frame's own list if gfxlens built that, and else calls the frame's.
    pub(crate) root: Arc<List>,
    /// Every spot of every fact, in order.
    pub(crate) spots: Vec<SpotHashes>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct SpotHashes {
    pub(crate) topic: Topic,
    /// Of the settings of its fact.
    pub(crate) settings: [u8; 3],
    pub(crate) spot: [u8; 3],
}

/// One visit to a list. The targets of a chain of branches count as the last calls of the list that began it, so that
/// the chain does not nest.
pub(crate) struct List {
    /// Its symbol, or else its address.
    pub(crate) name: String,
    /// Around its own triangles, to show where they were.
    pub(crate) ball: Option<Ball>,
    pub(crate) items: Vec<Item>,
    /// Stands for all that it holds and calls.
    pub(crate) id: u64,
    /// The items and primitives of it and of all that it calls.
    pub(crate) size: usize,
}

#[derive(Clone)]
pub(crate) enum Item {
    /// Commands set these aspects, for some later primitive.
    Sets(AspectSet),
    /// The list's own primitives from here on have these values.
    State(Arc<Values>),
    Draws(Vec<Corners>),
    Call(Arc<List>),
}

/// In whole units of the world.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Ball {
    pub(crate) center: [i32; 3],
    pub(crate) radius: i32,
}

/// The aspects of one group that can affect some primitives.
pub(crate) struct Values {
    pub(crate) group: Group,
    pub(crate) values: Vec<(Aspect, u64)>,
    /// That of the first tile, if the input is source.
    pub(crate) texture: Option<TextureName>,
    pub(crate) id: u64,
}

#[derive(Clone, PartialEq)]
pub(crate) struct TextureName {
    pub(crate) symbol: String,
    pub(crate) is_stand_in: bool,
}

impl Outline {
    /// Whether it is too large to lay out beside another. A few lines of a manifest can stand for millions of primitives.
    pub(super) fn dwarfs(&self, other: &Self) -> bool {
        const ALWAYS_LAID_OUT: usize = 1 << 18;
        const MAX_FACTOR: usize = 4;
        self.root.size > ALWAYS_LAID_OUT.max(MAX_FACTOR * other.root.size)
    }
}

impl Values {
    pub(crate) fn new(group: Group, values: Vec<(Aspect, u64)>, texture: Option<TextureName>) -> Self {
        let name = texture.iter().map(|name| xxh3_64(name.symbol.as_bytes()) ^ u64::from(name.is_stand_in));
        let numbers = values.iter().flat_map(|&(aspect, value)| [aspect as u64, value]);
        let id = hash_of(numbers.chain(name).chain([group as u64]));
        Self { group, values, texture, id }
    }
}

impl List {
    pub(crate) fn new(name: String, ball: Option<Ball>, items: Vec<Item>) -> Self {
        let (mut numbers, mut size) = (vec![xxh3_64(name.as_bytes())], items.len());
        for item in &items {
            match item {
                Item::Sets(aspects) => numbers.push(aspects.0),
                Item::State(values) => numbers.push(values.id),
                Item::Draws(primitives) => {
                    numbers.extend(primitives.iter().map(|&corners| as_number(corners)));
                    size = size.saturating_add(primitives.len());
                }
                Item::Call(callee) => {
                    numbers.push(callee.id);
                    size = size.saturating_add(callee.size);
                }
            }
        }
        Self { name, ball, items, id: hash_of(numbers), size }
    }

    /// A manifest has only the name. No symbol starts with a digit.
    pub(super) fn has_symbol(&self) -> bool {
        !self.name.starts_with(|first: char| first.is_ascii_digit())
    }
}

pub(super) fn as_number([a, b, c]: Corners) -> u64 {
    u64::from(a) << 32 | u64::from(b) << 16 | u64::from(c)
}
