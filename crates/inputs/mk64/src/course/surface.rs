//! The surface mesh: the triangles that karts and the camera meet, and the sections that they belong to.

use std::ops::Range;

use gfxlens_gbi::Vertex;
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::{Ground, Surface, Surfaces};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Course;
use crate::formats::{SurfaceRecord, point};
use crate::lists::{ListError, MAX_FACES, Walker};
use crate::segments::Segments;

/// A triangle whose three vertices have this flag is only drawn.
const INTANGIBLE: u16 = 4;
/// A normal with more y than this is level, and one with less than the second is upright.
const LEVEL: f32 = 0.9;
const UPRIGHT: f32 = 0.1;
/// A probe still meets a triangle this far behind its face.
const THICKNESS: f32 = 16.0;
/// The index cuts the mesh into this many strips along x, and as many along z.
const STRIPS: usize = 64;

/// A drawn point this close to a face lies on it.
const TOUCHING: f32 = 1.0;

/// The surface type with the game's number.
pub(super) fn surface(number: u8) -> Surface {
    let name = match number {
        0x00 => "air",
        0x01 => "asphalt",
        0x02 => "dirt",
        0x03 => "sand",
        0x04 => "stone",
        0x05 => "snow",
        0x06 => "bridge",
        0x07 => "off-road sand",
        0x08 => "grass",
        0x09 => "ice",
        0x0A => "wet sand",
        0x0B => "off-road snow",
        0x0C => "cliff",
        0x0D => "off-road dirt",
        0x0E => "railway",
        0x0F => "cave",
        0x10 => "rope bridge",
        0x11 => "wooden bridge",
        0xFC => "wooden boost ramp",
        0xFD => "out of bounds",
        0xFE => "asphalt boost ramp",
        0xFF => "wall or ramp",
        _ => return Surface { number, name: None },
    };
    Surface { number, name: Some(name) }
}

/// One triangle of the mesh.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub(crate) corners: [Vec3; 3],
    pub(crate) normal: Vec3,
    /// The largest component of the normal: 1 for a floor, 0 or 2 for a wall.
    axis: usize,
    pub(crate) section: Option<u8>,
    surface: u8,
    /// The flag that its three vertices share, or 0. The game marks the triangle with it.
    pub(super) flag: u16,
    /// The command that draws it.
    pub(super) command: SegmentedAddr,
}

impl Face {
    fn new(command: SegmentedAddr, vertices: [Vertex; 3], record: &SurfaceRecord) -> Option<Self> {
        // In whole numbers, so that no rounding decides whether there is an area, or whether a slope is a floor.
        let edge = |from: usize, axis: usize| {
            i64::from(vertices[from + 1].position[axis % 3]) - i64::from(vertices[from].position[axis % 3])
        };
        let cross = [0, 1, 2].map(|axis| edge(0, axis + 1) * edge(1, axis + 2) - edge(0, axis + 2) * edge(1, axis + 1));
        let normal = Vec3::from(cross.map(|component| component as f32)).try_normalize()?;
        let flag = if vertices.iter().all(|vertex| vertex.flag == vertices[0].flag) { vertices[0].flag } else { 0 };
        let is_dropped = flag == INTANGIBLE
            || record.flags & SurfaceRecord::NO_FLOORS != 0 && normal.y.abs() > LEVEL
            || record.flags & SurfaceRecord::NO_WALLS != 0 && normal.y.abs() < UPRIGHT;
        let axis = [1, 0, 2].into_iter().min_by_key(|&axis| -cross[axis].abs())?;
        let section = Some(record.section).filter(|&section| section != SurfaceRecord::NO_SECTION);
        let (corners, surface) = (positions(vertices), record.surface);
        (!is_dropped).then_some(Self { corners, normal, axis, section, surface, flag, command })
    }

    fn ground(&self) -> Ground {
        Ground { section: self.section, surface: surface(self.surface) }
    }

