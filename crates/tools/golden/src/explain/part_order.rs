//! Draws a model's parts in the order that they had before.
//!
//! They are drawn in the order of the file, and where two meet that decides a few pixels. But it is our order and not the
//! game's, so to move one changes nothing.

use std::collections::HashMap;

use gfxlens::{PhysicalAddr, Scene};
use gfxlens_gbi::{Command, rdp};
use indexmap::IndexSet;

use super::calls::{Calls, SourceLookup};
use super::flat::{Flat, ROOT};
use super::hunks::Deadline;
use super::live::Live;
use super::outline::Outline;
use crate::inventory::starts_part;

impl Live {
    /// `scene` is the view's frame. `None` unless its parts are those of `old`, in another order.
    pub(crate) fn in_order_of(&self, old: &Outline, scene: &Scene) -> Option<Scene> {
        if !self.has_loose_parts() || old.dwarfs(&self.outline) {
            return None;
        }
        let own_steps = self.recording().log.steps.iter().filter(|step| scene.is_own(step.origin));
        let is_boundary = |command| starts_part(command) || command == Command::Rdp(rdp::Command::SyncFull);
        let boundaries: Vec<PhysicalAddr> =
            own_steps.filter(|step| is_boundary(step.command())).map(|step| step.origin.at.physical).collect();

        let (old, new) = (Flat::of(&old.root), Flat::of(&self.outline.root));
        let partners = Calls::between(&old, &new, self, Deadline::from_now()).partners;
        let mut by_corners: HashMap<_, Vec<usize>> = HashMap::new();
        for &visit in &new.visits[ROOT].callees {
            by_corners.entry(new.drawn_by(visit)).or_default().push(visit);
        }
        let mut order = IndexSet::new();
        for &visit in old.visits[ROOT].callees.iter().filter(|&&visit| !old.drawn_by(visit).is_empty()) {
            // A part may have a new name as well, or a list around it.
            let partner = match by_corners.get(old.drawn_by(visit)).map(Vec::as_slice) {
                Some(&[only]) => only,
                _ => partners[visit]?,
            };
            let call = self.sources.visits[partner].called_by?.at.physical;
            order.insert(boundaries.partition_point(|&start| start < call).checked_sub(1)?);
        }
        if order.len() + 1 != boundaries.len() || order.is_sorted() {
            return None;
        }
        let (mut rdram, mut commands) = (scene.rdram().clone(), Vec::new());
        for part in order {
            let len = boundaries.get(part + 1)?.get() - boundaries[part].get();
            commands.extend_from_slice(&rdram.read_or_zero(boundaries[part], len as usize));
        }
        rdram.write(boundaries[0], &commands);
        Some(scene.clone().with_rdram(rdram))
    }
}
