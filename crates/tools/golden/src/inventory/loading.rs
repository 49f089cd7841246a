//! The vertex buffer, and the state that its vertices met when they were loaded.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::{Command, GeometryMode, Light, Vertex, Viewport};
use gfxlens_rsp::{SLOT_NUMBERS, Shading, Step};
use gfxlens_scene::recording::{Cause, Position, RspSetting, State, indices};
use xxhash_rust::xxh3::xxh3_64;

use super::aspect::Source;
use super::{Aspect, Inventory, hash_of};

/// Where look-at X and Y are among [`Shading::lights`], and the first of the others.
const LOOK_AT_X: usize = 0;
const LOOK_AT_Y: usize = 1;
const FIRST_LIGHT: usize = 2;
/// The aspects that act when a vertex is loaded. What is set later does not reach it.
pub(super) const AT_LOADING: [Aspect; 10] = [
    Aspect::Matrix,
    Aspect::Projection,
    Aspect::PerspectiveScale,
    Aspect::Viewport,
    Aspect::Lighting,
    Aspect::Lights,
    Aspect::Generation,
    Aspect::TextureScale,
    Aspect::Fog,
    Aspect::FogRange,
];

/// A corner of a primitive.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Corner {
    /// Its vertex as memory holds it, with a flag of zero, in big-endian order.
    pub(crate) bytes: u128,
    /// A hash of what `G_MODIFYVTX` has done to it, or 0.
    pub(crate) changes: u64,
    /// An index into the log's vertices.
    pub(crate) vertex: Option<u32>,
}

impl Corner {
    pub(super) const POSITION: u128 = 0xFFFF_FFFF_FFFF << 80;
    pub(super) const TEXTURE_COORDINATES: u128 = 0xFFFF_FFFF << 32;
    pub(super) const COLOR: u128 = 0xFFFF_FF00;
    pub(super) const ALPHA: u128 = 0xFF;

    pub(crate) fn of_vertex(bytes: [u8; Vertex::SIZE]) -> Self {
        let all_but_flag = Self::POSITION | Self::TEXTURE_COORDINATES | Self::COLOR | Self::ALPHA;
        Self { bytes: u128::from_be_bytes(bytes) & all_but_flag, ..Self::default() }
    }

    pub(super) fn position(self) -> [i16; 3] {
        Vertex::decode(&self.bytes.to_be_bytes()).position
    }
}

/// The state that some vertices met.
#[derive(Default, PartialEq)]
pub(super) struct Loading {
    /// For each of [`AT_LOADING`], its value and the command that set it.
    pub(super) settings: [(u64, Option<Position>); AT_LOADING.len()],
    /// The command that loaded the modelview matrix, which others may have multiplied since.
    pub(super) matrix_load: Option<Position>,
}

impl Loading {
    pub(super) fn get(&self, aspect: Aspect) -> (u64, Option<Position>) {
        AT_LOADING.iter().position(|&known| known == aspect).map(|index| self.settings[index]).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub(super) corner: Corner,
    pub(super) at: SegmentedAddr,
    /// An index into [`VertexBuffer::loadings`].
    pub(super) loading: usize,
}

pub(super) struct VertexBuffer<'a> {
    inventory: &'a Inventory,
    pub(super) slots: [Slot; SLOT_NUMBERS],
    /// The first is that of a slot which was never loaded.
    pub(super) loadings: Vec<Loading>,
    /// A hash of the last viewport.
    viewport: u64,
    /// The last command that changed a light or their number.
    light_setter: Option<Cause>,
    /// As in a [`Loading`].
    matrix_load: Option<Position>,
    /// The commands that have pushed the matrices on the stack, each with the `matrix_load` that a pop brings back.
    pub(super) pushes: Vec<(Cause, Option<Position>)>,
    /// Whether a command may have changed the state since the last loading was worked out.
    is_stale: bool,
}

impl<'a> VertexBuffer<'a> {
    pub(super) fn new(inventory: &'a Inventory) -> Self {
        Self {
            inventory,
            slots: [Slot::default(); SLOT_NUMBERS],
            loadings: vec![Loading::default()],
            viewport: 0,
            light_setter: None,
            matrix_load: None,
            pushes: Vec::new(),
            is_stale: true,
        }
    }

    pub(super) fn follow(&mut self, step: &Step, command: Command, state: &State) {
        let scene = &self.inventory.recording.scene;
        match command {
            Command::Vertices { first, .. } => self.load(step, first, state),
            Command::ModifyVertex { slot, attribute, value } => {
                let corner = &mut self.slots[usize::from(slot) % SLOT_NUMBERS].corner;
                corner.changes = hash_of([corner.changes, attribute as u64, value.into()]);
            }
            Command::Rdp(_) | Command::Call { .. } | Command::End => {}
            Command::Triangle { .. } | Command::TrianglePair { .. } => {}
            _ => self.is_stale = true,
        }
        match command {
            Command::Viewport { address } => {
                self.viewport = xxh3_64(&scene.rdram().read_or_zero(state.start_of_dma(address), Viewport::SIZE));
            }
            Command::Light { .. }
            | Command::Lights { .. }
            | Command::LookAt { .. }
            | Command::LookAtPair { .. }
            | Command::LightColor { .. }
            | Command::LightCount { .. } => {
                self.light_setter = Some(step.into());
            }
            Command::Matrix { projection: false, load, push, .. } => {
                if push {
                    self.pushes.push((step.into(), self.matrix_load));
                }
                if load {
                    self.matrix_load = Some(Position::List(step.origin));
                }
            }
            Command::PopMatrix { count } => {
                let kept = self.pushes.len().saturating_sub(count as usize);
                if let Some(&(_, matrix_load)) = self.pushes.get(kept) {
                    self.matrix_load = matrix_load;
                }
                self.pushes.truncate(kept);
            }
            _ => {}
        }
    }