    fn is_floor(&self) -> bool {
        self.axis == 1
    }

    /// Whether a line through `point` along the face's axis meets it.
    fn covers(&self, point: Vec3) -> bool {
        let flat = |corner: usize| match (self.axis, self.corners[corner] - point) {
            (0, vector) => vector.yz(),
            (1, vector) => vector.zx(),
            (_, vector) => vector.xy(),
        };
        let (a, b, c) = (flat(0), flat(1), flat(2));
        let sides = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
        sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
    }

    /// How far `point` is in front of the face's plane.
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        self.normal.dot(point - self.corners[0])
    }

    /// The point of a floor's plane with the x and z of `point`.
    pub(crate) fn under(&self, point: Vec3) -> Vec3 {
        point.with_y(point.y - self.distance(point) / self.normal.y)
    }

    pub(crate) fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / 3.0
    }
}

pub(crate) fn positions(vertices: [Vertex; 3]) -> [Vec3; 3] {
    vertices.map(|vertex| point(vertex.position))
}

impl Surfaces for Course {
    fn ground_at(&self, point: [f32; 3]) -> Option<Ground> {
        let point = Vec3::from(point);
        let touching = self.mesh.covering(point).map(|face| (face.distance(point).abs(), face));
        touching.filter(|(gap, _)| *gap <= TOUCHING).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, face)| face.ground())
    }

    fn floors(&self) -> Box<dyn Iterator<Item = ([[f32; 3]; 3], Ground)> + '_> {
        Box::new(self.mesh.floors().map(|face| (face.corners.map(Vec3::into), face.ground())))
    }
}

/// A record of the surface map, with the faces that it gave.
pub(crate) struct MeshPart {
    pub(super) record: SurfaceRecord,
    pub(super) at: Option<SegmentedAddr>,
    pub(super) faces: Range<usize>,
}

/// Adds the triangles of one record of the surface map. Those before a fault stay.
pub(super) fn gather(
    record: &SurfaceRecord,
    segments: &Segments,
    walker: &mut Walker,
    faces: &mut Vec<Face>,
) -> Result<(), ListError> {
    let mut is_full = false;
    walker.triangles(segments, record.list, |command, vertices| {
        is_full = faces.len() == MAX_FACES;
        if !is_full && let Some(face) = Face::new(command, vertices, record) {
            faces.push(face);
        }
    })?;
    if is_full { Err(ListError::TooManyFaces(record.list)) } else { Ok(()) }
}

/// The faces, with an index by position.
///
/// Each strip has a bit for every face that reaches into it, so the faces near a point are the AND of two rows of
/// bits. Unlike a grid of lists, this stays small when faces are large.
pub(crate) struct SurfaceMesh {
    pub(super) faces: Vec<Face>,
    origin: Vec2,
    strips_per_unit: Vec2,
    /// By axis (x, z), then by strip.
    strips: [Vec<Strip>; 2],
}

#[derive(Clone)]
struct Strip {
    /// A bit for each face.
    faces: Vec<u64>,
    /// A bit for each of those words that is not zero, so that a probe passes over 4,096 distant faces at a time.
    words: Vec<u64>,
}

impl Strip {
    fn new(faces: usize) -> Self {
        Self { faces: vec![0; faces.div_ceil(64)], words: vec![0; faces.div_ceil(64 * 64)] }
    }

    fn set_word(&mut self, word: usize, faces: u64) {
        self.faces[word] = faces;
        self.words[word / 64] |= u64::from(faces != 0) << (word % 64);
    }
}

/// The numbers of the bits that two rows both have in one of their words.
fn common_bits(rows: [&[u64]; 2], word: usize) -> impl Iterator<Item = usize> + use<> {
    let remaining =
        std::iter::successors(Some(rows[0][word] & rows[1][word]), |bits| Some(bits & bits.wrapping_sub(1)));
    remaining.take_while(|&bits| bits != 0).map(move |bits| word * 64 + bits.trailing_zeros() as usize)
}

