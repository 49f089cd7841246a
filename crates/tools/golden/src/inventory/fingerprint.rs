//! One hash for all of an inventory.

use std::fmt;

use gfxlens_gbi::rdp::encode_stream;
use gfxlens_rsp::{DepthBranches, Severity};
use gfxlens_scene::contents::{Spot, float_bits};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::reader::Ending;
use super::{Inventory, hash_of};

/// Each costs one more run. A model has few levels of detail.
const MAX_BRANCHES_IN_A_ROW: u32 = 8;

/// Equal for two inventories if the game could draw and drive on the same in both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fingerprint(pub(crate) u64);

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Inventory {
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let (mut hashes, ending) = self.hashes_of_run();
        // Where both ways of a branch are taken, the second meets the state that the first has left. So each way is
        // also run alone.
        if ending.first_branch.is_some() {
            for passed in 0..=ending.most_branches.min(MAX_BRANCHES_IN_A_ROW) {
                let one_way = Self::taking(self.contents.clone(), DepthBranches::AfterPassing(passed));
                hashes.extend(one_way.hashes_of_run().0);
            }
        }
        // The interpreter has read the lists, but a microcode that takes another way may draw what it never reached.
        if let Some(emulation) = self.contents.scene.emulation()
            && !emulation.is_followed()
            && self.recording.is_interpreted()
        {
            hashes.push(xxh3_64(&encode_stream(&emulation.run.stream)));
        }
        for fact in &self.contents.facts {
            let settings = of_settings(&fact.settings) ^ fact.topic as u64;
            hashes.extend(fact.spots.iter().flat_map(|spot| [settings, of_spot(spot)]));
        }
        Fingerprint(hash_of(hashes))
    }

    /// Those of the parts in ascending order, and then of how the run ends. A frame without loose parts is one part.
    fn hashes_of_run(&self) -> (Vec<u64>, Ending) {
        let (mut parts, mut part, mut material) = (Vec::new(), Xxh3Default::new(), 0);
        let ending = self.read(|submission| {
            if submission.starts_part {
                parts.push(part.digest());
                part.reset();
            }
            if submission.has_new_material {
                material = submission.material.hash();
            }
            let [a, b, c] = submission.corners;
            let changes = a.changes ^ b.changes.rotate_left(1) ^ c.changes.rotate_left(2);
            let [a, b, c] = [a, b, c].map(|corner| corner.bytes & submission.material.corner_mask);
            part.update(
                [a, b, c, u128::from(material) << 64 | u128::from(changes)].map(u128::to_be_bytes).as_flattened(),
            );
        });
        parts.push(part.digest());
        parts.sort_unstable();
        parts.push(ending.unpopped.len() as u64);
        // A faulty command is skipped here, and may hang the console.
        parts.push(self.recording.run.diagnostics.iter().any(|it| it.severity() == Severity::Error).into());
        (parts, ending)
    }
}

/// Of the settings of a fact or a motion.
pub(crate) fn of_settings(settings: &[i32]) -> u64 {
    hash_of(settings.iter().map(|&number| number as u64))
}

pub(crate) fn of_spot(spot: &Spot) -> u64 {
    let coordinates = spot.corners.as_flattened().iter().map(|&coordinate| float_bits(coordinate));
    xxh3_64(&coordinates.chain([spot.detail]).flat_map(i32::to_be_bytes).collect::<Vec<_>>())
}
