//! Patterns with holes: fences, flags, plants and animals.

use super::noise::noise;
use super::patterns::Ink::{self, Hole, Own, Tone};
use super::patterns::{Point, fraction, is_on_arrow, mottled, planks};

const BARK: u32 = 0x654628;
const LEAF: u32 = 0x408828;

fn solid_if(is_solid: bool, ink: Ink) -> Ink {
    if is_solid { ink } else { Hole }
}

/// Whether `value` is within `reach` of a whole number.
fn near_whole(value: f32, reach: f32) -> bool {
    (fraction(value) - 0.5).abs() > 0.5 - reach
}

/// Clouds one above the other. The game reads each texel of these IA8 pictures as two of I4, so the colour and the
/// opacity must agree.
pub(super) fn clouds<const COUNT: u8>(point: Point) -> Ink {
    let ([_, row], within) = point.cell(1, COUNT);
    let crest = 0.4 + 0.07 * row as f32;
    let is_cloud = within.within([0.5, 0.62], [0.42, 0.17]) < 1.0 || within.within([crest, 0.48], [0.2, 0.25]) < 1.0;
    if is_cloud { Tone(1.0) } else { Ink::Nothing }
}

/// The left half of a ball, which the game mirrors.
pub(super) fn half_disc(point: Point) -> Ink {
    let reach = point.within([1.0, 0.5], [1.0, 0.5]);
    solid_if(reach < 1.0, Tone(1.0 - reach))
}

/// Wire netting.
pub(super) fn mesh(point: Point) -> Ink {
    let is_wire = near_whole(2.0 * (point.u + point.v), 0.1) || near_whole(2.0 * (point.u + 1.0 - point.v), 0.1);
    solid_if(is_wire, Tone(point.grain()))
}

/// Girders with cross braces.
pub(super) fn truss(point: Point) -> Ink {
    let is_brace = near_whole(point.u + point.v, 0.08) || near_whole(point.u + 1.0 - point.v, 0.08);
    if point.off_centre() > 0.38 { Tone(1.0) } else { solid_if(is_brace, Tone(0.3)) }
}

/// A post and two rails.
pub(super) fn railing(point: Point) -> Ink {
    match point.v {
        0.08..0.28 | 0.5..0.68 => Tone(0.7 + 0.3 * point.grain()),
        _ => solid_if(point.off_centre() < 0.08, Tone(0.2)),
    }
}

/// A post and three strands of rope or wire.
pub(super) fn strands(point: Point) -> Ink {
    let is_strand = near_whole(point.v * 3.2 + 0.4, 0.1);
    if point.off_centre() < 0.05 { Tone(0.0) } else { solid_if(is_strand, Tone(1.0)) }
}

/// Upright stakes on a rail.
pub(super) fn pickets(point: Point) -> Ink {
    let (_, within) = point.cell(2, 1);
    let is_stake = within.off_centre() < (2.0 * point.v).min(0.3);
    solid_if(is_stake || (0.35..0.47).contains(&point.v), Tone(if is_stake { within.u + 0.2 } else { 0.0 }))
}

/// Planks with gaps between them.
pub(super) fn slats(point: Point) -> Ink {
    solid_if(point.cell(1, 4).1.v > 0.125, planks(point))
}

/// Pennants on a line.
pub(super) fn bunting(point: Point) -> Ink {
    solid_if(point.off_centre() < 0.5 * (1.0 - point.v), Tone(point.v))
}

pub(super) fn painted_arrow(point: Point) -> Ink {
    solid_if(is_on_arrow(point), Tone(1.0))
}

pub(super) fn star(point: Point) -> Ink {
    let (across, v) = (point.off_centre(), point.v);
    let is_spire = across < 0.33 * (v - 0.04) && v < 0.75 + 0.75 * across && v < 0.95;
    let is_arms = v > 0.36 && across < 0.48 - 1.35 * (v - 0.36);
    solid_if(is_spire || is_arms, Tone(1.0 - v))
}

/// A wall of foliage with a ragged top.
pub(super) fn thicket(point: Point) -> Ink {
    // Thickets stand side by side, so the outline is the same at both edges.
    let top = 0.02 + 0.5 * point.off_centre() * point.off_centre() + 0.2 * noise(point.u, 0.5);
    solid_if(point.v > top, Tone(noise(point.u, 2.0 * point.v) * 1.6 - 0.6 * point.v))
}

