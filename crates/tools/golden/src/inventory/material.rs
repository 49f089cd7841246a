//! The state that can affect a primitive.

use gfxlens_gbi::other_mode::{self as mode, CycleType};
use gfxlens_gbi::rdp::{self, Tile, TileRegion};
use gfxlens_gbi::{Combiner, Command, GeometryMode};
use gfxlens_scene::recording::{Cause, Position, Primitive, Register, RspSetting, Sampled, Shape, State};
use xxhash_rust::xxh3::xxh3_64;

use super::aspect::Source;
use super::loading::{AT_LOADING, Loading};
use super::texels::Texels;
use super::uses::Uses;
use super::{Aspect, AspectSet, Inventory, hash_of};

/// The aspects of a primitive's first tile, and those that stand for all its others together.
const OF_TILES: [[Aspect; 4]; 2] = [
    [Aspect::Tile, Aspect::TileSize, Aspect::Texels, Aspect::Palette],
    [Aspect::FurtherTiles, Aspect::FurtherTileSizes, Aspect::FurtherTexels, Aspect::FurtherPalettes],
];

/// The value of each aspect that can affect a primitive, and the command that set it.
#[derive(Clone)]
pub(crate) struct Material {
    pub(crate) used: AspectSet,
    pub(crate) values: [u64; Aspect::COUNT],
    pub(crate) setters: [Option<Position>; Aspect::COUNT],
    /// The values, less any bits that do nothing in this mode.
    pub(super) effects: [u64; Aspect::COUNT],
    /// The bits of a [corner](super::Corner::bytes) that count.
    pub(super) corner_mask: u128,
}

impl Default for Material {
    fn default() -> Self {
        let zeroes = [0; Aspect::COUNT];
        Self { used: AspectSet(0), values: zeroes, setters: [None; Aspect::COUNT], effects: zeroes, corner_mask: 0 }
    }
}

impl Material {
    /// All but the aspects that need more than the state. `loadings` are those of a triangle's corners.
    pub(super) fn read(
        inventory: &Inventory,
        (primitive, state): (Primitive, &State),
        loadings: Option<[&Loading; 3]>,
        texels: &mut Texels,
    ) -> Self {
        let has_guessed_render_mode = inventory.is_guessed(position(state.mode_setter(mode::RENDER_MODE)));
        let (mut material, uses) = (Self::default(), Uses::of(primitive, state, has_guessed_render_mode));
        for &aspect in Aspect::ALL.iter().filter(|&&aspect| uses.plain(aspect, state)) {
            material.read_plain(aspect, state);
        }
        if state.other_mode.cycle_type() == CycleType::One {
            material.drop_idle_cycles(state);
        }
        if uses.texels {
            material.read_textures(inventory, primitive, state, texels);
        }
        match loadings {
            Some(loadings) => material.read_loadings(loadings, &uses),
            None => material.corner_mask = u128::MAX,
        }
        material.forget_guesses(inventory);
        material
    }

    /// Equal for two that have the same effects.
    pub(super) fn hash(&self) -> u64 {
        xxh3_64(self.effects.map(u64::to_be_bytes).as_flattened())
    }

    pub(super) fn set(&mut self, aspect: Aspect, value: u64, setter: Option<Position>) {
        self.used.insert(aspect);
        (self.values[aspect as usize], self.effects[aspect as usize]) = (value, value);
        self.setters[aspect as usize] = setter;
    }

    /// Makes an aspect stand for one more value.
    pub(super) fn add(&mut self, aspect: Aspect, value: u64, setter: Option<Position>) {
        match self.values[aspect as usize] {
            0 => self.set(aspect, value, setter),
            earlier => self.set(aspect, hash_of([earlier, value]), self.setters[aspect as usize]),
        }
    }

    fn read_plain(&mut self, aspect: Aspect, state: &State) {
        let (value, setter) = match aspect.source() {
            Source::Mode(field) => (state.other_mode.get(field).into(), state.mode_setter(field)),
            Source::Flags(flags) => {
                let value = state.geometry_mode.0 & flags.0;
                // Of the two flags for culling, one that is on says more. The back's is the usual one.
                let telling = match (aspect, value) {
                    (Aspect::Culling, 0) => GeometryMode::CULL_BACK,
                    (Aspect::Culling, _) => GeometryMode(value),
                    _ => flags,
                };
                (value.into(), state.geometry_setter(telling))
            }
            Source::Register(register) => {
                let set = state.register(register);
                (set.map_or(0, |set| set.value.encode()), set.map(|set| set.by))
            }
            Source::Derived => return,
        };
        self.set(aspect, value, position(setter));
    }

