//! Writes the level script of a track that has a description in its place.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::{Direction, Symbols};

use super::routines::SPAWNERS;
use super::{Command, Count, DeriveError, MatrixKind, Role, Script, ScriptError, SectionTable, Text};
use crate::assets::Assets;
use crate::description::{
    Actors, ById, DescriptionError, Directions, Fog, ModelView, Object, Pass, Place, Step, Track, Views,
};
use crate::formats::CourseVertex;
use crate::rom::Rom;
use crate::segments::{ACTOR_TEXTURES, GEOMETRY_LISTS, OFFSETS, SHARED, STORED_GEOMETRY, TRACK_DATA, VERTICES};

/// The game leaves lighting on for the opaque pass, and then every retail track turns it off.
const CLEAR_LIGHTING: Command = Command::Gfx { high: 0xB600_0000, low: 0x0002_0000 };
const ASPHALT: u8 = 1;

/// Actors that are missing from the picture.
pub(crate) struct LeftOut {
    /// What they are, such as "item boxes".
    pub(crate) what: &'static str,
    /// What the input lacks.
    pub(crate) cause: String,
}

pub(crate) struct Derived {
    pub(crate) script: Script,
    /// The actors whose models the source does not define.
    pub(crate) left_out: Vec<LeftOut>,
}

/// The script that does what the game does with the track's row of the course table.
pub(crate) fn for_image(rom: &Rom, track: &Track) -> Result<Derived, DeriveError> {
    let (row, layout) = (rom.row(track.id)?, rom.layout());
    let rom_end = u32::try_from(rom.size()).unwrap_or(u32::MAX);
    let mut loads = vec![
        Command::Copy { segment: OFFSETS, start: row.offsets.start, end: row.offsets.end },
        Command::DecodeRom { segment: TRACK_DATA, start: row.track_data.start, end: row.track_data.end },
        Command::Copy { segment: STORED_GEOMETRY, start: row.geometry.start, end: row.geometry.end },
        Command::Decode { segment: VERTICES, from: row.vertices },
        Command::Expand { segment: VERTICES, count: Count(row.vertex_count) },
        Command::Unpack { segment: GEOMETRY_LISTS, from: row.packed_lists },
        Command::Release { segment: STORED_GEOMETRY },
        Command::Bank { start: layout.bank },
        Command::TextureList { at: row.texture_list },
    ];
    // These offsets come from the description and not from the table. Where they are wrong, only actors are lost.
    if track.actor_textures().all(|block| rom.has_block_at(layout.bank.saturating_add(block.0))) {
        loads.extend(
            track.actor_textures().map(|block| Command::Append { segment: ACTOR_TEXTURES, bank_offset: block.0 }),
        );
    }
    if let Some(start) = layout.shared {
        loads.push(Command::DecodeRom { segment: SHARED, start, end: rom_end });
    }
    Writer { track, symbols: None, commands: Vec::new() }.finish(loads)
}

/// Whether a script from [`for_image`] has failed on what the ROM's own tables name, before any address of the
/// description was used.
pub(crate) fn fails_in_loading(script: &Script, error: &ScriptError) -> bool {
    let mut end = 0;
    let failed = script.commands().iter().find(|command| {
        end += command.encode().len();
        end > error.offset
    });
    failed.is_some_and(Command::is_load)
}

/// The script that binds linked segments as they are, so that symbols and line numbers stay true.
pub(crate) fn for_source(assets: &Assets, track: &Track) -> Result<Derived, DeriveError> {
    let mut loads = Vec::new();
    if !assets.stored_vertices.is_empty() {
        let count = Count((assets.stored_vertices.len() / CourseVertex::SIZE) as u32);
        loads.extend([Command::Bind { segment: VERTICES }, Command::Expand { segment: VERTICES, count }]);
    }
    for &segment in assets.segments.keys() {
        loads.push(Command::Bind { segment });
        match segment {
            VERTICES => loads.push(Command::MirrorVertices { segment }),
            GEOMETRY_LISTS => loads.push(Command::MirrorFaces { segment }),
            _ => {}
        }
    }
    let track = &Track { sky: assets.sky.unwrap_or(track.sky), ..track.clone() };
    Writer { track, symbols: Some(&*assets.symbols), commands: Vec::new() }.finish(loads)
}

