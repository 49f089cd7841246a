//! What a display-list command means, whichever microcode it was written for.

use crate::memory::{Segment, SegmentedAddr};
use crate::other_mode::{
    AlphaCompare, CycleType, DepthMode, ModeHalf, RENDER_MODE, RenderMode, TextureFilter, TextureLut,
};
use crate::{Combiner, Field, GeometryMode, rdp};

/// One 64-bit command of a display list. A *slot* is an index into the RSP's vertex buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's text covers its operands")]
pub enum Command {
    /// `G_SPNOOP`.
    NoOp,
    /// `G_DL`: runs a list and comes back.
    Call { address: SegmentedAddr },
    /// `G_DL` with `G_DL_NOPUSH`: goes on at another list.
    Branch { address: SegmentedAddr },
    /// `G_ENDDL`.
    End,
    /// `G_CULLDL`: ends the list if slots `first..=last` all lie beyond one plane of the view.
    CullList { first: u16, last: u16 },
    /// `G_BRANCH_Z`: branches to the address held by `RdpHalf1` if the vertex's screen depth (16.16) is below `depth`.
    BranchIfDepth { slot: u16, depth: u32 },
    /// `G_BRANCH_W`: the same, if the whole part of the vertex's clip w is less than `w`.
    BranchIfW { slot: u16, w: u32 },
    /// `G_LOAD_UCODE`: switches microcode. The address of its data is held by `RdpHalf1`.
    LoadMicrocode { text: u32, data_size: u32 },
    /// `G_MW_SEGMENT`.
    SetSegment { segment: Segment, base: u32 },
    /// F3DEX3's `G_RELSEGMENT`: the same, with a base that goes through the segment table first.
    SetRelativeSegment { segment: Segment, base: u32 },

    /// `G_MTX`: loads a [`Matrix`](crate::Matrix), or multiplies by it, into the projection or the modelview.
    Matrix { address: SegmentedAddr, projection: bool, load: bool, push: bool },
    /// `G_POPMTX`: pops `count` modelview matrices.
    PopMatrix { count: u32 },
    /// `G_MV_MATRIX_1` to `_4`: replaces 16 bytes of the combined matrix; `quarter` is 0 to 3.
    ForceMatrixQuarter { quarter: u8, address: SegmentedAddr },
    /// `G_MV_MATRIX`: replaces the combined matrix.
    ForceMatrix { address: SegmentedAddr },
    /// `G_MW_FORCEMTX`: says whether the combined matrix stands, or is to be worked out again.
    KeepCombinedMatrix { keep: bool },
    /// `G_MW_MATRIX`: replaces the four bytes at `offset` in the combined matrix.
    InsertMatrix { offset: u16, value: u32 },
    /// `G_MV_VIEWPORT`: loads a [`Viewport`](crate::Viewport).
    Viewport { address: SegmentedAddr },
    /// `G_MW_PERSPNORM`: the 0.16 factor that brings w into the divider's range.
    PerspectiveNormalize { scale: u16 },
    /// `G_MW_CLIP`: one side of the guard band, in the order -x, -y, +x, +y. The last two hold the ratio negated.
    ClipRatio { side: u8, ratio: i16 },

