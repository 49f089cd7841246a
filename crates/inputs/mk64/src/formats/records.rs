//! Records of a fixed size: vertices, and the arrays that end with a terminator.

use gfxlens_gbi::Vertex;
use gfxlens_gbi::memory::SegmentedAddr;
use serde::Deserialize;

/// A record of an array that ends with a terminator.
pub trait Record: Sized {
    /// What messages call such an array.
    const ARRAY_NAME: &'static str;
    /// Bytes per record.
    const SIZE: usize;
    /// How the terminator begins. Writers fill the rest of it with zeroes.
    const TERMINATOR: &'static [u8];

    /// Reads the first [`SIZE`](Self::SIZE) bytes, which must be there.
    fn read(bytes: &[u8]) -> Self;
    /// Appends the record's bytes.
    fn write(&self, out: &mut Vec<u8>);
}

/// An array that reaches the end of its segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the {array} has no terminator before the end of its segment")]
pub struct Unterminated {
    array: &'static str,
}

/// Reads the records at the start of `bytes`, up to the terminator.
pub fn read_array<R: Record>(bytes: &[u8]) -> Result<Vec<R>, Unterminated> {
    let count = bytes.chunks(R::SIZE).position(|record| record.starts_with(R::TERMINATOR));
    let count = count.ok_or(Unterminated { array: R::ARRAY_NAME })?;
    Ok(bytes.chunks(R::SIZE).take(count).map(R::read).collect())
}

/// The bytes of `records` and their terminator.
pub fn write_array<R: Record>(records: &[R]) -> Vec<u8> {
    let mut out = Vec::new();
    for record in records {
        record.write(&mut out);
    }
    out.extend(R::TERMINATOR);
    out.resize((records.len() + 1) * R::SIZE, 0);
    out
}

fn read_shorts<const N: usize>(bytes: &[u8]) -> [i16; N] {
    std::array::from_fn(|index| i16::from_be_bytes(bytes.as_chunks().0[index]))
}

fn write_shorts(shorts: &[i16], out: &mut Vec<u8>) {
    out.extend(shorts.iter().flat_map(|short| short.to_be_bytes()));
}

pub(crate) fn read_words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    std::array::from_fn(|index| u32::from_be_bytes(bytes.as_chunks().0[index]))
}

/// Arrays of coordinates end at x = -32768.
const COORDINATE_TERMINATOR: &[u8] = &[0x80, 0];

/// A track vertex as it is stored. It has no alpha, and its flag takes the two low bits of red and of green.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CourseVertex {
    /// x, y and z.
    pub position: [i16; 3],
    /// s and t, in 1/32 of a texel.
    pub texture: [i16; 2],
    /// Red, green and blue. The two low bits of red and green are not stored.
    pub color: [u8; 3],
    /// Four bits that only the surface mesh reads.
    pub flag: u8,
}

impl CourseVertex {
    /// Bytes as stored.
    pub const SIZE: usize = 14;
    /// Bytes as the RSP loads it.
    pub const EXPANDED_SIZE: usize = Vertex::SIZE;

    /// Reads a stored vertex.
    pub fn read(bytes: &[u8; Self::SIZE]) -> Self {
        let [x, y, z, s, t] = read_shorts(bytes);
        let [.., red, green, blue, _] = *bytes;
        let flag = red & 3 | (green & 3) << 2;
        Self { position: [x, y, z], texture: [s, t], color: [red & !3, green & !3, blue], flag }
    }

    /// Appends the stored form.
    pub fn write(&self, out: &mut Vec<u8>) {
        let [red, green, blue] = self.color;
        write_shorts(&self.position, out);
        write_shorts(&self.texture, out);
        out.extend([red & !3 | self.flag & 3, green & !3 | self.flag >> 2 & 3, blue, 0]);
    }

    /// Turns stored vertices into those that the RSP loads.
    pub fn expand_all(stored: &[u8]) -> Vec<u8> {
        let stored = stored.as_chunks().0;
        let mut out = Vec::with_capacity(stored.len() * Self::EXPANDED_SIZE);
        for bytes in stored {
            let Self { position, texture: st, color: [red, green, blue], flag } = Self::read(bytes);
            out.extend(Vertex { position, flag: flag.into(), st, color: [red, green, blue, u8::MAX] }.encode());
        }
        out
    }