impl SurfaceMesh {
    /// How far beside a wall the camera still finds it.
    const WALL_REACH: f32 = 6.0;

    pub(super) fn new(faces: Vec<Face>) -> Self {
        let bounds = |corners: &mut dyn Iterator<Item = Vec3>| {
            corners.fold((Vec2::MAX, Vec2::MIN), |(low, high), corner| (low.min(corner.xz()), high.max(corner.xz())))
        };
        let (origin, end) = bounds(&mut faces.iter().flat_map(|face| face.corners));
        let strips_per_unit = STRIPS as f32 / (end - origin).max(Vec2::ONE);
        let strips = [(); 2].map(|()| vec![Strip::new(faces.len()); STRIPS]);
        let mut mesh = Self { faces, origin, strips_per_unit, strips };
        for (word, faces) in mesh.faces.chunks(64).enumerate() {
            // A face's bit flips at its first strip and after its last, so a large face costs no more than a small one.
            let mut flips = [[0_u64; STRIPS + 1]; 2];
            for (bit, face) in faces.iter().enumerate() {
                let (low, high) = bounds(&mut face.corners.into_iter());
                let (first, last) = (mesh.strips_at(low - Self::WALL_REACH), mesh.strips_at(high + Self::WALL_REACH));
                for (axis, flips) in flips.iter_mut().enumerate() {
                    flips[first[axis]] ^= 1 << bit;
                    flips[last[axis] + 1] ^= 1 << bit;
                }
            }
            for (strips, flips) in mesh.strips.iter_mut().zip(flips) {
                let mut present = 0;
                for (strip, flip) in strips.iter_mut().zip(flips) {
                    present ^= flip;
                    strip.set_word(word, present);
                }
            }
        }
        mesh
    }

    pub(crate) fn len(&self) -> usize {
        self.faces.len()
    }

    fn strips_at(&self, point: Vec2) -> [usize; 2] {
        ((point - self.origin) * self.strips_per_unit).to_array().map(|strip| (strip as usize).min(STRIPS - 1))
    }

    /// The most work of a probe at `point`, in faces tested. Eight words of the index count as one.
    pub(crate) fn probe_cost(&self, point: Vec3) -> usize {
        let [x, z] = self.strips_at(point.xz());
        let near =
            self.strips[0][x].faces.iter().zip(&self.strips[1][z].faces).map(|(x, z)| (x & z).count_ones() as usize);
        near.len() / 8 + near.sum::<usize>()
    }

    /// The faces near `point` in x and z that cover it, in the mesh's order.
    fn covering(&self, point: Vec3) -> impl Iterator<Item = &Face> {
        let [x, z] = self.strips_at(point.xz());
        let (x, z) = (&self.strips[0][x], &self.strips[1][z]);
        let words = (0..x.words.len()).flat_map(|block| common_bits([&x.words, &z.words], block));
        let indices = words.flat_map(|word| common_bits([&x.faces, &z.faces], word));
        indices.map(|index| &self.faces[index]).filter(move |face| face.covers(point))
    }

    /// The game's probe: the first floor that a ball at `point` touches, or else the nearest one below it.
    pub(crate) fn floor(&self, point: Vec3, radius: f32) -> Option<&Face> {
        // Every floor that the ball touches has a clearance of 0, and the first of equals wins.
        let clearance = |face: &Face| (face.distance(point) - radius).max(0.0);
        self.covering(point)
            .filter(|face| face.is_floor() && face.normal.y >= -LEVEL && face.distance(point) - radius > -THICKNESS)
            .min_by(|a, b| clearance(a).total_cmp(&clearance(b)))
    }

    /// The section of the highest floor below `point` that has one.
    pub(crate) fn section_below(&self, point: Vec3) -> Option<u8> {
        let floors = self.covering(point).filter(|face| face.is_floor() && face.section.is_some());
        let below = floors.map(|face| (face.under(point).y, face.section)).filter(|&(height, _)| height <= point.y);
        below.max_by(|a, b| a.0.total_cmp(&b.0))?.1
    }