    /// `G_MV_L0` and up: loads a [`Light`](crate::Light). Lights count from 0; the ambient light follows the last.
    Light { index: u8, address: SegmentedAddr },
    /// `G_MV_LOOKATX` and `G_MV_LOOKATY`: loads a direction for texture generation, in the form of a light.
    LookAt { axis: LookAtAxis, address: SegmentedAddr },
    /// F3DEX3's `G_MV_LIGHT`: loads `count` lights from index `first` on, and then the eight bytes of an ambient light.
    Lights { first: u8, count: u8, address: SegmentedAddr },
    /// F3DEX3's `gsSPLookAt`: loads both directions, in four bytes each.
    LookAtPair { address: SegmentedAddr },
    /// `G_MW_NUMLIGHT`: the number of directional lights.
    LightCount { count: u32 },
    /// `G_MW_LIGHTCOL`: replaces a light's colour, or the copy of it.
    LightColor { index: u16, copy: bool, color: [u8; 4] },
    /// `G_MW_FOG`.
    Fog { multiplier: i16, offset: i16 },
    /// `G_TEXTURE`: `scale` is 0.16, for s and t; `level` is the number of mip levels less one.
    Texture { scale: [u16; 2], level: u8, tile: u8, on: bool },
    /// `G_CLEARGEOMETRYMODE`, `G_SETGEOMETRYMODE` and `G_GEOMETRYMODE`. Only the last can clear and set at once.
    GeometryMode { clear: GeometryMode, set: GeometryMode },
    /// `G_SETOTHERMODE_H` and `_L`: clears `width` bits from `shift` up, then ORs in `data`, which is already in place.
    OtherMode { half: ModeHalf, shift: u8, width: u8, data: u32 },

    /// `G_VTX`: loads `count` of [`Vertex`](crate::Vertex) into the slots from `first` on.
    Vertices { address: SegmentedAddr, first: u8, count: u8 },
    /// `G_MODIFYVTX` and `G_MW_POINTS`: overwrites part of a loaded vertex.
    ModifyVertex { slot: u16, attribute: VertexAttribute, value: u32 },
    /// `G_TRI1`. Flat shading takes the colour of `slots[flat_corner]`; only Fast3D can name a corner other than 0.
    Triangle { slots: [u8; 3], flat_corner: u8 },
    /// `G_TRI2`: `first` is in the first word.
    TrianglePair { first: [u8; 3], second: [u8; 3] },
    /// F3DEX 0.95's `G_QUAD`, which picks its own diagonal.
    Quad { slots: [u8; 4] },
    /// F3DEX3's `gsSPAlphaCompareCull`: drops the triangles whose corners' alphas are all below `threshold` if `mode` is
    /// positive, and all at least that if it is negative.
    CullByAlpha { mode: i16, threshold: u8 },
    /// `G_LINE3D`.
    Line { slots: [u8; 2], width: u8 },

    /// `G_RDPHALF_1`: holds 32 bits for a later command.
    RdpHalf1 { value: u32 },
    /// `G_RDPHALF_2`: sends the held bits and these to the RDP as one word: the second of a texture rectangle.
    RdpHalf2 { value: u32 },
    /// A command that goes on to the RDP.
    Rdp(rdp::Command),

    /// A command of S2DEX's or F3DEX3's own, which only that microcode can carry out. Its [name](crate::Microcode::mnemonic)
    /// says which.
    Extension { word: u64 },
    /// A command of F3DEX3's that is about speed, and changes no picture.
    Hint { word: u64 },
    /// `gsSPDontSkipTexLoadsAcross`: F3DEX3 is to load the next material's textures, though it be the last one again.
    ForgetMaterial { word: u64 },
    /// A `G_MOVEWORD` or `G_MOVEMEM` into a place that none of the commands above stands for.
    OtherMove { word: u64 },
    /// An opcode that this microcode passes over, though others act on it.
    Ignored { word: u64 },
    /// A word that is no command of this microcode.
    Unknown { word: u64 },
}

impl Command {
    /// A `G_TRI1` that every microcode has.
    pub const fn triangle(slots: [u8; 3]) -> Self {
        Self::Triangle { slots, flat_corner: 0 }
    }

    /// `gsSPSetGeometryMode`.
    pub const fn set_geometry_mode(set: GeometryMode) -> Self {
        Self::GeometryMode { clear: GeometryMode::NONE, set }
    }

    /// `gsSPClearGeometryMode`.
    pub const fn clear_geometry_mode(clear: GeometryMode) -> Self {
        Self::GeometryMode { clear, set: GeometryMode::NONE }
    }

