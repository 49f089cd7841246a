//! The parts of the state that a primitive is drawn with, each of which one command sets.

use gfxlens_gbi::macros::command_text;
use gfxlens_gbi::{Command, Field, GeometryMode, Microcode, other_mode as mode};
use gfxlens_scene::recording::Register;

/// Where an aspect's value comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// It is this field of the other modes.
    Mode(Field),
    /// It is these bits of the geometry mode.
    Flags(GeometryMode),
    /// It is the word that sets this register.
    Register(Register),
    /// It is worked out, and mostly a hash.
    Derived,
}

/// Aspects that tend to change together. A manifest holds each combination of a group's values once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Group {
    Modes,
    Texture,
    Placement,
}

impl Group {
    pub(crate) const ALL: [Self; 3] = [Self::Modes, Self::Texture, Self::Placement];
}

macro_rules! aspects {
    ($($variant:ident $key:literal $name:literal $group:ident $source:expr,)*) => {
        /// Where several differ at once, the first is taken for the cause of the others. Stored files go by this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Aspect { $($variant),* }

        impl Aspect {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in a manifest.
            pub(crate) fn key(self) -> &'static str {
                match self { $(Self::$variant => $key),* }
            }

            /// Its name in a sentence.
            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            pub(crate) fn group(self) -> Group {
                match self { $(Self::$variant => Group::$group),* }
            }

            pub(super) fn source(self) -> Source {
                match self { $(Self::$variant => $source),* }
            }
        }
    };
}

aspects! {
    Tile "tile" "tile" Texture Source::Derived,
    TileSize "size" "tile size" Texture Source::Derived,
    Texels "texels" "texture" Texture Source::Derived,
    Palette "tlut" "palette" Texture Source::Derived,
    Combiner "cc" "combiner" Modes Source::Register(Register::Combiner),
    RenderMode "rm" "render mode" Modes Source::Mode(mode::RENDER_MODE),
    Texturing "tex" "G_TEXTURE setting" Modes Source::Derived,
    TextureScale "scale" "texture scale" Modes Source::Derived,
    Culling "cull" "face culling" Modes Source::Flags(GeometryMode::CULL_BOTH),
    Lighting "lit" "G_LIGHTING flag" Modes Source::Flags(GeometryMode::LIGHTING),
    Matrix "mtx" "matrix" Placement Source::Derived,
    Lights "lights" "lighting" Placement Source::Derived,
    CycleType "cyc" "cycle type" Modes Source::Mode(mode::CYCLE_TYPE),
    PrimitiveColor "prim" "primitive colour" Modes Source::Register(Register::PrimitiveColor),
    EnvironmentColor "env" "environment colour" Modes Source::Register(Register::EnvironmentColor),
    FogColor "fogc" "fog colour" Modes Source::Register(Register::FogColor),
    BlendColor "blend" "blend colour" Modes Source::Register(Register::BlendColor),
    Fog "fog" "G_FOG flag" Modes Source::Flags(GeometryMode::FOG),
    FogRange "fogr" "fog range" Modes Source::Derived,
    Smooth "smooth" "G_SHADING_SMOOTH flag" Modes Source::Flags(GeometryMode::SHADING_SMOOTH),
    Shade "shade" "G_SHADE flag" Modes Source::Flags(GeometryMode::SHADE),
    DepthBuffer "z" "G_ZBUFFER flag" Modes Source::Flags(GeometryMode::ZBUFFER),
    Clipping "clip" "G_CLIPPING flag" Modes Source::Flags(GeometryMode::CLIPPING),
    Generation "gen" "texture generation" Modes
        Source::Flags(GeometryMode::TEXTURE_GEN.with(GeometryMode::TEXTURE_GEN_LINEAR)),
    TextureLut "lut" "palette mode" Modes Source::Mode(mode::TEXTURE_LUT),
    TextureFilter "tf" "texture filter" Modes Source::Mode(mode::TEXTURE_FILTER),
    TexturePerspective "tp" "texture perspective" Modes Source::Mode(mode::TEXTURE_PERSPECTIVE),
    TextureConvert "tc" "texture conversion" Modes Source::Mode(mode::TEXTURE_CONVERT),
    TextureLod "tl" "texture LOD mode" Modes Source::Mode(mode::TEXTURE_LOD),
    TextureDetail "td" "texture detail mode" Modes Source::Mode(mode::TEXTURE_DETAIL),
    AlphaCompare "ac" "alpha comparison" Modes Source::Mode(mode::ALPHA_COMPARE_MODE),
    DepthSource "zs" "depth source" Modes Source::Mode(mode::DEPTH_SOURCE),
    ColorDither "cd" "colour dither" Modes Source::Mode(mode::RGB_DITHER),
    AlphaDither "ad" "alpha dither" Modes Source::Mode(mode::ALPHA_DITHER),
    ChromaKey "ck" "chroma key mode" Modes Source::Mode(mode::CHROMA_KEY),
    FurtherTiles "tile1" "second tile" Texture Source::Derived,
    FurtherTileSizes "size1" "second tile size" Texture Source::Derived,
    FurtherTexels "texels1" "second texture" Texture Source::Derived,
    FurtherPalettes "tlut1" "second palette" Texture Source::Derived,
    FillColor "fill" "fill colour" Modes Source::Register(Register::FillColor),
    PrimitiveDepth "primz" "primitive depth" Modes Source::Register(Register::PrimitiveDepth),
    Convert "convert" "YUV conversion" Modes Source::Register(Register::Convert),
    KeyRed "keyr" "red key" Modes Source::Register(Register::KeyRed),
    KeyGreenBlue "keygb" "green and blue key" Modes Source::Register(Register::KeyGreenBlue),
    Scissor "scissor" "scissor" Placement Source::Register(Register::Scissor),
    ColorImage "cimg" "colour image" Placement Source::Derived,
    DepthImage "zimg" "depth image" Placement Source::Derived,
    Projection "proj" "projection" Placement Source::Derived,
    PerspectiveScale "persp" "perspective normalisation" Placement Source::Derived,
    Viewport "vp" "viewport" Placement Source::Derived,
    ClipRatio "ratio" "clip ratio" Placement Source::Derived,
    Shape "shape" "kind of primitive" Placement Source::Derived,
    Guard "guard" "G_CULLDL or depth branch" Placement Source::Derived,
    Motion "motion" "animation" Placement Source::Derived,
    Mirroring "mirror" "treatment in mirror mode" Placement Source::Derived,
}