    /// Whether `point` is just in front of a wall, or within it.
    pub(crate) fn is_at_wall(&self, point: Vec3) -> bool {
        let reach = Self::WALL_REACH / 2.0 - THICKNESS..Self::WALL_REACH;
        self.covering(point).any(|face| !face.is_floor() && reach.contains(&face.distance(point)))
    }

    /// The floors that face upwards.
    fn floors(&self) -> impl Iterator<Item = &Face> {
        self.faces.iter().filter(|face| face.is_floor() && face.normal.y > 0.0)
    }

    pub(crate) fn floors_of(&self, section: u8) -> impl Iterator<Item = &Face> {
        self.floors().filter(move |face| face.section == Some(section))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn face(corners: [[i16; 3]; 3], flag: u16, section: u8, flags: u16) -> Option<Face> {
        let record = SurfaceRecord { list: Default::default(), surface: 1, section, flags };
        Face::new(record.list, corners.map(|position| Vertex { position, flag, ..Vertex::default() }), &record)
    }

    fn level(y: i16) -> [[i16; 3]; 3] {
        [[0, y, 0], [0, y, 900], [900, y, 0]]
    }

    const WALL: [[i16; 3]; 3] = [[0, 0, 400], [900, 0, 400], [0, 900, 400]];

    #[test]
    fn flags_drop_triangles() {
        let kept = |corners, flag, flags| face(corners, flag, 1, flags).is_some();
        assert!(kept(level(0), 3, SurfaceRecord::NO_WALLS) && kept(WALL, 0, SurfaceRecord::NO_FLOORS));
        assert!(!kept(level(0), 0, SurfaceRecord::NO_FLOORS) && !kept(WALL, 0, SurfaceRecord::NO_WALLS));
        assert!(!kept(level(0), INTANGIBLE, 0) && !kept([[1, 2, 3]; 3], 0, 0));
    }

    #[test]
    fn the_index_finds_what_a_search_of_every_face_does() {
        let tile =
            |index: i16| [[0, 0], [0, 45], [45, 0]].map(|[x, z]| [index % 97 * 30 + x, index % 5, index / 97 * 30 + z]);
        let mesh = SurfaceMesh::new((0..9000).filter_map(|index| face(tile(index), 0, 1, 0)).collect());
        for point in (0..90).map(|step| Vec3::new((step * 23 % 90 * 30 + 5) as f32, 0.0, (step * 30 + 5) as f32)) {
            let expected: Vec<_> =
                mesh.faces.iter().filter(|face| face.covers(point)).map(|face| face.corners).collect();
            assert!(!expected.is_empty() && mesh.covering(point).map(|face| face.corners).eq(expected), "{point}");
        }
    }

    #[test]
    fn probes_tell_storeys_and_walls_apart() {
        let faces =
            [face(level(0), 0, 1, 0), face(level(100), 0, 2, 0), face(level(200), 0, 255, 0), face(WALL, 0, 3, 0)];
        let mesh = SurfaceMesh::new(faces.into_iter().flatten().collect());
        let at = |y| Vec3::new(50.0, y, 50.0);
        let floor_height = |y| mesh.floor(at(y), 3.0).map(|face| face.under(at(y)).y);
        assert_eq!([-20.0, 50.0, 90.0, 500.0].map(floor_height), [None, Some(0.0), Some(100.0), Some(200.0)]);
        assert_eq!([-1.0, 90.0, 500.0].map(|y| mesh.section_below(at(y))), [None, Some(1), Some(2)]);
        assert!(mesh.floor(Vec3::new(800.0, 9.0, 800.0), 3.0).is_none());
        assert!(mesh.is_at_wall(Vec3::new(50.0, 9.0, 404.0)) && !mesh.is_at_wall(Vec3::new(50.0, 9.0, 407.0)));
    }
}