    /// The stored form of vertices that the RSP loads, if it expands to those very bytes.
    pub(crate) fn store_all(expanded: &[u8]) -> Option<Vec<u8>> {
        let mut stored = Vec::new();
        for bytes in expanded.as_chunks::<{ Self::EXPANDED_SIZE }>().0 {
            let Vertex { position, flag, st: texture, color: [red, green, blue, _] } = Vertex::decode(bytes);
            Self { position, texture, color: [red, green, blue], flag: flag as u8 }.write(&mut stored);
        }
        (Self::expand_all(&stored) == expanded).then_some(stored)
    }

    /// Negates x in vertices that the RSP loads.
    pub(crate) fn mirror_expanded(vertices: &mut [u8]) {
        for [high, low, ..] in vertices.as_chunks_mut::<{ Self::EXPANDED_SIZE }>().0 {
            [*high, *low] = i16::from_be_bytes([*high, *low]).wrapping_neg().to_be_bytes();
        }
    }
}

/// Where a MIO0 block lies, in bytes from the start of the ROM's texture bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct BankOffset(pub u32);

/// An entry of a track's texture list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextureRecord {
    /// The texture's MIO0 block.
    pub block: BankOffset,
    /// Bytes in the ROM.
    pub stored_size: u32,
    /// Bytes in segment 5.
    pub decoded_size: u32,
}

impl TextureRecord {
    /// How many bytes of its block the game copies from the ROM.
    pub(crate) fn fetched_size(&self) -> u32 {
        self.stored_size.checked_next_multiple_of(super::ROM_ALIGNMENT as u32).unwrap_or(u32::MAX)
    }
}

impl Record for TextureRecord {
    const ARRAY_NAME: &'static str = "texture list";
    const SIZE: usize = 16;
    const TERMINATOR: &'static [u8] = &[0; 4];

    fn read(bytes: &[u8]) -> Self {
        let [block, stored_size, decoded_size] = read_words(bytes);
        Self { block: BankOffset(SegmentedAddr(block).offset()), stored_size, decoded_size }
    }

    fn write(&self, out: &mut Vec<u8>) {
        // The top byte marks the bank. It does not mean segment 0xF.
        let words = [0x0F00_0000 | self.block.0, self.stored_size, self.decoded_size, 0];
        out.extend(words.map(u32::to_be_bytes).as_flattened());
    }
}

/// A point of a driving line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathPoint {
    /// x, y and z.
    pub position: [i16; 3],
    /// The section of the floor below, or 255.
    pub section: u16,
}

impl PathPoint {
    pub(crate) fn place(&self) -> glam::Vec3 {
        super::point(self.position)
    }
}

impl Record for PathPoint {
    const ARRAY_NAME: &'static str = "path";
    const SIZE: usize = 8;
    const TERMINATOR: &'static [u8] = COORDINATE_TERMINATOR;

    fn read(bytes: &[u8]) -> Self {
        let [x, y, z, section] = read_shorts(bytes);
        Self { position: [x, y, z], section: section.cast_unsigned() }
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_shorts(&self.position, out);
        out.extend(self.section.to_be_bytes());
    }
}

/// Where an actor stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spawn {
    /// x, y and z.
    pub position: [i16; 3],
    /// Picks the model, where an array has several.
    pub id: i16,
}

impl Record for Spawn {
    const ARRAY_NAME: &'static str = "spawn array";
    const SIZE: usize = 8;
    const TERMINATOR: &'static [u8] = COORDINATE_TERMINATOR;

    fn read(bytes: &[u8]) -> Self {
        let [x, y, z, id] = read_shorts(bytes);
        Self { position: [x, y, z], id }
    }

    fn write(&self, out: &mut Vec<u8>) {
        write_shorts(&self.position, out);
        out.extend(self.id.to_be_bytes());
    }
}

/// A spawn whose y the game overwrites as the actor moves, so that it keeps the height at rest in a fifth number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RestingSpawn(pub Spawn);

impl Record for RestingSpawn {
    const ARRAY_NAME: &'static str = Spawn::ARRAY_NAME;
    const SIZE: usize = 10;
    const TERMINATOR: &'static [u8] = COORDINATE_TERMINATOR;