    /// The list that a call or an unconditional branch goes to.
    pub const fn target(&self) -> Option<SegmentedAddr> {
        match *self {
            Self::Call { address } | Self::Branch { address } => Some(address),
            _ => None,
        }
    }

    /// The address in its low half, which the RSP resolves through the segment table.
    pub const fn address(&self) -> Option<SegmentedAddr> {
        use rdp::Command::{SetColorImage, SetDepthImage, SetTextureImage};
        match *self {
            Self::Matrix { address, .. }
            | Self::ForceMatrix { address }
            | Self::ForceMatrixQuarter { address, .. }
            | Self::Viewport { address }
            | Self::Light { address, .. }
            | Self::Lights { address, .. }
            | Self::LookAt { address, .. }
            | Self::LookAtPair { address }
            | Self::Vertices { address, .. }
            | Self::Rdp(SetDepthImage { address }) => Some(address),
            Self::Rdp(SetTextureImage { image } | SetColorImage { image }) => Some(image.address),
            _ => self.target(),
        }
    }

    /// Whether it is `G_BRANCH_Z` or `G_BRANCH_W`.
    pub const fn branches_by_depth(&self) -> bool {
        matches!(self, Self::BranchIfDepth { .. } | Self::BranchIfW { .. })
    }

    /// Whether the command after it never runs.
    pub const fn ends_list(&self) -> bool {
        matches!(self, Self::End | Self::Branch { .. })
    }

    /// Sets one field of [`other_mode`](crate::other_mode) to `value`.
    pub const fn other_mode(field: Field, value: u32) -> Self {
        let (half, field) = ModeHalf::of(field);
        Self::OtherMode { half, shift: field.shift, width: field.width, data: field.put(value) as u32 }
    }
}

impl From<rdp::Command> for Command {
    fn from(command: rdp::Command) -> Self {
        Self::Rdp(command)
    }
}

impl From<Combiner> for Command {
    fn from(mode: Combiner) -> Self {
        Self::Rdp(rdp::Command::SetCombine { mode })
    }
}

impl From<RenderMode> for Command {
    fn from(mode: RenderMode) -> Self {
        // Like the SDK's macro, it keeps the bits of the few modes that set the alpha comparison as well.
        Self::OtherMode {
            half: ModeHalf::Low,
            shift: RENDER_MODE.shift,
            width: RENDER_MODE.width,
            data: mode.bits() as u32,
        }
    }
}

macro_rules! commands_of_choices {
    ($($choice:ident),*) => {$(
        impl From<$choice> for Command {
            fn from(choice: $choice) -> Self {
                Self::other_mode($choice::FIELD, choice as u32)
            }
        }
    )*};
}
commands_of_choices!(CycleType, DepthMode, TextureLut, TextureFilter, AlphaCompare);

impl rdp::TextureRectangle {
    /// The three commands of `gsSPTextureRectangle`.
    pub fn to_list(&self) -> [Command; 3] {
        let [first, second] = self.encode();
        [
            rdp::Command::decode(first).into(),
            Command::RdpHalf1 { value: (second >> 32) as u32 },
            Command::RdpHalf2 { value: second as u32 },
        ]
    }
}

/// Which texture coordinate a look-at direction generates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookAtAxis {
    /// Generates s.
    X,
    /// Generates t.
    Y,
}

packed_enum! {
    /// Four bytes of a loaded vertex. The numbers are their offsets.
    pub enum VertexAttribute {
        /// Any offset but the four below.
        Other = 0,
        /// Red, green, blue and alpha.
        Color = 0x10 as "G_MWO_POINT_RGBA",
        /// s and t, already scaled.
        TextureCoordinates = 0x14 as "G_MWO_POINT_ST",
        /// Screen x and y in quarter pixels.
        ScreenPosition = 0x18 as "G_MWO_POINT_XYSCREEN",
        /// Screen depth, 16.16.
        ScreenDepth = 0x1C as "G_MWO_POINT_ZSCREEN",
    }
}
