//! Which lines of a track are in use. It goes by the frames that are drawn and by the addresses in them, and shares no
//! code with the hashes that are under test.

use std::collections::{BTreeMap, BTreeSet};

use gfxlens::{Course, Direction, Recording, SegmentedAddr, View};
use gfxlens_gbi::other_mode::RENDER_MODE;
use gfxlens_gbi::{Command, rdp};
use gfxlens_rsp::Origin;
use gfxlens_scene::contents::Topic;
use gfxlens_scene::recording::{Cause, Event, Register};

use crate::source::Line;

type Addresses = BTreeSet<SegmentedAddr>;

#[derive(Default)]
pub(crate) struct Uses {
    /// Those of lists that draw something.
    pub(crate) calls: Vec<Line>,
    pub(crate) triangles: Vec<Line>,
    pub(crate) vertices: Vec<Line>,
    /// Those that some triangle is drawn with.
    pub(crate) render_modes: Vec<Line>,
    pub(crate) combiners: Vec<Line>,
    pub(crate) texture_images: Vec<Line>,
    /// Loads of what texture memory holds already, in every view.
    pub(crate) needless_loads: Vec<Line>,
    /// With the triangle commands that each one's list runs.
    pub(crate) table_entries: Vec<(Line, Line, Vec<SegmentedAddr>)>,
    pub(crate) surfaces: Vec<Line>,
    pub(crate) path_points: Vec<Line>,
    pub(crate) spawns: Vec<Line>,
    /// The first line of each list that is run, by name.
    pub(crate) lists: BTreeMap<String, Line>,
    /// Those that the track's description names, and that the game changes or looks into.
    pub(crate) described: BTreeSet<String>,
}

#[derive(Default)]
struct Found {
    calls: Addresses,
    triangles: Addresses,
    vertices: Addresses,
    render_modes: Addresses,
    combiners: Addresses,
    texture_images: Addresses,
    needless_loads: Addresses,
    needed_loads: Addresses,
    lists: Addresses,
    /// The triangle commands below each list that the frame calls.
    roots: BTreeMap<SegmentedAddr, Vec<SegmentedAddr>>,
}

fn address(cause: Option<Cause>) -> Option<SegmentedAddr> {
    Some(cause?.origin()?.at.segmented)
}

impl Found {
    fn add(&mut self, recording: &Recording) {
        let (run, mut roots) = (&recording.run, BTreeMap::<_, Vec<_>>::new());
        self.lists.extend(run.calls.visits().iter().map(|visit| visit.list.segmented));
        recording.replay(|event, state| match event {
            Event::Rdp(cause, rdp::Command::LoadBlock { .. }, Some(load)) => {
                let is_needless = state.textures.already_holds(load).is_some();
                if is_needless { &mut self.needless_loads } else { &mut self.needed_loads }
                    .extend(address(Some(cause)));
            }
            Event::Draw(cause, primitive, triangles @ [_, ..]) => {
                let Some(origin) = cause.origin() else { return };
                let callers: Vec<Origin> = run.calls.callers(origin).collect();
                if let Some(Command::Call { address }) =
                    callers.last().map(|&it| it.microcode.decode(recording.cause_at(it).word))
                {
                    roots.entry(address).or_default().push(origin.at.segmented);
                }
                self.calls.extend(callers.iter().map(|call| call.at.segmented));
                self.triangles.insert(origin.at.segmented);
                let vertices = triangles.iter().filter_map(|triangle| recording.vertices_of(triangle)).flatten();
                self.vertices.extend(vertices.map(|vertex| vertex.at.segmented));
                self.render_modes.extend(address(state.mode_setter(RENDER_MODE)));
                self.combiners.extend(address(state.register_setter(Register::Combiner)));
                for tile in state.tiles_sampled(primitive).filter_map(|tile| state.textures.sampled(tile)) {
                    self.texture_images.extend(address(state.textures.texels_of(&tile).map(|load| load.image.by)));
                }
            }
            _ => {}
        });
        self.roots.extend(roots);
    }
}

impl Uses {
    pub(crate) fn of(course: &Course) -> Self {
        let mut found = Found::default();
        for camera in course.every_camera() {
            found.add(&course.scene(&View { camera, ..View::default() }).unwrap().record_unculled());
        }
        let line = |address| course.source_line(address).map(Line::from);
        let lines = |addresses: &mut dyn Iterator<Item = SegmentedAddr>| {
            Vec::from_iter(addresses.filter_map(line).collect::<BTreeSet<_>>())
        };
        let all = |addresses: &Addresses| lines(&mut addresses.iter().copied());

        let mut table_entries = Vec::new();
        for entry in course.table_entries() {
            let index = (u32::from(entry.section) - 1) * Direction::ALL.len() as u32 + entry.direction as u32;
            if let (Some(at), Some(list)) = (line(entry.table.plus(4 * index)), line(entry.list)) {
                table_entries.push((at, list, found.roots.get(&entry.list).cloned().unwrap_or_default()));
            }
        }
        // These only lend the addresses of the records.
        let facts = gfxlens::Level::rest(course).unwrap().facts;
        let of_topic = |topic| facts.iter().filter(move |fact| fact.topic == topic && !fact.spots.is_empty());
        let spots = |topic| lines(&mut of_topic(topic).flat_map(|fact| &fact.spots).filter_map(|spot| spot.at));

        let track = course.track();
        let places = track.steps().filter_map(|step| step.call.as_ref()).chain(&track.nullify).chain(&track.far_copies);
        let places =
            places.chain(track.scrolls.iter().map(|it| &it.list)).chain(track.recolour.iter().map(|it| &it.list));
        let places = places.chain(track.surface_lists.iter().map(|(list, _)| list));
        let models = track.spawns.iter().flat_map(|actors| (0..16).filter_map(|id| actors.lists.get(id))).flatten();
        Self {
            calls: all(&found.calls),
            triangles: all(&found.triangles),
            vertices: all(&found.vertices),
            render_modes: all(&found.render_modes),
            combiners: all(&found.combiners),
            texture_images: all(&found.texture_images),
            needless_loads: lines(&mut found.needless_loads.difference(&found.needed_loads).copied()),
            table_entries,
            surfaces: lines(&mut of_topic(Topic::Surface).filter_map(|fact| fact.at)),
            path_points: spots(Topic::Path),
            spawns: spots(Topic::Spawn),
            lists: all(&found.lists).into_iter().map(|line| (line.array.clone(), line)).collect(),
            described: places.chain(models).filter_map(|place| Some(line(place.address?)?.array)).collect(),
        }
    }
}