/// Leaves that are lit from the upper left.
fn foliage(point: Point) -> Ink {
    let steps = ((1.0 + point.grain() - 0.5 * point.u - 0.7 * point.v) * 3.0) as u32;
    Tone(steps as f32 / 4.0)
}

fn on_trunk(point: Point, is_crown: bool, crown: Ink) -> Ink {
    if is_crown { crown } else { solid_if(point.v > 0.5 && point.off_centre() < 0.07, Own(BARK)) }
}

/// A broad tree.
pub(super) fn tree(point: Point) -> Ink {
    on_trunk(point, point.within([0.5, 0.38], [0.48, 0.36]) < 0.7 + 0.4 * point.grain(), foliage(point))
}

/// A slim tree, which fits the diamond that most trees are drawn on.
pub(super) fn poplar(point: Point) -> Ink {
    let half_width = 0.2 + 0.45 * point.v;
    on_trunk(point, point.within([0.5, 0.46], [half_width, 0.36]) < 1.0, foliage(point))
}

/// A conifer in tiers, each with the second colour on top.
pub(super) fn fir(point: Point) -> Ink {
    let tier = fraction(point.v * 4.6);
    let is_crown = point.v < 0.86 && point.off_centre() < 0.36 * point.v + 0.16 * tier;
    on_trunk(point, is_crown, Tone(if tier < 0.55 { 1.0 } else { 0.125 }))
}

/// A crown with no trunk.
pub(super) fn bush(point: Point) -> Ink {
    solid_if(point.within([0.5, 0.56], [0.48, 0.5]) < 0.7 + 0.4 * point.grain(), foliage(point))
}

/// The crown of a palm.
pub(super) fn fronds(point: Point) -> Ink {
    let across = 2.0 * point.off_centre();
    let is_on = |rise: f32| {
        let spine = 0.75 - rise * across + (0.2 + 0.4 * rise) * across * across;
        (point.v - spine).abs() < 0.13 * (1.0 + 0.5 * rise) * (1.0 - across * across)
    };
    solid_if([0.0, 0.9, 2.2].into_iter().any(is_on), foliage(point))
}

/// One long leaf.
pub(super) fn leaf(point: Point) -> Ink {
    solid_if(point.within([0.5, 0.5], [0.5, 0.5]) < 0.7 + 0.4 * point.grain(), mottled(point))
}

pub(super) fn trunk(point: Point) -> Ink {
    solid_if(point.off_centre() < 0.16, Tone(0.5 + 2.0 * (0.5 - point.u)))
}

pub(super) fn cactus(point: Point) -> Ink {
    let limbs = [([0.5, 0.6], [0.13, 0.58]), ([0.2, 0.36], [0.08, 0.17]), ([0.8, 0.28], [0.08, 0.16])];
    let joints = [([0.33, 0.5], [0.17, 0.05]), ([0.67, 0.42], [0.17, 0.05])];
    let is_solid = limbs.into_iter().chain(joints).any(|(centre, radii)| point.within(centre, radii) < 1.0);
    solid_if(is_solid, Tone(if fraction(point.u * 3.3) < 0.65 { 0.75 } else { 0.25 }))
}

/// An animal from the side, with patches of the first colour.
pub(super) fn cow(point: Point) -> Ink {
    let is_body = point.within([0.56, 0.55], [0.36, 0.22]) < 1.0 || point.within([0.17, 0.38], [0.14, 0.14]) < 1.0;
    let is_leg = point.v > 0.6 && ((point.u - 0.56).abs() - 0.2).abs() < 0.05;
    solid_if(is_body || is_leg, Tone(if noise(0.5 * point.u, 0.5 * point.v) < 0.42 { 0.0 } else { 1.0 }))
}

/// The left half of a plant with a round head. The game mirrors it.
pub(super) fn flower(point: Point) -> Ink {
    if point.within([1.0, 0.3], [0.7, 0.27]) < 1.0 {
        return Tone(if (0.28..0.33).contains(&point.v) { 1.0 } else { 0.0 });
    }
    solid_if((point.u > 0.88 && point.v > 0.5) || point.within([0.55, 0.82], [0.42, 0.07]) < 1.0, Own(LEAF))
}
