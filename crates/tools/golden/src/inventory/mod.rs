//! What a frame submits, in terms that no rewrite of its lists can change: each primitive in order, with its vertices and
//! only the state that can affect it. There is no address in that, and no boundary between lists.
//!
//! Hash files and manifests hold hashes of these values. To change what goes into one is to change their formats.

mod aspect;
mod fingerprint;
mod guards;
mod loading;
mod material;
mod reader;
mod texels;
mod uses;

use gfxlens::Recording;
use gfxlens_gbi::memory::PhysicalAddr;
use gfxlens_rsp::{DepthBranches, Origin, Task};
use gfxlens_scene::Contents;
use gfxlens_scene::contents::{Arrangement, OwnCall};
use gfxlens_scene::recording::{Position, unculled};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::aspect::{Aspect, AspectSet, Group};
pub(crate) use self::fingerprint::{Fingerprint, of_settings, of_spot};
pub(crate) use self::loading::Corner;
pub(crate) use self::material::Material;
pub(crate) use self::reader::starts_part;

/// A view's contents, and their run.
pub(crate) struct Inventory {
    pub(crate) contents: Contents,
    pub(crate) recording: Recording,
    depth_branches: DepthBranches,
}

impl Inventory {
    pub(crate) fn of(contents: Contents) -> Self {
        Self::taking(contents, DepthBranches::BothWays)
    }

    fn taking(contents: Contents, depth_branches: DepthBranches) -> Self {
        let recording = contents.scene.record_as(|task| Task { depth_branches, ..unculled(task) });
        Self { contents, recording, depth_branches }
    }

    /// Whether what a command has set, or what none has, is our guess at the state that a model's caller leaves.
    fn is_guessed(&self, setter: Option<Position>) -> bool {
        let is_of_the_input = matches!(setter, Some(Position::List(origin)) if !self.recording.scene.is_own(origin));
        self.contents.arrangement == Arrangement::LooseParts && self.recording.is_interpreted() && !is_of_the_input
    }

    /// What the input says of a call, if the frame's own list makes it.
    pub(crate) fn own_call(&self, call: Origin) -> Option<OwnCall> {
        let calls = &self.contents.calls;
        let index = calls.binary_search_by_key::<PhysicalAddr, _>(&call.at.physical, |call| call.command).ok()?;
        Some(calls[index])
    }
}

/// The XXH3-64 of some numbers, each in eight big-endian bytes.
pub(crate) fn hash_of(numbers: impl IntoIterator<Item = u64>) -> u64 {
    xxh3_64(numbers.into_iter().map(u64::to_be_bytes).collect::<Vec<_>>().as_flattened())
}