pub(super) fn names_and_models(track: &Track, symbols: Option<&dyn Symbols>) -> Result<Vec<Command>, DeriveError> {
    let mut writer = Writer { track, symbols, commands: Vec::new() };
    writer.names()?;
    writer.models()?;
    Ok(writer.commands)
}

/// The commands that define one of a track's actors.
pub(super) fn actor(
    track: &Track,
    actors: &Actors,
    symbols: Option<&dyn Symbols>,
) -> Result<Vec<Command>, DeriveError> {
    let mut writer = Writer { track, symbols, commands: Vec::new() };
    writer.actor(actors)?;
    Ok(writer.commands)
}

/// Goes by symbol where there are symbols, and otherwise by address.
pub(super) fn address(place: &Place, symbols: Option<&dyn Symbols>) -> Result<SegmentedAddr, DeriveError> {
    if let (Some(symbol), Some(symbols)) = (&place.symbol, symbols) {
        return Ok(place.object_in(symbols).ok_or_else(|| DeriveError::MissingSymbol(symbol.name.clone()))?.address);
    }
    Ok(place.address.ok_or(DescriptionError::Rule("an image has no symbols, so each place needs an address"))?)
}

struct Writer<'a> {
    track: &'a Track,
    symbols: Option<&'a dyn Symbols>,
    commands: Vec<Command>,
}

