//! Builds an inventory's outline, and notes where each part of it comes from.

use std::cmp::Ordering;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use gfxlens::{Recording, SegmentedAddr};
use gfxlens_rsp::{Origin, VisitId};
use gfxlens_scene::recording::{Cause, Event, Position, TextureLoad};
use gfxlens_scene::view::bounds;
use glam::DVec3;

use super::outline::{Ball, Corners, Item, List, Outline, SpotHashes, TextureName, Values, short_hash};
use super::payload::{Payload, is_stand_in};
use crate::inventory::{Aspect, AspectSet, Group, Inventory, Material, of_settings, of_spot};

/// Where the visits, the primitives and the [`Item::Sets`] of an outline come from, each in the order of the run.
#[derive(Default)]
pub(super) struct Sources {
    pub(super) visits: Vec<VisitSource>,
    pub(super) primitives: Vec<PrimitiveSource>,
    pub(super) sets: Vec<Vec<Setter>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct VisitSource {
    pub(super) start: SegmentedAddr,
    /// The call or the branch that led to it.
    pub(super) called_by: Option<Origin>,
    /// Its last command.
    pub(super) end: Option<Origin>,
}

#[derive(Clone, Copy)]
pub(super) struct PrimitiveSource {
    pub(super) cause: Cause,
    /// Indices into the log's vertices.
    pub(super) vertices: [Option<u32>; 3],
}

impl PrimitiveSource {
    /// In the world.
    pub(super) fn triangle(&self, recording: &Recording) -> Option<[DVec3; 3]> {
        let [a, b, c] = self.vertices.map(|vertex| Some(recording.place(&recording.log.vertices[vertex? as usize])));
        Some([a?, b?, c?])
    }
}

pub(super) struct Setter {
    pub(super) aspects: AspectSet,
    pub(super) cause: Cause,
    pub(super) payload: Option<Payload>,
}

/// A primitive that is yet to be put into its list.
struct Pending {
    source: PrimitiveSource,
    corners: Corners,
    state: Arc<[Arc<Values>; Group::ALL.len()]>,
}

/// A list whose end has not come yet.
#[derive(Default)]
struct Open {
    visit: Option<VisitId>,
    /// An index into [`Sources::visits`].
    source: usize,
    items: Vec<Item>,
    /// The ids of the values that its last primitive had.
    state: [Option<u64>; Group::ALL.len()],
    points: Vec<DVec3>,
}

struct Builder<'a> {
    recording: &'a Recording,
    pending: VecDeque<Pending>,
    /// The commands that some primitive relies on.
    setters: HashMap<Position, AspectSet>,
    /// Where those so far are in [`Sources::sets`].
    placed: HashMap<Position, (usize, usize)>,
    /// The root, and the lists being run.
    stack: Vec<Open>,
    last_command: Option<Origin>,
    sources: Sources,
}

pub(super) fn outline_of(inventory: &Inventory) -> (Outline, Sources) {
    let recording = &inventory.recording;
    let (pending, setters) = primitives_of(inventory);
    let sources = Sources { visits: vec![VisitSource::default()], ..Sources::default() };
    let stack = vec![Open::default()];
    let mut builder =
        Builder { recording, pending, setters, placed: HashMap::new(), stack, last_command: None, sources };
    recording.replay(|event, state| match event {
        Event::Command(step, command) => {
            builder.enter(step.origin);
            builder.add_setter(step.into(), || Payload::of_command(command, state));
        }
        Event::Rdp(_, _, Some(load)) => builder.add_texels(load),
        Event::Rdp(cause @ Cause { position: Position::Stream(_) | Position::Emitted(..), .. }, ..) => {
            builder.add_setter(cause, || None)
        }
        Event::Draw(cause, ..) => builder.add_primitives(cause),
        _ => {}
    });
    while builder.stack.len() > 1 {
        builder.close();
    }
    let root = Arc::new(List::new(String::new(), None, builder.stack.swap_remove(0).items));

    let short = |hash: u64| [0, 8, 16].map(|shift| (hash >> shift) as u8);
    let mut spots = Vec::new();
    for fact in &inventory.contents.facts {
        let (topic, settings) = (fact.topic, short(of_settings(&fact.settings)));
        spots.extend(fact.spots.iter().map(|spot| SpotHashes { topic, settings, spot: short(of_spot(spot)) }));
    }
    let (selection, has_mirrored_copy) = (inventory.contents.selection.clone(), inventory.contents.has_mirrored_copy);
    (Outline { selection, has_mirrored_copy, root, spots }, builder.sources)
}

/// The primitives, and the aspects that they take from each command.
fn primitives_of(inventory: &Inventory) -> (VecDeque<Pending>, HashMap<Position, AspectSet>) {
    let (mut pending, mut setters) = (VecDeque::new(), HashMap::<_, AspectSet>::new());
    let (mut state, mut last_setters) = (None, [None; Aspect::COUNT]);
    inventory.read(|submission| {
        let material = submission.material;
        if submission.has_new_material {
            state = Some(Arc::new(Group::ALL.map(|group| Arc::new(values_of(material, group, &inventory.recording)))));
            for aspect in material.used.iter() {
                let setter = material.setters[aspect as usize];
                if let Some(position) = setter.filter(|_| last_setters[aspect as usize] != setter) {
                    setters.entry(position).or_default().insert(aspect);
                    last_setters[aspect as usize] = setter;
                }
            }
        }
        let source = PrimitiveSource { cause: submission.cause, vertices: submission.corners.map(|it| it.vertex) };
        let corners = submission.corners.map(short_hash);
        if let Some(state) = state.clone() {
            pending.push_back(Pending { source, corners, state });
        }
    });
    (pending, setters)
}

