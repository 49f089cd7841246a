//! Which state, and which bytes of a vertex, can affect a primitive. Whatever is left out here, no test notices.

use gfxlens_gbi::combiner::Source as Input;
use gfxlens_gbi::other_mode::{self as mode, AlphaCompare, BlendColor, BlendFactor, CycleType};
use gfxlens_gbi::{GeometryMode, OtherMode};
use gfxlens_scene::recording::{Primitive, Shape, State};

use super::Aspect;
use super::loading::{Corner, Loading};

/// Which parts of the pipeline have a hand in a primitive's pixels.
pub(super) struct Uses {
    /// Those under which the combiner's inputs are asked about.
    combining_modes: OtherMode,
    /// The RSP sets it up from vertices.
    vertices: bool,
    combiner: bool,
    /// The combiner reads a texel, even if the primitive has no coordinates for it.
    pub(super) texels: bool,
    coordinates: bool,
    shade_color: bool,
    shade_alpha: bool,
    depth: bool,
}

impl Uses {
    /// If the render mode is a guess, the game may draw with one in which alpha counts.
    pub(super) fn of(primitive: Primitive, state: &State, has_guessed_render_mode: bool) -> Self {
        let (modes, combiner) = (state.other_mode, state.combiner.unwrap_or_default());
        let combining_modes = if has_guessed_render_mode {
            modes.with(mode::ALPHA_COMPARE_MODE, AlphaCompare::Threshold as u32)
        } else {
            modes
        };
        let texels = combiner.texels_read(modes).contains(&true);
        let shade_color = combiner.reads(combining_modes, Input::Shade);
        Self {
            combining_modes,
            vertices: primitive.shape == Shape::Triangles,
            combiner: modes.combines(),
            texels,
            coordinates: texels && primitive.texture.is_some(),
            shade_color,
            shade_alpha: shade_color || modes.blender_cycles().any(|cycle| cycle.a == BlendFactor::ShadeAlpha),
            depth: modes.uses_depth(),
        }
    }

    /// For the aspects that are a field, some flags or a register, and act when a primitive is drawn.
    pub(super) fn plain(&self, aspect: Aspect, state: &State) -> bool {
        let modes = state.other_mode;
        let reads = |input| state.combiner.unwrap_or_default().reads(self.combining_modes, input);
        let mixes = |color| modes.blender_cycles().any(|cycle| cycle.mixes(color));
        match aspect {
            Aspect::CycleType | Aspect::RenderMode | Aspect::AlphaCompare | Aspect::Scissor => true,
            Aspect::Combiner | Aspect::ColorDither | Aspect::AlphaDither | Aspect::ChromaKey => self.combiner,
            Aspect::Culling | Aspect::Clipping => self.vertices,
            Aspect::Shade | Aspect::Smooth => self.vertices && self.shade_alpha,
            Aspect::DepthBuffer => self.vertices && self.depth,
            Aspect::DepthSource => self.depth,
            Aspect::PrimitiveDepth => self.depth && modes.has(mode::DEPTH_SOURCE),
            Aspect::TextureLut | Aspect::TextureFilter | Aspect::TextureConvert | Aspect::TextureLod => self.texels,
            Aspect::TexturePerspective | Aspect::TextureDetail => self.texels || reads(Input::LodFraction),
            // It holds the least level of detail too.
            Aspect::PrimitiveColor => reads(Input::Primitive) || self.texels && modes.has(mode::TEXTURE_DETAIL),
            Aspect::EnvironmentColor => reads(Input::Environment),
            Aspect::FogColor => {
                mixes(BlendColor::Fog) || modes.blender_cycles().any(|cycle| cycle.a == BlendFactor::FogAlpha)
            }
            Aspect::BlendColor => mixes(BlendColor::Blend) || modes.alpha_compare() == AlphaCompare::Threshold,
            Aspect::FillColor => modes.cycle_type() == CycleType::Fill,
            Aspect::Convert => {
                reads(Input::Convert) || self.texels && modes.get(mode::TEXTURE_CONVERT) != mode::FILTER_ONLY
            }
            Aspect::KeyRed | Aspect::KeyGreenBlue => reads(Input::Key) || modes.has(mode::CHROMA_KEY),
            _ => false,
        }
    }

    pub(super) fn at_loading(&self, aspect: Aspect, loading: &Loading) -> bool {
        let has = |aspect| loading.get(aspect).0 != 0;
        match aspect {
            Aspect::Lighting => self.shade_color || self.coordinates && has(Aspect::Generation),
            Aspect::Lights => has(Aspect::Lighting) && self.at_loading(Aspect::Lighting, loading),
            Aspect::Generation => self.coordinates && has(Aspect::Lighting),
            Aspect::TextureScale => self.coordinates,
            Aspect::Fog => self.shade_alpha,
            Aspect::FogRange => self.shade_alpha && has(Aspect::Fog),
            _ => true,
        }
    }

    pub(super) fn corner_mask(&self, loading: &Loading) -> u128 {
        let has = |aspect| loading.get(aspect).0 != 0;
        let is_generated =
            has(Aspect::Lighting) && loading.get(Aspect::Generation).0 as u32 & GeometryMode::TEXTURE_GEN.0 != 0;
        let parts = [
            (Corner::POSITION, true),
            (Corner::TEXTURE_COORDINATES, self.coordinates && !is_generated),
            (Corner::COLOR, self.shade_color || self.coordinates && is_generated),
            (Corner::ALPHA, self.shade_alpha && !has(Aspect::Fog)),
        ];
        parts.into_iter().filter(|&(_, counts)| counts).map(|(bits, _)| bits).sum()
    }
}