impl Writer<'_> {
    fn finish(mut self, loads: Vec<Command>) -> Result<Derived, DeriveError> {
        self.names()?;
        self.commands.extend(loads);
        self.ground()?;
        self.surroundings()?;
        self.models()?;
        self.patches()?;
        self.passes()?;
        let mut left_out = self.all_actors()?;
        left_out.extend(super::describe::moving_things(self.track, self.symbols, &mut self.commands)?);
        // Only what the binary form can hold is run, so that a printed script does the same.
        let script = Script::from_bytes(&Script::from_iter(self.commands).to_bytes());
        let script = script.map_err(|error| DeriveError::Unscriptable(error.fault))?;
        Ok(Derived { script, left_out })
    }

    /// Adds a command about a place.
    fn at(&mut self, place: &Place, command: impl FnOnce(SegmentedAddr) -> Command) -> Result<(), DeriveError> {
        self.commands.push(command(address(place, self.symbols)?));
        Ok(())
    }

    fn at_each<'p>(
        &mut self,
        places: impl IntoIterator<Item = &'p Place>,
        command: impl Fn(SegmentedAddr) -> Command,
    ) -> Result<(), DeriveError> {
        for place in places {
            self.at(place, &command)?;
        }
        Ok(())
    }

    fn names(&mut self) -> Result<(), DeriveError> {
        let text =
            |text| Text::new(text).ok_or(DescriptionError::Rule("`name` and `dir` take one line of up to 248 bytes"));
        self.commands.extend([
            Command::Name { text: text(&self.track.name)? },
            Command::FileName { text: text(&self.track.dir)? },
        ]);
        Ok(())
    }

    fn ground(&mut self) -> Result<(), DeriveError> {
        let track = self.track;
        for &(ref list, surface) in &track.surface_lists {
            self.at(list, |list| Command::SurfaceList { surface, list })?;
        }
        if track.sources.is_some() && track.surface_lists.is_empty() && track.surface_map.is_none() {
            for list in track.opaque.iter().filter_map(|step| step.call.as_ref()) {
                self.at(list, |list| Command::SurfaceList { surface: ASPHALT, list })?;
            }
        }
        self.at_each(&track.surface_map, |at| Command::SurfaceMap { at })?;
        self.at_each(&track.paths, |at| Command::Path { at })
    }

    fn surroundings(&mut self) -> Result<(), DeriveError> {
        let &Track { near, far, sky: [top, above, below, bottom], start, banner, ref models, .. } = self.track;
        self.commands.extend([Command::Clip { near, far }, Command::Sky { top, above, below, bottom }]);
        if let Some(start) = start {
            self.commands.push(Command::Start { yaw: start.yaw, xyz: start.pos });
            self.commands.extend(start.clear_behind.then_some(Command::StartClearBehind {}));
        }
        if let Some(banner) = banner {
            let lists = if banner.fog.is_some() { &models.fogged_banner } else { &models.banner };
            let missing =
                DescriptionError::Rule("`banner` needs `models.banner`, or with `fog`, `models.fogged_banner`");
            let [front, back] = lists.as_ref().ok_or(missing)?;
            let front = address(front, self.symbols)?;
            self.at(back, |back| Command::Banner { xyz: banner.pos, front, back })?;
            if let Some(color) = banner.fog {
                self.commands.push(Command::BannerFog { colour: color });
            }
        }
        Ok(())
    }

    fn models(&mut self) -> Result<(), DeriveError> {
        let models = &self.track.models;
        for (role, place) in [
            (Role::Palette, &models.palette),
            (Role::Shadow, &models.shadow),
            (Role::ItemBox, &models.item_box),
            (Role::QuestionMark, &models.question_mark),
            (Role::ItemBoxShadow, &models.item_box_shadow),
        ] {
            self.at_each(place, |at| Command::Model { role, at })?;
        }
        Ok(())
    }

    fn patches(&mut self) -> Result<(), DeriveError> {
        let track = self.track;
        self.at_each(&track.nullify, |list| Command::Nullify { list })?;
        // Only maps care for these, so source that has dropped one still loads.
        for list in &track.far_copies {
            let _ = self.at(list, |list| Command::FarCopy { list });
        }
        for it in &track.recolour {
            self.at(&it.list, |list| match it.rgb {
                Some(color) => Command::Recolour { alpha: it.alpha, list, colour: color },
                None => Command::Fade { alpha: it.alpha, list },
            })?;
        }
        for it in &track.relight {
            self.at(&it.lights, |lights| Command::Relight { lights, xyz: it.direction })?;
        }
        for it in &track.scrolls {
            let command =
                |list| if it.jitter { Command::Jitter { list } } else { Command::Scroll { step: it.step, list } };
            self.at(&it.list, command)?;
        }
        Ok(())
    }

    fn passes(&mut self) -> Result<(), DeriveError> {
        let track = self.track;
        let is_own = track.sources.is_some();
        self.commands.push(Command::Pass { pass: Pass::Opaque });
        if is_own {
            self.commands.push(CLEAR_LIGHTING);
        }
        if let Some(Fog { color, from, to }) = track.fog {
            self.commands.push(Command::Fog { from, to, colour: color });
        }
        for step in &track.opaque {
            self.step(step)?;
        }
        for &Object { ref list, pos, rotation, scale } in &track.objects {
            self.at(list, |list| Command::Object { list, xyz: pos, scale_xyz: scale.0, turn_xyz: rotation })?;
        }
        if !track.translucent.is_empty() {
            self.commands.push(Command::Pass { pass: Pass::Translucent });
        }
        for step in &track.translucent {
            self.step(step)?;
        }
        if is_own {
            self.commands.push(Command::MirrorRest {});
        }
        Ok(())
    }

    /// Each action becomes a step of its own, with all the conditions.
    fn step(&mut self, step: &Step) -> Result<(), DeriveError> {
        let mut actions = Vec::new();
        if let Some(words) = step.cmd {
            actions.push(Command::Gfx { high: (words.0 >> 32) as u32, low: words.0 as u32 });
        }
        match step.matrix {
            Some(ModelView::Identity) => actions.push(Command::Matrix { kind: MatrixKind::Identity, height: 0.0 }),
            Some(ModelView::Tide(height)) => actions.push(Command::Matrix { kind: MatrixKind::Tide, height }),
            Some(ModelView::UnderCamera(height)) => {
                actions.push(Command::Matrix { kind: MatrixKind::UnderCamera, height })
            }
            Some(ModelView::Placed { .. }) | None => {}
        }
        if let Some(list) = &step.call {
            actions.push(Command::Draw { list: address(list, self.symbols)? });
        }
        if let Some(table) = &step.master {
            actions.push(self.master(table)?);
        }
        for action in actions {
            self.commands.push(action);
            self.views(&step.views, |first, last, directions| Command::InViews { first, last, directions });
            self.views(&step.mirror_views, |first, last, directions| Command::InMirrorViews {
                first,
                last,
                directions,
            });
            self.commands.extend(step.players.map(|it| Command::IfPlayers { first: it.first, last: it.last }));
            if step.camera_outside {
                self.commands.push(Command::IfOutside {});
            }
            if let Some(height) = step.camera_below {
                self.commands.push(Command::IfCameraBelow { height });
            }
            if let Some(height) = step.kart_above {
                self.commands.push(Command::IfKartAbove { height });
            }
        }
        Ok(())
    }

    fn master(&self, table: &Place) -> Result<Command, DeriveError> {
        let at = address(table, self.symbols)?;
        let sections = match self.symbols.and_then(|symbols| table.object_in(symbols)).map(|object| object.size) {
            Some(size) if !(size as usize).is_multiple_of(SectionTable::ROW_SIZE) => {
                return Err(DeriveError::PartialRow { at, entries: size as usize / size_of::<u32>() });
            }
            Some(size) => size as usize / SectionTable::ROW_SIZE,
            None => self.track.sections.map_or(0, |sections| sections.get().into()),
        };
        let count = u8::try_from(sections).ok().filter(|count| (1..u8::MAX).contains(count));
        Ok(Command::Master { sections: count.ok_or(DeriveError::SectionCount { at, sections })?, table: at })
    }

    fn views(&mut self, views: &Option<Views>, command: fn(u8, u8, Directions) -> Command) {
        let Some(Views(ranges)) = views else { return };
        let ranges = ranges.iter().filter(|(_, directions)| *directions != Directions::of([]));
        let before = self.commands.len();
        self.commands.extend(ranges.map(|(rows, facing)| command(*rows.start(), *rows.end(), *facing)));
        if self.commands.len() == before {
            // No view has section 0, so this is the empty set.
            self.commands.push(command(0, 0, Directions::of(Direction::ALL)));
        }
    }

    fn all_actors(&mut self) -> Result<Vec<LeftOut>, DeriveError> {
        let track = self.track;
        let mut placements = Vec::new();
        for actors in &track.spawns {
            let array = actors.at.as_ref().ok_or(DescriptionError::Rule("each entry of `spawns` needs `at`"))?;
            let at = address(array, self.symbols)?;
            let item = SPAWNERS.iter().position(|spawner| spawner.kinds.contains(&actors.kind));
            placements
                .push((actors, item.map_or(Command::Spawn { at }, |item| Command::Place { item: item as u8, at })));
        }
        for actors in &track.fixed {
            let xyz = actors.pos.ok_or(DescriptionError::Rule("each entry of `fixed` needs `pos`"))?;
            placements.push((actors, Command::SpawnAt { xyz }));
        }
        let mut left_out = Vec::new();
        for (actors, placement) in placements {
            match actor(track, actors, self.symbols) {
                Ok(commands) => self.commands.extend(commands.into_iter().chain([placement])),
                // Deleting a model from the decompilation is a fair edit; in one's own description it is a slip.
                Err(error @ DeriveError::MissingSymbol(_)) if track.sources.is_none() => {
                    left_out.push(LeftOut { what: actors.kind.plural(), cause: error.to_string() });
                }
                Err(error) => return Err(error),
            }
        }
        Ok(left_out)
    }

    fn actor(&mut self, actors: &Actors) -> Result<(), DeriveError> {
        let number = |id: &str| id.parse().map_err(|_| DescriptionError::Rule("a record id is a whole number"));
        self.commands.push(Command::Actor { kind: actors.kind, range: actors.range, yaw: actors.yaw });
        match &actors.lists {
            ById::Any(lists) => self.at_each(lists, |list| Command::ActorList { list })?,
            ById::Each(by_id) => {
                for (id, lists) in by_id {
                    let id = number(id)?;
                    if lists.is_empty() {
                        self.commands.push(Command::ActorListFor { id, list: SegmentedAddr(0) });
                    }
                    self.at_each(lists, |list| Command::ActorListFor { id, list })?;
                }
            }
        }
        if let Some(shadow) = &actors.shadow {
            let scale = if let ById::Any(scale) = shadow.scale { scale } else { 1.0 };
            self.commands.push(Command::ActorShadow { range: shadow.range, scale });
            if let ById::Each(by_id) = &shadow.scale {
                for (id, &scale) in by_id {
                    self.commands.push(Command::ActorShadowFor { id: number(id)?, scale });
                }
            }
        }
        self.commands.extend(super::describe::manner(actors));
        if actors.palette {
            self.commands.push(Command::ActorPalette {});
        }
        self.at_each(&actors.frames, |at| Command::ActorFrames { at })?;
        self.views(&actors.near_views, |first, last, directions| Command::ActorNearViews { first, last, directions });
        Ok(())
    }
}