impl Aspect {
    pub(crate) const COUNT: usize = Self::ALL.len();
    /// The value of a mode that a model leaves to its caller.
    pub(crate) const INHERITED: u64 = u64::MAX;

    /// Whether a command gives it outright, with nothing read from memory.
    pub(super) fn is_mode(self) -> bool {
        self.group() == Group::Modes || self == Self::Scissor
    }

    /// Whether its absence means that there is none. That of another means that it cannot affect the primitive.
    pub(crate) fn is_optional(self) -> bool {
        matches!(self, Self::Guard | Self::Motion)
    }

    /// Whether its value stands for texels or colours in texture memory.
    pub(crate) fn is_texels(self) -> bool {
        matches!(self, Self::Texels | Self::Palette | Self::FurtherTexels | Self::FurtherPalettes)
    }

    /// Whether its value stands for a structure that a command points to.
    pub(crate) fn is_data(self) -> bool {
        matches!(self, Self::Matrix | Self::Lights | Self::Projection | Self::Viewport)
    }

    /// A command that would give it a value, unless that is a hash.
    pub(crate) fn command_text(self, value: u64, microcode: Microcode) -> Option<String> {
        if value == Self::INHERITED {
            return None;
        }
        let word = match self.source() {
            Source::Register(_) => value,
            Source::Mode(field) => microcode.encode(&Command::other_mode(field, value as u32)).ok()?,
            Source::Flags(all) if value == 0 => microcode.encode(&Command::clear_geometry_mode(all)).ok()?,
            Source::Flags(_) => microcode.encode(&Command::set_geometry_mode(GeometryMode(value as u32))).ok()?,
            Source::Derived => return None,
        };
        Some(command_text(microcode, word))
    }
}

/// Some aspects, a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct AspectSet(pub(crate) u64);

const _: () = assert!(Aspect::COUNT <= u64::BITS as usize);

impl AspectSet {
    pub(crate) fn insert(&mut self, aspect: Aspect) {
        self.0 |= 1 << aspect as u8;
    }

    pub(crate) fn remove(&mut self, aspect: Aspect) {
        self.0 &= !(1 << aspect as u8);
    }

    pub(crate) fn contains(self, aspect: Aspect) -> bool {
        self.0 >> aspect as u8 & 1 == 1
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Aspect> {
        Aspect::ALL.iter().copied().filter(move |&aspect| self.contains(aspect))
    }
}
