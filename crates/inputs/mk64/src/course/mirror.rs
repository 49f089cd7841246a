//! Mirror mode for geometry that is not in the game's segments of vertices and lists, but among other data.

use std::collections::BTreeSet;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::{COMMAND_SIZE, Command, Vertex};

use crate::description::Step;
use crate::formats::{CourseVertex, packed};
use crate::lists::Walker;
use crate::script::Loaded;

/// Mirrors each vertex and face that the steps and the surfaces reach, unless its whole segment has been.
pub(super) fn rest(loaded: &mut Loaded, walker: &mut Walker) {
    let called = loaded.track.steps().filter_map(Step::called);
    let masters = loaded.tables.values().flat_map(|table| table.rows.as_flattened()).copied();
    let lists: BTreeSet<_> =
        called.chain(masters).chain(loaded.surfaces.iter().map(|(record, _)| record.list)).collect();
    let (mut vertices, mut commands) = (BTreeSet::new(), BTreeSet::new());
    for list in lists {
        // The interpreter reports a broken list when a frame calls it.
        let _ = walker.walk(&loaded.segments, list, |at, command| {
            if let Command::Vertices { address, count, .. } = command {
                vertices.extend((0..u32::from(count)).map(|index| address.plus(index * Vertex::SIZE as u32)));
            }
            commands.insert(at);
            Ok(())
        });
    }
    let mut mirror = |places: BTreeSet<SegmentedAddr>, size: usize, change: fn(&mut [u8])| {
        for at in places.into_iter().filter(|at| !loaded.mirrored.contains_key(&at.segment())) {
            if let Ok(bytes) = loaded.segments.read_mut(at, size) {
                change(bytes);
            }
        }
    };
    mirror(vertices, Vertex::SIZE, CourseVertex::mirror_expanded);
    mirror(commands, COMMAND_SIZE, packed::mirror);
}