    fn read(bytes: &[u8]) -> Self {
        let [x, _, z, id, y] = read_shorts(bytes);
        Self(Spawn { position: [x, y, z], id })
    }

    fn write(&self, out: &mut Vec<u8>) {
        self.0.write(out);
        out.extend(self.0.position[1].to_be_bytes());
    }
}

/// An entry of the surface map: what the triangles of one list are to a kart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SurfaceRecord {
    /// The list whose triangles are meant.
    pub list: SegmentedAddr,
    /// Asphalt, grass and so on.
    pub surface: u8,
    /// The section, from 1, or [`NO_SECTION`](Self::NO_SECTION).
    pub section: u8,
    /// [`NO_FLOORS`](Self::NO_FLOORS), [`NO_WALLS`](Self::NO_WALLS) and bits for the physics.
    pub flags: u16,
}

impl SurfaceRecord {
    /// The section of walls, and of everything in an arena.
    pub const NO_SECTION: u8 = 255;
    /// Leaves out the triangles that are nearly level.
    pub const NO_FLOORS: u16 = 0x8000;
    /// Leaves out the triangles that are nearly upright.
    pub const NO_WALLS: u16 = 0x2000;
}

impl Record for SurfaceRecord {
    const ARRAY_NAME: &'static str = "surface map";
    const SIZE: usize = 8;
    const TERMINATOR: &'static [u8] = &[0; 4];

    fn read(bytes: &[u8]) -> Self {
        let [list, rest] = read_words(bytes);
        Self { list: SegmentedAddr(list), surface: bytes[4], section: bytes[5], flags: rest as u16 }
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.list.0.to_be_bytes());
        out.extend([self.surface, self.section]);
        out.extend(self.flags.to_be_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<R: Record + PartialEq + std::fmt::Debug>(record: R, bytes: &[u8]) {
        let records = [record];
        let array = write_array(&records);
        assert_eq!((&array[..R::SIZE], array.len()), (bytes, 2 * R::SIZE));
        assert_eq!(read_array::<R>(&array).unwrap(), records);
        assert_eq!(read_array::<R>(bytes), Err(Unterminated { array: R::ARRAY_NAME }));
    }

    #[test]
    fn records_have_their_stored_bytes() {
        let position = [1, -2, 0x304];
        check(PathPoint { position, section: 5 }, &[0, 1, 0xFF, 0xFE, 3, 4, 0, 5]);
        check(Spawn { position, id: 6 }, &[0, 1, 0xFF, 0xFE, 3, 4, 0, 6]);
        check(RestingSpawn(Spawn { position, id: 6 }), &[0, 1, 0xFF, 0xFE, 3, 4, 0, 6, 0xFF, 0xFE]);
        let surface = SurfaceRecord { list: SegmentedAddr(0x0700_0110), surface: 8, section: 3, flags: 0x8000 };
        check(surface, &[7, 0, 1, 0x10, 8, 3, 0x80, 0]);
        let texture = TextureRecord { block: BankOffset(0x1234), stored_size: 0x56, decoded_size: 0x800 };
        check(texture, &[0x0F, 0, 0x12, 0x34, 0, 0, 0, 0x56, 0, 0, 8, 0, 0, 0, 0, 0]);
    }

    #[test]
    fn a_vertex_keeps_its_flag_in_the_color_until_it_is_expanded() {
        let vertex = CourseVertex { position: [1, 2, 3], texture: [4, 5], color: [0xF0, 0x80, 0x33], flag: 0b1001 };
        let mut stored = Vec::new();
        vertex.write(&mut stored);
        assert_eq!(stored, [0, 1, 0, 2, 0, 3, 0, 4, 0, 5, 0xF1, 0x82, 0x33, 0]);
        let mirrored = [0xFF, 0xFF, 0, 2, 0, 3, 0, 9, 0, 4, 0, 5, 0xF0, 0x80, 0x33, 0xFF];
        let mut expanded = CourseVertex::expand_all(&stored);
        CourseVertex::mirror_expanded(&mut expanded);
        assert_eq!(expanded, mirrored);
        assert_eq!(CourseVertex::expand_all(&stored)[..2], [0, 1]);
    }
}
