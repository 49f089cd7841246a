//! Goes through a run, and gives each primitive with its material.

use std::collections::HashSet;

use gfxlens_gbi::{Command, GeometryMode};
use gfxlens_rsp::{DepthBranches, Step, Submitted};
use gfxlens_scene::contents::{Arrangement, OwnCall};
use gfxlens_scene::recording::{Cause, Event, Position, Primitive, Shape, State, indices};
use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_64;

use super::guards::Guards;
use super::loading::{Slot, VertexBuffer};
use super::texels::Texels;
use super::{Aspect, Corner, Inventory, Material, hash_of, of_settings};

/// The RSP picks a quad's diagonal by the camera. These halves stand for both ways.
const HALVES_OF_A_QUAD: [[usize; 3]; 2] = [[0, 1, 2], [2, 3, 0]];

/// Whether a command begins a [loose part](Arrangement::LooseParts), if the frame's own list has it.
pub(crate) fn starts_part(command: Command) -> bool {
    matches!(command, Command::Matrix { projection: true, load: true, .. })
}

/// One primitive.
pub(crate) struct Submission<'a> {
    /// The command that draws it.
    pub(crate) cause: Cause,
    /// A rectangle, or a triangle given as RDP words, has a hash of its words in each corner.
    pub(crate) corners: [Corner; 3],
    pub(crate) material: &'a Material,
    /// Whether the material may differ from that of the primitive before.
    pub(crate) has_new_material: bool,
    /// Whether it is the first of a [loose part](Arrangement::LooseParts).
    pub(crate) starts_part: bool,
}

/// All that a material depends on. While it stays the same, the material need not be worked out again.
#[derive(Clone, Copy, PartialEq)]
struct MaterialKey {
    primitive: Primitive,
    loadings: Option<[usize; 3]>,
    form: Form,
    clip_ratios: [i16; 4],
    guard: Option<(Position, u64)>,
    hiding: u64,
    guard_over_loads: Option<(Position, u64)>,
    mirroring: Mirroring,
}

/// What the kind of its command says of a triangle.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// With the corner that gives a flat shade, or 0.
    Triangle(u8),
    HalfOfAQuad,
}

impl Form {
    fn number(self) -> u64 {
        const NO_CORNER: u64 = 3;
        match self {
            Self::Triangle(flat_corner) => flat_corner.into(),
            Self::HalfOfAQuad => NO_CORNER,
        }
    }
}

/// What mirror mode does to a triangle.
#[derive(Clone, Copy, Default, PartialEq)]
struct Mirroring {
    reflects: [bool; 3],
    reverses: bool,
}

impl Mirroring {
    fn number(self) -> u64 {
        let [a, b, c] = self.reflects.map(u64::from);
        a | b << 1 | c << 2 | u64::from(self.reverses) << 3
    }
}

/// What is known once a whole run has been read.
pub(crate) struct Ending {
    /// The commands that pushed the matrices which are still on the stack.
    pub(crate) unpopped: Vec<Cause>,
    /// The first branch by depth.
    pub(crate) first_branch: Option<Position>,
    /// The most branches by depth that one primitive lay behind.
    pub(super) most_branches: u32,
}

struct Reader<'a, F> {
    inventory: &'a Inventory,
    visit: F,
    buffer: VertexBuffer<'a>,
    texels: Texels,
    guards: Guards,
    /// The command being run, if it is in a list.
    current: Option<(&'a Step, Command)>,
    /// The call of the frame's own list that is under way.
    own_call: Option<OwnCall>,
    clip_ratios: [i16; 4],
    clip_setter: Option<Position>,
    images: IndexSet<u32>,
    /// The triangles so far, where a repeat does not count.
    drawn: HashSet<([(u128, u64); 3], u64)>,
    starts_part: bool,
    key: Option<MaterialKey>,
    material: Material,
    has_new_material: bool,
}

