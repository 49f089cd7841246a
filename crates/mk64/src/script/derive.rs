//! Writes the level script of a track that has none of its own.

use super::{Command, SectionTable};
use crate::LoadError;
use crate::assets::Assets;
use crate::course::Binder;
use crate::description::Track;
use crate::formats::{CourseVertex, mio0};
use crate::rom::Rom;
use crate::segments::{ACTOR_TEXTURES, GEOMETRY_LISTS, OFFSETS, SHARED, STORED_GEOMETRY, TRACK_DATA, VERTICES};

/// The script that does what the game does with the track's row of the course table.
pub(crate) fn for_image(rom: &Rom, track: &Track) -> Result<Vec<u8>, LoadError> {
    let (row, layout) = (rom.row(track.id)?, rom.layout());
    let rom_end = u32::try_from(rom.size()).unwrap_or(u32::MAX);
    let mut commands = vec![
        Command::Copy { to: OFFSETS, start: row.offsets.start, end: row.offsets.end },
        Command::DecodeRom { to: TRACK_DATA, start: row.track_data.start, end: row.track_data.end },
        Command::Copy { to: STORED_GEOMETRY, start: row.geometry.start, end: row.geometry.end },
        Command::Decode { to: VERTICES, from: row.vertices },
        Command::ExpandVertices { segment: VERTICES, count: row.vertex_count },
        Command::Unpack { to: GEOMETRY_LISTS, from: row.packed_lists },
        Command::Release { segment: STORED_GEOMETRY },
        Command::TextureBank { base: layout.bank },
        Command::TextureList { at: row.texture_list },
    ];
    // These offsets come from the game's code and not from the table. Where they are wrong, only actors are lost.
    let is_block = |offset| rom.range(offset, rom_end).ok().and_then(mio0::decoded_size).is_some();
    if track.actor_textures().all(|block| is_block(layout.bank.saturating_add(block.0))) {
        commands.extend(track.actor_textures().map(|block| Command::AppendBlock { to: ACTOR_TEXTURES, block }));
    }
    commands.extend(layout.shared.map(|start| Command::DecodeRom { to: SHARED, start, end: rom_end }));
    finish(commands, track, Binder(None))
}

/// The script that binds linked segments as they are, so that symbols and line numbers stay true.
pub(crate) fn for_source(assets: &Assets, track: &Track) -> Result<Vec<u8>, LoadError> {
    let count = u32::try_from(assets.stored_vertices.len() / CourseVertex::SIZE).unwrap_or(u32::MAX);
    let mut commands = vec![Command::Bind { segment: VERTICES }, Command::ExpandVertices { segment: VERTICES, count }];
    commands.extend(assets.segments.keys().map(|&segment| match segment {
        GEOMETRY_LISTS => Command::BindGeometry { segment },
        _ => Command::Bind { segment },
    }));
    finish(commands, track, Binder(Some(&*assets.symbols)))
}

/// Declares what the description places in the loaded segments, and encodes the script.
fn finish(mut commands: Vec<Command>, track: &Track, binder: Binder) -> Result<Vec<u8>, LoadError> {
    for table in track.tables() {
        let at = binder.address(table)?;
        let sections = match binder.size(table) {
            Some(size) => size as usize / SectionTable::ROW_SIZE,
            None => track.sections.map_or(0, |sections| sections.get().into()),
        };
        let count = u8::try_from(sections).ok().filter(|count| (1..u8::MAX).contains(count));
        commands.push(Command::SectionTable { sections: count.ok_or(LoadError::SectionCount { at, sections })?, at });
    }
    for (list, surface) in &track.surface_lists {
        commands.push(Command::SurfaceList { surface: *surface, list: binder.address(list)? });
    }
    if let Some(map) = &track.surface_map {
        commands.push(Command::SurfaceMap { at: binder.address(map)? });
    }
    for path in &track.paths {
        commands.push(Command::Path { at: binder.address(path)? });
    }
    for (index, actors) in track.spawns.iter().enumerate() {
        let item = u8::try_from(index).map_err(|_| LoadError::Description("`spawns` is limited to 256 entries"))?;
        let array = actors.at.as_ref().ok_or(LoadError::Description("each entry of `spawns` needs `at`"))?;
        commands.push(Command::Objects { item, at: binder.address(array)? });
    }
    Ok(commands.into_iter().flat_map(Command::encode).collect())
}
