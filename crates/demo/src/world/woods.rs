//! Billboard trees near the road, and stands of modelled firs on the hills.

use glam::{Vec3, Vec3Swizzles};

use super::terrain::{Terrain, inland};
use super::{RADIUS, World};
use crate::art::Tree;
use crate::circuit::{self, Circuit, KERB_EDGE, STATIONS};
use crate::material::Material;
use crate::noise::{Dice, gradient, rolling};

const BILLBOARDS: usize = 105;
const FIRS: usize = 150;
/// Trees that frame the view from the start: the station, the distance to the right, and the kind.
const SPECIMENS: [(f32, f32, Tree); 3] =
    [(3.7, -96.0, Tree::Maple), (4.7, 118.0, Tree::Birch), (12.2, -84.0, Tree::Birch)];
/// Nothing else grows on the lake's side of these segments, which would hide it from the start.
const VISTA: std::ops::Range<usize> = 0..15;

pub(super) fn plant(circuit: &Circuit, terrain: &Terrain, world: &mut World) {
    for (station, right, tree) in SPECIMENS {
        billboard(world, tree, terrain.ground(circuit.along(station).at(right, 0.0).xz()));
    }
    let is_open = |world: &World, at, radius| {
        let road = circuit.nearest(at);
        let margin = if circuit::is_on_ground(road.segment) { 28.0 } else { 70.0 };
        let is_in_vista = VISTA.contains(&road.segment) && road.is_right && at.x < -100.0;
        road.distance > KERB_EDGE + margin && !is_in_vista && inland(at) > 35.0 && world.is_free(at, radius)
    };

    let mut dice = Dice::new(2);
    while world.trees.len() < BILLBOARDS {
        let at = circuit.along(dice.roll(0.0, STATIONS as f32)).at(dice.roll(-170.0, 170.0), 0.0).xz();
        let grove = rolling(at, 260.0) + dice.roll(-0.22, 0.22);
        if is_open(world, at, 26.0) {
            billboard(world, Tree::ALL[((grove * 1.6 - 0.3) * 3.0).clamp(0.0, 2.0) as usize], terrain.ground(at));
        }
    }

    let mut firs = 0;
    while firs < FIRS {
        let (at, height) = (dice.point(RADIUS), dice.roll(62.0, 108.0));
        let is_wooded = rolling(at + 4000.0, 300.0) > 0.6 && at.length() < RADIUS - 120.0;
        if is_wooded && circuit.nearest(at).distance > 170.0 && is_open(world, at, 18.0) {
            let (foot, colour) = (terrain.ground(at), gradient(&[0x3C8070, 0x58A060, 0x98B050], dice.roll(0.0, 1.0)));
            world.claim(foot, 18.0);
            world.mesh.place(foot, dice.point(1.0).extend(1.0).xzy(), |mesh| {
                mesh.lathe(Material::Needles, 5, &[(0.3 * height, -12.0), (0.0, height)], |_, _| colour);
            });
            firs += 1;
        }
    }
}

fn billboard(world: &mut World, tree: Tree, foot: Vec3) {
    let size = tree.size();
    world.claim(foot, 26.0);
    world.trees.push((tree, foot));
    let crown = [(0.0, 0.2 * size.y), (0.45 * size.x, 0.55 * size.y), (0.0, size.y)];
    world.shadow_casters.place(foot, Vec3::Z, |mesh| mesh.lathe(Material::Paint, 6, &crown, |_, _| Vec3::ONE));
}
