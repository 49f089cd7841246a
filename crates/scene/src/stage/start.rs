//! The state that a part of the model starts from.

use std::fmt;

use gfxlens_gbi::combiner::Cycle;
use gfxlens_gbi::other_mode::{self as mode, Blender, CycleType, RenderMode, TextureFilter, TextureLut};
use gfxlens_gbi::{Combiner, Command, Field, GeometryMode, Light, rdp};
use glam::{Mat3, Vec3};
use serde::Serialize;

use super::ListBuilder;
use crate::view::{Color, Cull, Cycles, DepthRange, Layer, Switch};

pub(super) const WHITE: [u8; 4] = [u8::MAX; 4];
/// The threshold, for a list that turns the alpha test on.
const BLEND_COLOR: [u8; 4] = [0, 0, 0, 8];
/// Unlike the backdrop, so that what is lost in fog still shows.
const FOG_COLOR: [u8; 4] = [0x80, 0x80, 0x80, 0];
const AMBIENT: [u8; 3] = [0x70; 3];
const DIRECT: [u8; 3] = [0xA0; 3];
/// Towards the light in the camera's space: over the left shoulder.
const TO_LIGHT: Vec3 = Vec3::new(-0.36, 0.6, 0.714);

/// Other modes that do not depend on the model.
const MODES: [(Field, u32); 12] = [
    (mode::ATOMIC_PRIMITIVE, 0),
    (mode::TEXTURE_PERSPECTIVE, 1),
    (mode::TEXTURE_DETAIL, 0),
    (mode::TEXTURE_LOD, 0),
    (mode::TEXTURE_FILTER, TextureFilter::Bilinear as u32),
    (mode::TEXTURE_CONVERT, mode::FILTER_ONLY),
    (mode::CHROMA_KEY, 0),
    (mode::RGB_DITHER, mode::NO_DITHER),
    (mode::ALPHA_DITHER, mode::NO_DITHER),
    (mode::ALPHA_COMPARE_MODE, 0),
    (mode::DEPTH_SOURCE, 0),
    (mode::TEXTURE_LUT, 0),
];

/// What the user says of a stage. What is `None` is inferred from the lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// The cycle type.
    pub cycles: Option<Cycles>,
    /// Whether vertices hold normals.
    pub lighting: Option<Switch>,
    /// The render mode.
    pub layer: Option<Layer>,
    /// Which faces are culled. By default, the back ones.
    pub cull: Option<Cull>,
    /// The colour behind the model.
    pub backdrop: Option<Color>,
    /// The near and far planes of a perspective.
    pub clip: Option<DepthRange>,
}

/// The part of the starting state that depends on the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct StartingState {
    /// The cycle type.
    pub cycles: Cycles,
    /// `G_LIGHTING`.
    pub lighting: Switch,
    /// The render mode.
    pub layer: Layer,
    /// The faces that are culled.
    pub cull: Cull,
    /// `G_FOG`, which makes a fog render mode show no fog until a list sets its range.
    pub fog: bool,
    /// Whether texturing is on.
    pub texturing: bool,
    /// Whether the combiner multiplies shade by the texture, or shows shade alone.
    pub modulates: bool,
    /// Whether texels go through an RGBA16 palette.
    pub palette: bool,
}

impl StartingState {
    /// For lists that say nothing.
    pub(super) const PLAIN: Self = Self {
        cycles: Cycles::One,
        lighting: Switch::Off,
        layer: Layer::Opaque,
        cull: Cull::Back,
        fog: false,
        texturing: false,
        modulates: false,
        palette: false,
    };

    pub(super) fn overridden(self, options: &Overrides) -> Self {
        Self {
            cycles: options.cycles.unwrap_or(self.cycles),
            lighting: options.lighting.unwrap_or(self.lighting),
            layer: options.layer.unwrap_or(self.layer),
            cull: options.cull.unwrap_or(self.cull),
            ..self
        }
    }

    fn render_mode(self) -> RenderMode {
        let both_cycles = match self.layer {
            Layer::Opaque => RenderMode::AA_ZB_OPA_SURF,
            Layer::CutOut => RenderMode::AA_ZB_TEX_EDGE,
            Layer::Translucent => RenderMode::AA_ZB_XLU_SURF,
        };
        if self.cycles == Cycles::One { both_cycles } else { both_cycles.after(Blender::PASS) }
    }

    pub(super) fn combiner(self) -> Combiner {
        let first = if self.modulates { Cycle::MODULATE_WITH_TEXEL_ALPHA } else { Cycle::SHADE };
        Combiner::new([first, if self.cycles == Cycles::One { first } else { Cycle::PASS }])
    }

    /// Sets all that an earlier part may have changed, but for the matrices. `axes` are the camera's, as columns.
    pub(super) fn write(self, list: &mut ListBuilder, axes: Mat3) {
        let culled = match self.cull {
            Cull::Back => GeometryMode::CULL_BACK,
            Cull::Front => GeometryMode::CULL_FRONT,
            Cull::None => GeometryMode::NONE,
        };
        let lighting = if self.lighting == Switch::On { GeometryMode::LIGHTING } else { GeometryMode::NONE };
        let fog = if self.fog { GeometryMode::FOG } else { GeometryMode::NONE };
        list.replace_modes(
            GeometryMode::ZBUFFER | GeometryMode::SHADE | GeometryMode::SHADING_SMOOTH | culled | lighting | fog,
        );
        list.push(Command::Texture { scale: [u16::MAX; 2], level: 0, tile: 0, on: self.texturing });

        list.extend(MODES.map(|(field, value)| Command::other_mode(field, value)));
        if self.palette {
            list.push(TextureLut::Rgba16);
        }
        list.push(if self.cycles == Cycles::Two { CycleType::Two } else { CycleType::One });
        list.push(self.render_mode());
        list.push(self.combiner());
        list.push(rdp::Command::SetPrimitiveColor { min_level: 0, lod_fraction: 0, color: WHITE });
        list.push(rdp::Command::SetEnvironmentColor { color: WHITE });
        list.push(rdp::Command::SetBlendColor { color: BLEND_COLOR });
        list.push(rdp::Command::SetFogColor { color: FOG_COLOR });
        list.push(Command::Fog { multiplier: 0, offset: 0 });

        let light = |color, direction: Vec3| Light::new(color, (direction * 127.0).to_array().map(|it| it as i8));
        for (index, light) in [(0, light(DIRECT, axes * TO_LIGHT)), (1, light(AMBIENT, Vec3::ZERO))] {
            let address = list.store(&light.encode());
            list.push(Command::Light { index, address });
        }
        // The colours are those that the SDK gives the look-at directions.
        list.look_at([light([0; 3], axes.x_axis), light([0, 0x80, 0], axes.y_axis)]);
        list.push(Command::LightCount { count: 1 });
    }
}

/// What differs from a plain start, such as `2-cycle, lighting, cutout`.
impl fmt::Display for StartingState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-cycle, {}", self.cycles, self.layer)?;
        let flags = [
            (self.lighting == Switch::On, "lighting"),
            (self.fog, "fog"),
            (self.texturing, "texturing"),
            (self.modulates, "texture times shade"),
            (self.palette, "palette"),
        ];
        for (_, name) in flags.iter().filter(|(is_on, _)| *is_on) {
            write!(f, ", {name}")?;
        }
        if self.cull == Cull::Back { Ok(()) } else { write!(f, ", cull {}", self.cull) }
    }
}