impl Inventory {
    /// Calls `visit` with each primitive, in order.
    pub(crate) fn read(&self, visit: impl FnMut(Submission)) -> Ending {
        let mut reader = Reader {
            inventory: self,
            visit,
            buffer: VertexBuffer::new(self),
            texels: Texels::default(),
            guards: Guards::default(),
            current: None,
            own_call: None,
            clip_ratios: [0; 4],
            clip_setter: None,
            images: IndexSet::new(),
            drawn: HashSet::new(),
            starts_part: false,
            key: None,
            material: Material::default(),
            has_new_material: false,
        };
        let mut steps = self.recording.log.steps.iter();
        self.recording.replay(|event, state| match event {
            Event::Enter => reader.guards.enter(),
            Event::Leave => reader.guards.leave(),
            Event::Command(_, command) => {
                reader.current = steps.next().map(|step| (step, command));
                reader.follow(state);
            }
            Event::Rdp(_, _, Some(load)) => reader.texels.load(load, self.recording.scene.rdram()),
            Event::Rdp(..) => {}
            Event::Draw(cause, primitive, triangles) => reader.draw(cause, primitive, triangles, state),
        });
        Ending {
            unpopped: reader.buffer.pushes.iter().map(|&(push, _)| push).collect(),
            first_branch: reader.guards.first_branch,
            most_branches: reader.guards.most_branches,
        }
    }
}