    /// 1-cycle mode runs the combiner's second setting and the blender's first.
    fn drop_idle_cycles(&mut self, state: &State) {
        let running = state.combiner.unwrap_or_default().cycle(1);
        self.effects[Aspect::Combiner as usize] = Combiner::new([running; 2]).0;
        let idle = [mode::BLEND_P, mode::BLEND_A, mode::BLEND_M, mode::BLEND_B].map(|fields| fields[1]);
        let modes = idle.into_iter().fold(state.other_mode, |modes, field| modes.with(field, 0));
        self.effects[Aspect::RenderMode as usize] = modes.get(mode::RENDER_MODE).into();
    }

    fn read_textures(&mut self, inventory: &Inventory, mut primitive: Primitive, state: &State, texels: &mut Texels) {
        if primitive.shape == Shape::Triangles {
            let texture = state.rsp_setting(RspSetting::Texture);
            let levels = primitive.texture.map_or(0, |(_, levels)| 1 + u64::from(levels));
            self.set(Aspect::Texturing, levels, position(texture.map(|set| set.by)));
            // With texturing off, the RDP still samples the tile, at one point.
            if let (None, Some(Command::Texture { tile, level, .. })) =
                (primitive.texture, texture.map(|set| set.value))
            {
                primitive.texture = Some((tile, level));
            }
        }
        primitive.texture.get_or_insert_default();
        for (order, index) in state.tiles_sampled(primitive).enumerate() {
            let [tile, size, texture, palette] = OF_TILES[order.min(1)];
            let Some(sampled) = state.textures.sampled(index) else {
                self.add(tile, 0, None);
                continue;
            };
            self.add(tile, placeless_tile(&sampled), Some(sampled.tile.by.position));
            let region = state.textures.sizes[usize::from(index)];
            let bounds = effective_bounds(region.map(|set| set.value).unwrap_or_default(), &sampled);
            self.add(size, bounds, position(region.map(|set| set.by)));
            let (of_texels, of_colors) =
                texels.hashes(&sampled, state.has(mode::PALETTE), inventory.recording.scene.rdram());
            self.add(texture, of_texels, position(state.textures.texels_of(&sampled).map(|load| load.image.by)));
            if let Some(colors) = of_colors {
                self.add(palette, colors, position(state.palette_of(&sampled).map(|load| load.image.by)));
            }
        }
    }

    fn read_loadings(&mut self, loadings: [&Loading; 3], uses: &Uses) {
        for (index, aspect) in AT_LOADING.into_iter().enumerate() {
            if loadings.iter().any(|loading| uses.at_loading(aspect, loading)) {
                let [(a, _), (b, _), (c, setter)] = loadings.map(|loading| loading.settings[index]);
                self.set(aspect, if a == b && b == c { a } else { hash_of([a, b, c]) }, setter);
            }
        }
        self.corner_mask = loadings.iter().fold(0, |mask, loading| mask | uses.corner_mask(loading));
    }

    /// Makes each mode that the input has not set count as unknown. The frame's value for it is a guess that follows the
    /// lists, and would put back a mode that an edit has taken out.
    fn forget_guesses(&mut self, inventory: &Inventory) {
        if !inventory.is_guessed(None) {
            return;
        }
        for aspect in self.used.iter().filter(|aspect| aspect.is_mode()) {
            let setter = self.setters[aspect as usize];
            if inventory.is_guessed(setter) {
                self.set(aspect, Aspect::INHERITED, setter);
            }
        }
    }

    /// Images go by the order in which the frame first draws to them, as `number_of` gives it.
    pub(super) fn read_images(&mut self, state: &State, mut number_of: impl FnMut(u32) -> u64) {
        if let Some(set) = state.register(Register::ColorImage)
            && let rdp::Command::SetColorImage { image } = set.value
        {
            let layout = u64::from(image.width) << 8 | (image.format as u64) << 4 | image.size as u64;
            self.set(Aspect::ColorImage, number_of(image.address.0) << 32 | layout, Some(set.by.position));
        }
        if state.other_mode.uses_depth()
            && let Some(set) = state.register(Register::DepthImage)
            && let rdp::Command::SetDepthImage { address } = set.value
        {
            self.set(Aspect::DepthImage, number_of(address.0), Some(set.by.position));
        }
    }
}

fn position(cause: Option<Cause>) -> Option<Position> {
    cause.map(|cause| cause.position)
}

/// A tile's descriptor without what only says where its texels and its palette lie.
fn placeless_tile(sampled: &Sampled) -> u64 {
    rdp::Command::SetTile { index: 0, tile: Tile { line: 0, address: 0, palette: 0, ..sampled.tile.value } }.encode()
}

/// A tile's size without the far end of an axis that wraps.
fn effective_bounds(region: TileRegion, sampled: &Sampled) -> u64 {
    let Tile { s, t, .. } = sampled.tile.value;
    let s_high = if s.clamps() { region.s_high } else { 0 };
    let t_high = if t.clamps() { region.t_high } else { 0 };
    rdp::Command::SetTileSize { region: TileRegion { tile: 0, s_high, t_high, ..region } }.encode()
}
