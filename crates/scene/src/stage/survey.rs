//! Learns from a run of lists where their triangles are, and what they need of the state that they do not set.

use gfxlens_gbi::combiner::Source;
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::other_mode::{self as mode, BlendColor, BlendFactor, Blender, DepthMode};
use gfxlens_gbi::rdp::{self, ImageFormat};
use gfxlens_gbi::{Combiner, Command, GeometryMode, OtherMode};
use gfxlens_rsp::Problem;
use glam::{DVec3, Vec3, Vec4};

use super::start::WHITE;
use super::{Overrides, StartingState};
use crate::Recording;
use crate::recording::{CombinerInputs, Event, Register, RspSetting, Shape, State, in_shares, indices};
use crate::view::bounds;
use crate::view::{Cycles, Layer, Switch};

/// A normal's length is 127, less what rounding takes. Some tools scale to 120 or 128.
const NORMAL_LENGTHS: std::ops::RangeInclusive<f32> = 116.0..=131.0;

/// Lists that run one after the other from one starting state.
#[derive(Clone, Debug)]
pub struct Part {
    /// The lists.
    pub lists: Vec<SegmentedAddr>,
    /// The state.
    pub state: StartingState,
    /// Its triangles in the model's space, after the lists' own matrices.
    pub triangles: Vec<[Vec3; 3]>,
    /// Its vertices, if it draws what only a microcode's binary can, such as lines. Its triangles then leave those out.
    pub loose_vertices: Vec<Vec3>,
    /// When it is drawn among others.
    pub order: Order,
    /// Whether it draws anything. A list that fails may be one that would, and is left for the interpreter to report.
    pub draws: bool,
    /// Whether it has a branch by depth, of which only one way was taken.
    pub branches: bool,
    /// Whether it draws before it sets a combiner.
    pub lacks_material: bool,
    /// The first triangle that has a fog render mode after a list has cleared `G_FOG`, and so is all fog.
    pub lost_in_fog: Option<SegmentedAddr>,
}

/// What blends with the picture, or lies on it, must follow what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    Opaque,
    Mixed,
    Blended,
}

/// What a vertex shows of the state that it was made for.
#[derive(Clone, Copy, Default)]
struct Sample {
    position: Vec3,
    alpha: u8,
    /// Whether its colour bytes look like a normal, if it was loaded before the lists turned lighting on or off.
    is_normal: Option<bool>,
    /// `G_FOG` when it was loaded, if the lists had set or cleared it.
    fog: Option<bool>,
}

/// Counts of triangles, but for the first two, which count their corners.
#[derive(Default)]
struct Evidence {
    normals: usize,
    colors: usize,
    need_two_cycles: usize,
    need_fog: usize,
    need_texturing: usize,
    need_modulating: usize,
    need_palette: usize,
    without_combiner: usize,
    blended: usize,
    without_render_mode: usize,
    // Of those without a render mode:
    with_holes: usize,
    solid: usize,
    see_through: usize,
}

impl Part {
    pub(super) fn of(lists: Vec<SegmentedAddr>, recording: &Recording, overrides: &Overrides) -> Self {
        let (mut evidence, mut samples, mut triangles) = (Evidence::default(), Vec::new(), Vec::new());
        let (mut has_texture, mut has_rectangles, mut branches, mut lost_in_fog) = (false, false, false, None);
        recording.replay(|event, state| match event {
            Event::Command(step, command) => {
                branches |= command.branches_by_depth();
                let loaded = &recording.log.vertices[indices(&step.vertices)];
                samples.extend(loaded.iter().map(|vertex| {
                    Sample::new(recording.place(vertex).as_vec3(), recording.read_vertex(vertex).color, state)
                }));
            }
            Event::Rdp(_, rdp::Command::LoadBlock { .. } | rdp::Command::LoadTile { .. }, _) => has_texture = true,
            Event::Draw(cause, primitive, submitted) => {
                has_rectangles |= primitive.shape != Shape::Triangles;
                for triangle in submitted {
                    let corners =
                        triangle.corners.map(|it| it.vertex.map_or_else(Sample::default, |it| samples[it as usize]));
                    triangles.push(corners.map(|corner| corner.position));
                    evidence.weigh(corners, state, has_texture);
                    if blends_fog(state.other_mode) && corners.iter().all(Sample::is_all_fog) {
                        lost_in_fog = lost_in_fog.or(cause.origin().map(|origin| origin.at.segmented));
                    }
                }
            }
            _ => {}
        });
        let state = evidence.state().overridden(overrides);
        let inherited = if state.layer == Layer::Translucent { evidence.without_render_mode } else { 0 };
        let order = match evidence.blended + inherited {
            0 => Order::Opaque,
            blended if blended < triangles.len() => Order::Mixed,
            _ => Order::Blended,
        };
        let draws = !triangles.is_empty() || has_rectangles || recording.run.error().is_some();
        let needs_binary = recording.run.diagnostics.iter().any(|it| matches!(it.problem, Problem::NeedsBinary { .. }));
        let loose_vertices = if needs_binary { samples.iter().map(|it| it.position).collect() } else { Vec::new() };
        Self {
            lists,
            state,
            triangles,
            loose_vertices,
            order,
            draws,
            branches,
            lacks_material: evidence.without_combiner > 0,
            lost_in_fog,
        }
    }

    /// What a camera must take in: its triangles, and each loose vertex as a triangle without an area.
    pub(super) fn outline(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().copied().chain(self.loose_vertices.iter().map(|&vertex| [vertex; 3]))
    }