fn values_of(material: &Material, group: Group, recording: &Recording) -> Values {
    let aspects = material.used.iter().filter(|aspect| aspect.group() == group);
    let values = aspects.map(|aspect| (aspect, material.values[aspect as usize])).collect();
    let texture = match material.setters[Aspect::Texels as usize] {
        Some(Position::List(origin)) if group == Group::Texture => {
            let (scene, address) = (&recording.scene, SegmentedAddr(recording.cause_at(origin).word as u32));
            let is_stand_in = is_stand_in(scene, address);
            scene.texture_symbol(address).map(|symbol| TextureName { symbol: one_word(&symbol), is_stand_in })
        }
        _ => None,
    };
    Values::new(group, values, texture)
}

/// A name as a manifest can hold it.
fn one_word(name: &str) -> String {
    name.replace(char::is_whitespace, "_")
}

/// What outlines call the list at an address.
pub(super) fn name_of_list(recording: &Recording, start: SegmentedAddr) -> String {
    recording.scene.source_line(start).map_or_else(|| start.to_string(), |source| one_word(&source.symbol))
}

impl Builder<'_> {
    fn open(&mut self) -> &mut Open {
        self.stack.last_mut().expect("the root is never closed")
    }

    /// Closes the lists that have ended or branched before a command, and opens its own.
    fn enter(&mut self, command: Origin) {
        let (calls, id) = (&self.recording.run.calls, command.visit);
        let visit = calls[id];
        // The list that began a chain of branches stays open for as long as the chain goes on.
        let is_over = |open: VisitId| match calls[open].depth.cmp(&visit.depth) {
            Ordering::Equal => open != id && (calls[open].is_branch || !visit.is_branch),
            deeper => deeper == Ordering::Greater,
        };
        if self.recording.scene.is_own(command) {
            self.stack[0].visit = Some(id);
        }
        while self.stack.len() > 1 && self.open().visit.is_some_and(is_over) {
            self.close();
        }
        if self.open().visit != Some(id) {
            let (source, start) = (self.sources.visits.len(), visit.list.segmented);
            self.sources.visits.push(VisitSource { start, called_by: self.last_command, end: None });
            self.stack.push(Open { visit: Some(id), source, ..Open::default() });
        }
        let source = self.open().source;
        (self.sources.visits[source].end, self.last_command) = (Some(command), Some(command));
    }

    fn close(&mut self) {
        let Some(Open { source, items, points, .. }) = self.stack.pop() else { return };
        let name = name_of_list(self.recording, self.sources.visits[source].start);
        let ball = (!points.is_empty()).then(|| bounds(points.into_iter())).map(|[low, high]| Ball {
            center: low.midpoint(high).to_array().map(|coordinate| coordinate as i32),
            radius: (low.distance(high) / 2.0) as i32,
        });
        self.open().items.push(Item::Call(Arc::new(List::new(name, ball, items))));
    }

    fn add_setter(&mut self, cause: Cause, payload: impl FnOnce() -> Option<Payload>) {
        let Some(&aspects) = self.setters.get(&cause.position) else { return };
        match self.open().items.last_mut() {
            Some(Item::Sets(earlier)) => earlier.0 |= aspects.0,
            _ => {
                self.open().items.push(Item::Sets(aspects));
                self.sources.sets.push(Vec::new());
            }
        }
        let index = self.sources.sets.len() - 1;
        let setters = &mut self.sources.sets[index];
        self.placed.insert(cause.position, (index, setters.len()));
        setters.push(Setter { aspects, cause, payload: payload() });
    }

    /// Texels count as set by the command that points to them.
    fn add_texels(&mut self, load: &TextureLoad) {
        if let Some(&(set, index)) = self.placed.get(&load.image.by.position) {
            self.sources.sets[set][index].payload.get_or_insert_with(|| Payload::of_texels(load));
        }
    }

    fn add_primitives(&mut self, cause: Cause) {
        while let Some(Pending { source, corners, state }) =
            self.pending.pop_front_if(|next| next.source.cause.position == cause.position)
        {
            let triangle = source.triangle(self.recording);
            self.sources.primitives.push(source);
            let open = self.open();
            open.points.extend(triangle.into_iter().flatten());
            for (values, last) in state.iter().zip(&mut open.state) {
                if last.replace(values.id) != Some(values.id) {
                    open.items.push(Item::State(values.clone()));
                }
            }
            match open.items.last_mut() {
                Some(Item::Draws(primitives)) => primitives.push(corners),
                _ => open.items.push(Item::Draws(vec![corners])),
            }
        }
    }
}