impl<F: FnMut(Submission)> Reader<'_, F> {
    fn follow(&mut self, state: &State) {
        let Some((step, command)) = self.current else { return };
        let position = Position::List(step.origin);
        self.buffer.follow(step, command, state);
        // Taken one way, a branch leaves no trace but in what is drawn.
        if self.inventory.depth_branches == DepthBranches::BothWays || !command.branches_by_depth() {
            self.guards.follow(position, command, &self.buffer);
        }
        let is_own = self.inventory.recording.scene.is_own(step.origin);
        match command {
            Command::Call { .. } if is_own => self.own_call = self.inventory.own_call(step.origin),
            _ if is_own && starts_part(command) => {
                self.starts_part = self.inventory.contents.arrangement == Arrangement::LooseParts;
            }
            Command::ClipRatio { side, ratio } => {
                self.clip_ratios[usize::from(side) % self.clip_ratios.len()] = ratio;
                self.clip_setter = Some(position);
            }
            _ => {}
        }
    }

    fn draw(&mut self, cause: Cause, primitive: Primitive, triangles: &[Submitted], state: &State) {
        if primitive.shape != Shape::Triangles {
            return self.submit(cause, primitive, None, Form::Triangle(0), state);
        }
        let is_flat = !state.geometry_mode.contains(GeometryMode::SHADING_SMOOTH);
        let flat_corner = match self.current {
            Some((_, Command::Quad { slots })) => {
                for half in HALVES_OF_A_QUAD.into_iter().take(triangles.len()) {
                    self.submit(cause, primitive, Some(half.map(|corner| slots[corner])), Form::HalfOfAQuad, state);
                }
                return;
            }
            Some((_, Command::Triangle { flat_corner, .. })) if is_flat => flat_corner,
            _ => 0,
        };
        for triangle in triangles {
            let slots = triangle.corners.map(|corner| corner.slot);
            self.submit(cause, primitive, Some(slots), Form::Triangle(flat_corner), state);
        }
    }

    fn submit(&mut self, cause: Cause, primitive: Primitive, slots: Option<[u8; 3]>, form: Form, state: &State) {
        let slots = slots.map(|slots| slots.map(|slot| &self.buffer.slots[usize::from(slot)]));
        let corners = slots.map_or_else(|| [self.corner_for_words(cause); 3], |slots| slots.map(|slot| slot.corner));
        let key = MaterialKey {
            primitive,
            loadings: slots.map(|slots| slots.map(|slot| slot.loading)),
            form,
            clip_ratios: self.clip_ratios,
            guard: self.guards.innermost(),
            hiding: self.guards.hiding(slots, &self.buffer),
            guard_over_loads: slots
                .and_then(|slots| self.guards.ended_over_loads(slots, &self.inventory.recording.log)),
            mirroring: slots.map(|slots| self.mirroring(cause, slots)).unwrap_or_default(),
        };
        if self.key != Some(key) {
            self.material = self.material_in(key, cause, state);
            (self.key, self.has_new_material) = (Some(key), true);
        }
        if self.inventory.contents.arrangement == Arrangement::EachOnce
            && !self.drawn.insert((corners.map(|corner| (corner.bytes, corner.changes)), self.material.hash()))
        {
            return;
        }
        let (has_new_material, starts_part) =
            (std::mem::take(&mut self.has_new_material), std::mem::take(&mut self.starts_part));
        (self.visit)(Submission { cause, corners, material: &self.material, has_new_material, starts_part });
    }

    /// For a rectangle, or a triangle that comes as RDP words.
    fn corner_for_words(&self, cause: Cause) -> Corner {
        let item = match (cause.position, self.current) {
            (Position::Stream(item) | Position::Emitted(item, _), _) => Some(item),
            (_, current) => current.and_then(|(step, _)| indices(&step.items).last()),
        };
        let mut words = Vec::new();
        if let Some(item) = item {
            self.inventory.recording.run.stream[item].encode(&mut words);
        }
        Corner { changes: hash_of(words), ..Corner::default() }
    }

    fn mirroring(&self, cause: Cause, slots: [&Slot; 3]) -> Mirroring {
        let (Some(call), Some(origin)) = (self.own_call, cause.origin()) else { return Mirroring::default() };
        let reflects = slots.map(|slot| call.mirrored_vertices.holds(slot.at));
        Mirroring { reflects, reverses: call.mirrored_faces.holds(origin.at.segmented) }
    }

    fn material_in(&mut self, key: MaterialKey, cause: Cause, state: &State) -> Material {
        let MaterialKey { primitive, loadings, form, clip_ratios, hiding, guard_over_loads, mirroring, .. } = key;
        let loadings = loadings.map(|indices| indices.map(|index| &self.buffer.loadings[index]));
        let mut material = Material::read(self.inventory, (primitive, state), loadings, &mut self.texels);
        material.read_images(state, |address| self.images.insert_full(address).0 as u64);

        let microcode = if loadings.is_some() { xxh3_64(cause.microcode.name().as_bytes()) as u16 } else { 0 };
        material.set(Aspect::Shape, u64::from(microcode) << 8 | form.number() << 4 | primitive.shape as u64, None);
        if loadings.is_some() {
            let ratios = clip_ratios.iter().fold(0, |bits, &ratio| bits << 16 | u64::from(ratio.cast_unsigned()));
            material.set(Aspect::ClipRatio, ratios, self.clip_setter);
            // The order of the corners shows only in which face is culled, and in a flat shade.
            let modes = state.geometry_mode;
            let order_counts =
                modes.0 & GeometryMode::CULL_BOTH.0 != 0 || !modes.contains(GeometryMode::SHADING_SMOOTH);
            material.set(Aspect::Mirroring, mirroring.number(), None);
            if !order_counts {
                material.effects[Aspect::Mirroring as usize] = Mirroring { reverses: false, ..mirroring }.number();
            }
        }
        self.guards.add_to(&mut material, hiding, guard_over_loads);
        let [first_tile, further_tiles] =
            [Aspect::TileSize, Aspect::FurtherTileSizes].map(|it| material.setters[it as usize]);
        for setter in [first_tile, further_tiles, loadings.and_then(|[.., last]| last.matrix_load)] {
            let Some(setter @ Position::List(origin)) = setter else { continue };
            for (_, motion) in self.inventory.contents.motions.iter().filter(|(at, _)| *at == origin.at.physical) {
                material.add(Aspect::Motion, of_settings(&motion.settings), Some(setter));
            }
        }
        material
    }
}