    /// The least and the greatest coordinates, unless it draws nothing that has any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        self.outline().next()?;
        Some(bounds(self.outline().flatten().map(Vec3::as_dvec3)).map(DVec3::as_vec3).map(Into::into))
    }
}

impl Sample {
    fn new(position: Vec3, [x, y, z, alpha]: [u8; 4], state: &State) -> Self {
        let length = Vec3::from([x, y, z].map(|it| f32::from(it.cast_signed()))).length();
        let flag = |flag| state.geometry_setter(flag).map(|_| state.geometry_mode.contains(flag));
        let is_normal = flag(GeometryMode::LIGHTING).is_none().then(|| NORMAL_LENGTHS.contains(&length));
        Self { position, alpha, is_normal, fog: flag(GeometryMode::FOG) }
    }

    fn is_all_fog(&self) -> bool {
        self.fog == Some(false) && self.alpha == u8::MAX
    }
}

impl Evidence {
    fn weigh(&mut self, corners: [Sample; 3], state: &State, has_texture: bool) {
        for is_normal in corners.iter().filter_map(|corner| corner.is_normal) {
            self.normals += usize::from(is_normal);
            self.colors += usize::from(!is_normal);
        }
        let (tile, texturing) = match state.rsp_setting(RspSetting::Texture).map(|set| set.value) {
            Some(Command::Texture { tile, on, .. }) => (tile, Some(on)),
            _ => (0, None),
        };
        let modulates = state.combiner.is_none() && has_texture && texturing != Some(false);
        let combiner = state.combiner.unwrap_or(StartingState { modulates, ..StartingState::PLAIN }.combiner());
        let is_textured = combiner.cycle(0).mentions(Source::Texel0) || combiner.cycle(0).mentions(Source::Texel1);
        let format = state.textures.sampled(tile).map(|it| it.tile.value.format).filter(|_| is_textured);
        let modes = state.other_mode;
        self.without_combiner += usize::from(state.combiner.is_none());
        self.need_modulating += usize::from(modulates);
        self.need_texturing += usize::from(is_textured && texturing.is_none());
        self.need_palette += usize::from(format == Some(ImageFormat::ColorIndex) && !state.has_set(mode::TEXTURE_LUT));
        self.need_two_cycles += usize::from(!state.has_set(mode::CYCLE_TYPE) && needs_two_cycles(modes, combiner));
        self.need_fog += usize::from(blends_fog(modes) && corners[0].fog.is_none());
        self.blended += usize::from(modes.depth_mode() == DepthMode::Decal || modes.is_translucent());

        if !state.has_set(mode::RENDER_MODE) {
            let shade = corners.iter().map(|corner| corner.alpha).min().unwrap_or_default();
            let [least, most] = [0.0, 1.0].map(|texel| combined_alpha(combiner, state, texel, shade));
            // An intensity texture's alpha is its brightness, which an opaque surface may pass on without meaning it.
            let is_brightness = format == Some(ImageFormat::Intensity) && least != most;
            self.without_render_mode += 1;
            self.with_holes += usize::from(least < most);
            self.solid += usize::from(most > 0.95 && !is_brightness);
            self.see_through += usize::from((0.05..=0.95).contains(&most));
        }
    }

    /// The state to start from. One state must serve all the triangles, so a layer needs them all to suit it.
    fn state(&self) -> StartingState {
        let all = |count: usize| count > 0 && count == self.without_render_mode;
        let layer = if all(self.see_through) {
            Layer::Translucent
        } else if all(self.solid) && self.with_holes > 0 {
            Layer::CutOut
        } else {
            Layer::Opaque
        };
        StartingState {
            cycles: if self.need_two_cycles > 0 { Cycles::Two } else { Cycles::One },
            lighting: if self.normals > self.colors { Switch::On } else { Switch::Off },
            layer,
            fog: self.need_fog > 0,
            texturing: self.need_texturing > 0,
            modulates: self.need_modulating > 0,
            palette: self.need_palette > 0,
            ..StartingState::PLAIN
        }
    }
}

fn blends_fog(modes: OtherMode) -> bool {
    modes.blender(0).p == BlendColor::Fog && modes.blender(0).a == BlendFactor::ShadeAlpha
}

fn needs_two_cycles(modes: OtherMode, combiner: Combiner) -> bool {
    let blender = modes.blender(0);
    let prepares = blender == Blender::PASS || blender.p == BlendColor::Fog;
    let [first, second] = [combiner.cycle(0), combiner.cycle(1)];
    prepares && blender != modes.blender(1)
        || second.mentions(Source::Combined) && !first.mentions(Source::Combined)
        || first.mentions(Source::Texel1)
}

/// The combiner's alpha, from 0 to 1.
fn combined_alpha(combiner: Combiner, state: &State, texel: f32, shade: u8) -> f32 {
    let of_register = |register| in_shares(state.color(register).unwrap_or(WHITE));
    let mut inputs = CombinerInputs {
        combined: Vec4::ONE,
        texel: Vec4::splat(texel),
        shade: in_shares([shade; 4]),
        primitive: of_register(Register::PrimitiveColor),
        lod_fraction: Vec4::ZERO,
        environment: of_register(Register::EnvironmentColor),
    };
    inputs.combined = inputs.combine(combiner.cycle(0));
    inputs.combine(combiner.cycle(1)).w
}
