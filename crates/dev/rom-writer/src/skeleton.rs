//! Tracks with none of the game's data, but with a list, a table or an array wherever a retail track's description
//! names one.

use std::sync::Arc;

use gfxlens_gbi::COMMAND_SIZE;
use gfxlens_gbi::memory::{Segment, SegmentedAddr};
use gfxlens_mk64::assets::Assets;
use gfxlens_mk64::description::{ById, Place, Track, built_in};
use gfxlens_mk64::formats::{PathPoint, Spawn, SurfaceRecord, TextureRecord, write_array};
use gfxlens_mk64::rom::us;
use gfxlens_mk64::segments::{GEOMETRY_LISTS, OFFSETS, TRACK_DATA};
use gfxlens_scene::{Object, SourceLine, Symbols};

use crate::Build;

const END: [u8; COMMAND_SIZE] = 0xB800_0000_0000_0000_u64.to_be_bytes();
const TEXTURE_ON: [u8; COMMAND_SIZE] = 0xBB00_0001_FFFF_FFFF_u64.to_be_bytes();
/// `G_SETTIMG` for the first texture in segment 3 that is a track's own.
const LOAD_A_TREE: [u8; COMMAND_SIZE] = 0xFD50_0000_0300_9000_u64.to_be_bytes();
/// Stands for the vertices and textures between the objects of segment 6.
const FILLER: u8 = 0x11;
/// Segment 0xD has its models and the trees' palette within this many commands.
const SHARED_COMMANDS: usize = 0x1000;

/// For assets that were not compiled from source.
pub struct NoSymbols;

impl Symbols for NoSymbols {
    fn find(&self, _: &str) -> Option<Object> {
        None
    }

    fn names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        Box::new(std::iter::empty())
    }

    fn locate(&self, _: SegmentedAddr) -> Option<SourceLine> {
        None
    }
}

impl Build {
    /// Each track lists the textures that it does in the game, and has one actor in each array.
    pub fn of_skeletons() -> Self {
        Self::new((0..).map_while(built_in).map(skeleton).collect(), END.repeat(SHARED_COMMANDS))
    }
}

/// Every place that a description names in the track's own segments.
pub fn places(track: &Track) -> Vec<&Place> {
    let actors = track.spawns.iter().chain(&track.fixed);
    let lists = actors.clone().flat_map(|actors| match &actors.lists {
        ById::Any(lists) => vec![lists],
        ById::Each(by_id) => by_id.values().collect(),
    });
    (track.steps().flat_map(|step| step.call.iter().chain(&step.master)))
        .chain(lists.flatten().chain(actors.flat_map(|actors| &actors.at)))
        .chain(track.surface_map.iter().chain(&track.paths).chain(&track.nullify).chain(&track.far_copies))
        .chain(track.surface_lists.iter().map(|(list, _)| list))
        .chain(track.recolour.iter().map(|recolour| &recolour.list))
        .chain(track.relight.iter().map(|relight| &relight.lights))
        .chain(track.scrolls.iter().map(|scroll| &scroll.list))
        .collect()
}

fn addresses<'a>(places: impl IntoIterator<Item = &'a Place>) -> impl Iterator<Item = SegmentedAddr> {
    places.into_iter().filter_map(|place| place.address)
}

fn skeleton(track: &Track) -> Assets {
    let listed = us::BANK.iter().filter(|block| block.tracks >> track.id & 1 == 1);
    let records = listed.map(|it| TextureRecord { block: it.offset, stored_size: 0, decoded_size: it.size as u32 });
    let mut assets = Assets {
        sky: None,
        stored_vertices: Vec::new(),
        segments: [
            (GEOMETRY_LISTS, geometry_lists(track)),
            (TRACK_DATA, END.to_vec()),
            (OFFSETS, write_array(&records.collect::<Vec<_>>())),
        ]
        .into(),
        symbols: Arc::new(NoSymbols),
        key_lines: Default::default(),
        build: Default::default(),
        notes: Vec::new(),
    };
    let mut put = |segment: Segment, offset: usize, bytes: &[u8]| {
        let contents = assets.segments.entry(segment).or_default();
        contents.resize(contents.len().max(offset + bytes.len()), FILLER);
        contents[offset..][..bytes.len()].copy_from_slice(bytes);
    };
    // All places are lists at first, and then the tables and the arrays overwrite theirs.
    for at in addresses(places(track)).filter(|at| at.segment() == TRACK_DATA) {
        put(TRACK_DATA, at.offset() as usize, [LOAD_A_TREE, END].as_flattened());
    }
    let entries = 4 * track.sections.map_or(0, |sections| usize::from(sections.get()));
    for at in addresses(track.steps().flat_map(|step| &step.master)) {
        put(at.segment(), at.offset() as usize, &TRACK_DATA.at(0).0.to_be_bytes().repeat(entries));
    }
    let path = write_array(&[0, -100].map(|z| PathPoint { position: [1, 0, z], section: 1 }));
    let spawns = write_array(&[Spawn { position: [1, 0, -200], id: 0 }]);
    let surfaces = write_array(&[SurfaceRecord { list: GEOMETRY_LISTS.at(0), surface: 1, section: 1, flags: 0 }; 2]);
    let arrays = (addresses(&track.paths).map(|at| (at, &path)))
        .chain(addresses(track.spawns.iter().flat_map(|actors| &actors.at)).map(|at| (at, &spawns)))
        .chain(addresses(&track.surface_map).map(|at| (at, &surfaces)));
    for (at, array) in arrays {
        put(at.segment(), at.offset() as usize - COMMAND_SIZE, &[&END[..], array].concat());
    }
    assets
}

/// Segment 7 at its US size, with as many lists before the last that the game names as the US version has.
fn geometry_lists(track: &Track) -> Vec<u8> {
    let index = |offset: u32| offset as usize / COMMAND_SIZE;
    let mut commands = vec![TEXTURE_ON; track.row.as_ref().map_or(0, |row| index(row.last_command))];
    commands.push(END);
    for at in addresses(places(track)).filter(|at| at.segment() == GEOMETRY_LISTS && at.offset() > 0) {
        commands[index(at.offset()) - 1] = END;
    }
    let (last_named, lists_before) = us::LAST_NAMED_LISTS[usize::from(track.id)];
    let before = &mut commands[..index(last_named)];
    let lacking = lists_before.saturating_sub(before.iter().filter(|&&command| command == END).count());
    for command in before.iter_mut().skip(1).step_by(2).filter(|command| **command != END).take(lacking) {
        *command = END;
    }
    commands.concat()
}