    fn load(&mut self, step: &Step, first: u8, state: &State) {
        let recording = &self.inventory.recording;
        let vertices = &recording.log.vertices[indices(&step.vertices)];
        let Some(vertex) = vertices.first() else { return };
        if std::mem::take(&mut self.is_stale) {
            let loading = self.loading(step, state);
            if self.loadings.last() != Some(&loading) {
                self.loadings.push(loading);
            }
        }
        let bytes = recording.scene.rdram().read_or_zero(vertex.at.physical, vertices.len() * Vertex::SIZE);
        let loaded = step.vertices.clone().zip(vertices).zip(bytes.as_chunks().0);
        for (slot, ((index, vertex), &bytes)) in self.slots[first.into()..].iter_mut().zip(loaded) {
            let corner = Corner { vertex: Some(index), ..Corner::of_vertex(bytes) };
            *slot = Slot { corner, at: vertex.at.segmented, loading: self.loadings.len() - 1 };
        }
    }

    fn loading(&self, step: &Step, state: &State) -> Loading {
        let recording = &self.inventory.recording;
        let vertex = &recording.log.vertices[step.vertices.start as usize];
        let (transform, shading) = (recording.transform_of(vertex), &recording.log.shadings[vertex.shading as usize]);
        let setter = |setting| state.rsp_setting(setting).map(|set| set.by);
        // The camera of a frame that gfxlens built is no part of the input.
        let unless_ours = |setting, value: u64| {
            if self.is_set_by_input(setting, state) { (value, setter(setting)) } else { (0, None) }
        };
        let flags = |flags: GeometryMode| (u64::from(state.geometry_mode.0 & flags.0), state.geometry_setter(flags));
        let pair = |[first, second]: [u16; 2]| u64::from(first) << 16 | u64::from(second);
        let read = |aspect: Aspect| match aspect {
            Aspect::Matrix if transform.is_forced => {
                (xxh3_64(&transform.combined.encode()), setter(RspSetting::ForcedMatrix))
            }
            Aspect::Matrix => (xxh3_64(&transform.modelview.encode()), setter(RspSetting::Modelview)),
            Aspect::Projection => unless_ours(RspSetting::Projection, xxh3_64(&transform.projection.encode())),
            Aspect::PerspectiveScale => {
                match state.rsp_setting(RspSetting::PerspectiveNormalize).map(|set| set.value) {
                    Some(Command::PerspectiveNormalize { scale }) => {
                        unless_ours(RspSetting::PerspectiveNormalize, scale.into())
                    }
                    _ => (0, None),
                }
            }
            Aspect::Viewport => unless_ours(RspSetting::Viewport, self.viewport),
            Aspect::Lights => (self.hash_of_lights(shading, state), self.light_setter),
            Aspect::TextureScale => (pair(shading.texture_scale), setter(RspSetting::Texture)),
            Aspect::FogRange => (pair(shading.fog.map(i16::cast_unsigned)), setter(RspSetting::Fog)),
            _ => match aspect.source() {
                Source::Flags(bits) => flags(bits),
                _ => (0, None),
            },
        };
        let settings = AT_LOADING.map(read).map(|(value, by)| (value, by.map(|by| by.position)));
        Loading { settings, matrix_load: self.matrix_load }
    }

    fn is_set_by_input(&self, setting: RspSetting, state: &State) -> bool {
        let origin = state.rsp_setting(setting).and_then(|set| set.by.origin());
        origin.is_some_and(|origin| !self.inventory.recording.scene.is_own(origin))
    }

    fn hash_of_lights(&self, shading: &Shading, state: &State) -> u64 {
        let generates = state.geometry_mode.contains(GeometryMode::TEXTURE_GEN);
        let mut bytes = Vec::new();
        for (index, &light) in shading.lights.iter().enumerate() {
            // Look-at Y serves only to generate coordinates. So does look-at X, unless it has a colour and shines.
            let is_dark = light.color == [0; 3] && light.color_copy == [0; 3];
            let is_idle = !generates && (index == LOOK_AT_Y || index == LOOK_AT_X && is_dark);
            // A frame that gfxlens built aims its lights by its camera.
            let setting = index.checked_sub(FIRST_LIGHT).map_or(RspSetting::LookAt, |it| RspSetting::Light(it as u8));
            let is_ambient = index + 1 == shading.lights.len();
            let direction = if !is_ambient && self.is_set_by_input(setting, state) { light.direction } else { [0; 3] };
            bytes.extend(if is_idle { Light::default() } else { Light { direction, ..light } }.encode());
        }
        for light in &shading.point_lights {
            bytes.extend(light.position.map(i16::to_be_bytes).as_flattened());
            bytes.extend([light.constant, light.linear, light.quadratic]);
        }
        xxh3_64(&bytes)
    }
}
