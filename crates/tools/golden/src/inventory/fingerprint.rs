//! One hash for all of an inventory.

use std::fmt;

use gfxlens_rsp::Severity;
use gfxlens_scene::contents::Spot;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::{Inventory, Material, hash_of};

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
        let (mut parts, mut part, mut material) = (Vec::new(), Xxh3Default::new(), 0);
        self.read(|submission| {
            if submission.starts_part {
                parts.push(part.digest());
                part.reset();
            }
            if submission.has_new_material {
                material = of_material(submission.material);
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

        for fact in &self.contents.facts {
            let settings = of_settings(&fact.settings) ^ fact.topic as u64;
            parts.extend(fact.spots.iter().flat_map(|spot| [settings, of_spot(spot)]));
        }
        // A faulty command is skipped here, and may be the end of a console.
        parts.push(self.recording.run.diagnostics.iter().any(|it| it.severity() == Severity::Error).into());
        Fingerprint(hash_of(parts))
    }
}

fn of_material(material: &Material) -> u64 {
    xxh3_64(material.effects.map(u64::to_be_bytes).as_flattened())
}

/// Of the settings of a fact or a motion.
pub(crate) fn of_settings(settings: &[i32]) -> u64 {
    hash_of(settings.iter().map(|&number| number as u64))
}

pub(crate) fn of_spot(spot: &Spot) -> u64 {
    let mut numbers = [spot.detail.to_be_bytes(); 10];
    for (number, coordinate) in numbers.iter_mut().zip(spot.corners.as_flattened()) {
        // Adding zero makes -0 into 0.
        *number = (coordinate + 0.0).to_be_bytes();
    }
    xxh3_64(numbers.as_flattened())
}
