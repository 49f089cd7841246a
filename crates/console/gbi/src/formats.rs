//! The structures that commands point to, as they lie in RDRAM.

use std::array::from_fn;

#[inline]
fn halves<const N: usize>(bytes: &[u8]) -> [i16; N] {
    from_fn(|index| i16::from_be_bytes([bytes[2 * index], bytes[2 * index + 1]]))
}

fn put_halves(bytes: &mut [u8], halves: &[i16]) {
    for (place, half) in bytes.chunks_exact_mut(2).zip(halves) {
        place.copy_from_slice(&half.to_be_bytes());
    }
}

/// `Vtx`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Vertex {
    /// Model coordinates.
    pub position: [i16; 3],
    /// Unused by the microcode.
    pub flag: u16,
    /// s and t in texels, s10.5.
    pub st: [i16; 2],
    /// Red, green, blue and alpha. Under lighting the first three are a signed normal.
    pub color: [u8; 4],
}

impl Vertex {
    /// Bytes in RDRAM.
    pub const SIZE: usize = 16;

    /// Reads the RDRAM form.
    #[inline]
    pub fn decode(bytes: &[u8; Self::SIZE]) -> Self {
        let [x, y, z, flag, s, t] = halves(bytes);
        Self { position: [x, y, z], flag: flag as u16, st: [s, t], color: from_fn(|index| bytes[12 + index]) }
    }

    /// Gives the RDRAM form.
    pub fn encode(&self) -> [u8; Self::SIZE] {
        let ([x, y, z], [s, t]) = (self.position, self.st);
        let mut bytes = [0; Self::SIZE];
        put_halves(&mut bytes, &[x, y, z, self.flag as i16, s, t]);
        bytes[12..].copy_from_slice(&self.color);
        bytes
    }
}

/// `Mtx`: four rows of s15.16. Points are row vectors, so the last row is the translation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Matrix(pub [[i32; 4]; 4]);

impl Matrix {
    /// Bytes in RDRAM: sixteen whole parts, then sixteen fractions.
    pub const SIZE: usize = 64;
    /// The matrix that changes nothing.
    pub const IDENTITY: Self = Self([[1 << 16, 0, 0, 0], [0, 1 << 16, 0, 0], [0, 0, 1 << 16, 0], [0, 0, 0, 1 << 16]]);

    /// The rows. They are the columns of a library that multiplies column vectors, as glam does.
    pub fn to_floats(&self) -> [[f64; 4]; 4] {
        self.0.map(|row| row.map(|element| f64::from(element) / 65536.0))
    }

    /// Reads the RDRAM form.
    pub fn decode(bytes: &[u8; Self::SIZE]) -> Self {
        let halves: [i16; 32] = halves(bytes);
        let element = |index: usize| i32::from(halves[index]) << 16 | i32::from(halves[16 + index] as u16);
        Self(from_fn(|row| from_fn(|column| element(4 * row + column))))
    }

    /// Gives the RDRAM form.
    pub fn encode(&self) -> [u8; Self::SIZE] {
        let mut bytes = [0; Self::SIZE];
        put_halves(&mut bytes, self.0.map(|row| row.map(|element| (element >> 16) as i16)).as_flattened());
        put_halves(&mut bytes[32..], self.0.map(|row| row.map(|element| element as i16)).as_flattened());
        bytes
    }
}

/// `Vp`: x and y in quarter pixels, depth in 0 to 1023, and an unused fourth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Viewport {
    /// Half the extent.
    pub scale: [i16; 4],
    /// The centre.
    pub translate: [i16; 4],
}

impl Viewport {
    /// Bytes in RDRAM.
    pub const SIZE: usize = 16;
    /// F3DEX3's depth has this many units to one of the others'.
    pub const F3DEX3_DEPTH_UNITS: i16 = 32;

    /// The same viewport as F3DEX3 takes it: with y negated, and in its units of depth.
    pub fn to_f3dex3(mut self) -> Self {
        self.scale[1] = self.scale[1].saturating_neg();
        self.scale[2] = self.scale[2].saturating_mul(Self::F3DEX3_DEPTH_UNITS);
        self.translate[2] = self.translate[2].saturating_mul(Self::F3DEX3_DEPTH_UNITS);
        self
    }

    /// Reads the RDRAM form.
    pub fn decode(bytes: &[u8; Self::SIZE]) -> Self {
        Self { scale: halves(bytes), translate: halves(&bytes[8..]) }
    }

    /// Gives the RDRAM form.
    pub fn encode(&self) -> [u8; Self::SIZE] {
        let mut bytes = [0; Self::SIZE];
        put_halves(&mut bytes, [self.scale, self.translate].as_flattened());
        bytes
    }
}

/// `Light`: a directional light, an ambient light (whose direction is not used) or a look-at direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Light {
    /// Red, green and blue.
    pub color: [u8; 3],
    /// The same again. The microcode lights two vertices at once, and the second gets this copy.
    pub color_copy: [u8; 3],
    /// Towards the light.
    pub direction: [i8; 3],
}

impl Light {
    /// Bytes in RDRAM.
    pub const SIZE: usize = 16;
    /// The SDK's `Ambient` is the first this many of them.
    pub const AMBIENT_SIZE: usize = 8;
    /// Bytes in F3DEX3's `LookAt`, which has no colours.
    pub const LOOK_AT_PAIR_SIZE: usize = 8;

    /// A light whose two colours agree.
    pub const fn new(color: [u8; 3], direction: [i8; 3]) -> Self {
        Self { color, color_copy: color, direction }
    }

    /// Reads the RDRAM form.
    pub fn decode(bytes: &[u8; Self::SIZE]) -> Self {
        let triple = |start: usize| from_fn(|index| bytes[start + index]);
        Self { color: triple(0), color_copy: triple(4), direction: triple(8).map(u8::cast_signed) }
    }

    /// Gives the RDRAM form.
    pub fn encode(&self) -> [u8; Self::SIZE] {
        let mut bytes = [0; Self::SIZE];
        bytes[0..3].copy_from_slice(&self.color);
        bytes[4..7].copy_from_slice(&self.color_copy);
        bytes[8..11].copy_from_slice(&self.direction.map(i8::cast_unsigned));
        bytes
    }
}

/// What the bytes of a [`Light`] mean besides its colours, under `G_LIGHTING_POSITIONAL`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PointLight {
    /// Where it is, in the space that the modelview leads to. A directional light has its direction here.
    pub position: [i16; 3],
    /// `kc`, the attenuation at no distance, in the byte after the colour. A light with none is directional.
    pub constant: u8,
    /// `kl`, the attenuation by the distance, in the byte after the colour's copy.
    pub linear: u8,
    /// `kq`, the attenuation by the square of the distance.
    pub quadratic: u8,
}

impl PointLight {
    /// Reads the RDRAM form of a light.
    pub fn decode(bytes: &[u8; Light::SIZE]) -> Self {
        Self { position: halves(&bytes[8..]), constant: bytes[3], linear: bytes[7], quadratic: bytes[14] }
    }
}
