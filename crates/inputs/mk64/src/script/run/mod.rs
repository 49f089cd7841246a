//! The one loader: carries out a level script.

mod actors;
mod drawing;
mod memory;
mod props;

use std::collections::BTreeMap;

use gfxlens_gbi::memory::{Segment, SegmentedAddr};
use gfxlens_scene::{Direction, Symbols};
use indexmap::IndexMap;
use serde::Serialize;

use super::{Command, Fault, ItemTable, Role, Routines, Script, ScriptError, derive};
use crate::assets::Assets;
use crate::description::{Circle, ModelView, Pass, Recolour, Relight, Scroll, Span, Start, Track, Words};
use crate::formats::{PathPoint, Spawn, SurfaceRecord};
use crate::rom::{Region, Rom};
use crate::segments::Segments;

/// A routine may run commands, and those may call routines.
const MAX_CALL_DEPTH: u8 = 16;
const MAX_SKIPPED: usize = 256;

/// Where a script's bytes come from.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Image(&'a Rom),
    Source(&'a Assets),
}

impl<'a> Origin<'a> {
    fn symbols(self) -> Option<&'a dyn Symbols> {
        if let Self::Source(assets) = self { Some(&*assets.symbols) } else { None }
    }

    /// Source is compiled as the US version.
    pub(crate) fn region(self) -> Region {
        if let Self::Image(rom) = self { rom.header().region() } else { Region::America }
    }
}

/// All that a run depends on, besides the script.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub(crate) origin: Origin<'a>,
    /// The course's id and default names. If it is a retail track, also what the game's routines know of it.
    pub(crate) slot: &'a Track,
    /// Whether the script was derived from `slot`. If so, only an image's structure shows that its addresses are right.
    pub(crate) is_derived: bool,
    pub(crate) items: &'a ItemTable,
    pub(crate) routines: &'a Routines,
    pub(crate) skip_unknown: bool,
    pub(crate) mirror: bool,
}

/// What mirror mode changes in a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mirrored {
    Vertices,
    Faces,
}

/// What a script has loaded and declared. Paths and spawns are already mirrored, in mirror mode.
pub(crate) struct Loaded {
    /// The course as the script describes it. Its places are addresses, and its actors are all under `spawns`.
    pub(crate) track: Track,
    /// The commands that say the same of these segments with no slot, loads or routines but the game's spawners.
    pub(crate) declarations: Vec<Command>,
    pub(crate) segments: Segments,
    pub(crate) mirrored: BTreeMap<Segment, Mirrored>,
    /// Whether mirror mode is to change the other segments too.
    pub(crate) mirrors_rest: bool,
    pub(crate) paths: Vec<Vec<PathPoint>>,
    pub(crate) spawns: Vec<Placement>,
    pub(crate) tables: SectionTables,
    /// Each with its address, unless the script itself holds it.
    pub(crate) surfaces: Vec<(SurfaceRecord, Option<SegmentedAddr>)>,
    pub(crate) notes: Vec<String>,
    pub(crate) trace: Vec<TraceStep>,
    /// Those read and those loaded, each time.
    pub(crate) bytes_handled: usize,
}

/// Some actors of one kind.
pub(crate) struct Placement {
    /// An index into the track's `spawns`.
    pub(crate) actor: usize,
    pub(crate) spawns: Vec<Spawn>,
    /// Their array and the size of a record, unless the script itself places them.
    pub(crate) array: Option<(SegmentedAddr, usize)>,
}

/// A command of a script, and what it did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TraceStep {
    /// Bytes from the start of the script.
    pub offset: usize,
    /// Its text.
    pub command: String,
    /// What it loaded or found; empty if the text says it all.
    pub effect: String,
}

/// One entry of a section table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MasterList {
    /// The table.
    pub table: SegmentedAddr,
    /// The row, from 1.
    pub section: u8,
    /// The column.
    pub direction: Direction,
    /// The list that draws this view.
    pub list: SegmentedAddr,
}

/// By address, in the order of use.
pub(crate) type SectionTables = IndexMap<SegmentedAddr, SectionTable>;

pub(crate) struct SectionTable {
    pub(crate) at: SegmentedAddr,
    /// For each section from 1, the master list of each direction.
    pub(crate) rows: Vec<[SegmentedAddr; Direction::ALL.len()]>,
}

impl SectionTable {
    pub(crate) const ROW_SIZE: usize = 16;

    /// Where the entry for a section is.
    pub(crate) fn address_of(MasterList { table, section, direction, .. }: MasterList) -> SegmentedAddr {
        let column = direction as usize * Self::ROW_SIZE / Direction::ALL.len();
        table.plus(((usize::from(section) - 1) * Self::ROW_SIZE + column) as u32)
    }

    /// The entry for a section that the table has.
    pub(crate) fn entry(&self, section: u8, direction: Direction) -> MasterList {
        MasterList { table: self.at, section, direction, list: self.rows[usize::from(section) - 1][direction as usize] }
    }
}

pub(crate) fn run(script: &Script, setting: Setting) -> Result<Loaded, ScriptError> {
    let mut machine = Machine::new(setting);
    let mut offset = 0;
    for command in machine.what_the_game_knows() {
        machine.execute(&command).map_err(|fault| ScriptError { offset, line: None, command: None, fault })?;
    }
    for (index, command) in script.commands.iter().enumerate() {
        let line = script.lines.get(index).copied();
        let error = |fault| ScriptError { offset, line, command: Some(command.to_string()), fault };
        machine.execute(command).map_err(error)?;
        let effect = std::mem::take(&mut machine.effect);
        machine.loaded.trace.push(TraceStep { offset, command: command.to_string(), effect });
        offset += command.encode().len();
    }
    Ok(machine.loaded)
}

/// A course as far as its script has loaded it. [Routines](Routines::register) work on this.
pub struct Machine<'a> {
    setting: Setting<'a>,
    loaded: Loaded,
    bank: u32,
    pass: Pass,
    /// The step of the current pass that conditions apply to.
    last_step: Option<usize>,
    open: props::Open,
    /// What the current command has done, for the trace.
    effect: String,
    call_depth: u8,
    records_read: usize,
    actors_placed: usize,
}

impl<'a> Machine<'a> {
    fn new(setting: Setting<'a>) -> Self {
        let Setting { slot, origin, .. } = setting;
        let loaded = Loaded {
            track: Track::blank(slot.id, &slot.name, &slot.dir),
            declarations: Vec::new(),
            segments: Segments::default(),
            mirrored: BTreeMap::new(),
            mirrors_rest: false,
            paths: Vec::new(),
            spawns: Vec::new(),
            tables: SectionTables::new(),
            surfaces: Vec::new(),
            notes: Vec::new(),
            trace: Vec::new(),
            bytes_handled: 0,
        };
        Self {
            setting,
            loaded,
            bank: if let Origin::Image(rom) = origin { rom.layout().bank } else { 0 },
            pass: Pass::Opaque,
            last_step: None,
            open: props::Open::default(),
            effect: String::new(),
            call_depth: 0,
            records_read: 0,
            actors_placed: 0,
        }
    }

    /// A script of one's own need not repeat the name of its slot, or where the game has its shared models.
    fn what_the_game_knows(&self) -> Vec<Command> {
        let Setting { slot, origin, is_derived, .. } = self.setting;
        if is_derived { Vec::new() } else { derive::names_and_models(slot, origin.symbols()).unwrap_or_default() }
    }

    /// Whether the course is being loaded for mirror mode.
    pub fn is_mirrored(&self) -> bool {
        self.setting.mirror
    }

    /// The loaded bytes from an address to the end of its segment.
    pub fn read(&self, at: SegmentedAddr) -> Result<&[u8], Fault> {
        Ok(self.loaded.segments.rest(at)?)
    }

    /// Changes loaded bytes.
    pub fn write(&mut self, at: SegmentedAddr, bytes: &[u8]) -> Result<(), Fault> {
        Ok(self.loaded.segments.write(at, bytes)?)
    }

    /// Carries out a command, as if it came next in the script.
    pub fn execute(&mut self, command: &Command) -> Result<(), Fault> {
        if !command.is_load() && !matches!(command, Command::Call { .. } | Command::Place { .. }) {
            self.loaded.declarations.push(command.clone());
        }
        let track = &mut self.loaded.track;
        match *command {
            Command::CopyToRam { ram, start, end } => self.copy_to_ram(ram, start, end)?,
            Command::Copy { segment, start, end } => self.set(segment, self.rom()?.range(start, end)?.into_owned())?,
            Command::DecodeRom { segment, start, end } => self.set(segment, self.rom()?.block_within(start, end)?)?,
            Command::Decode { segment, from } => self.decode(segment, from)?,
            Command::Unpack { segment, from } => self.unpack(segment, from)?,
            Command::Path { at } => self.add_path(at)?,
            Command::Place { item, at } => self.place(item, at)?,
            Command::TextureList { at } => self.load_texture_list(at)?,
            Command::Texture { size, start } => self.append_texture(start, size.into())?,
            Command::RawTexture { size, start } => self.append_raw_texture(start, size)?,
            Command::Call { routine } => self.call(routine, None)?,

            Command::Bank { start } => self.bank = start,
            Command::Append { segment, bank_offset } => self.append_block(segment, bank_offset)?,
            Command::Expand { segment, count } => self.expand(segment, count.0)?,
            Command::Bind { segment } => self.bind(segment)?,
            Command::Release { segment } => self.release(segment),
            Command::MirrorVertices { segment } => self.mirror(segment, Mirrored::Vertices)?,
            Command::MirrorFaces { segment } => self.mirror(segment, Mirrored::Faces)?,
            Command::MirrorRest {} => self.loaded.mirrors_rest = true,
            Command::SurfaceMap { at } => self.add_surface_map(at)?,
            Command::SurfaceList { surface, list } => self.add_surface_list(surface, list)?,

            Command::Name { ref text } => track.name = text.to_string(),
            Command::FileName { ref text } => track.dir = text.to_string(),
            Command::Clip { near, far } if 0.0 < near && near < far => (track.near, track.far) = (near, far),
            Command::Clip { .. } => return Err(Fault::ClipPlanes),
            Command::Sky { top, above, below, bottom } => track.sky = [top, above, below, bottom],
            Command::Start { yaw, xyz } => track.start = Some(Start { pos: xyz, yaw, clear_behind: false }),
            Command::StartClearBehind {} => track.start.as_mut().ok_or(Fault::Orphan("a start"))?.clear_behind = true,
            Command::Banner { xyz, front, back } => self.set_banner(xyz, [front, back]),
            Command::BannerFog { colour } => track.banner.as_mut().ok_or(Fault::Orphan("a banner"))?.fog = Some(colour),
            Command::Model { role, at } => {
                *match role {
                    Role::Palette => &mut track.models.palette,
                    Role::Shadow => &mut track.models.shadow,
                    Role::ItemBox => &mut track.models.item_box,
                    Role::QuestionMark => &mut track.models.question_mark,
                    Role::ItemBoxShadow => &mut track.models.item_box_shadow,
                } = Some(at.into());
            }

            Command::Pass { pass } => (self.pass, self.last_step) = (pass, None),
            Command::Gfx { high, low } => self.add_step().cmd = Some(Words(u64::from(high) << 32 | u64::from(low))),
            Command::Matrix { kind, height } => self.add_step().matrix = Some(kind.with_height(height)),
            Command::Draw { list } => self.add_step().call = Some(self.list(list)?),
            Command::Master { sections, table } => self.add_master(sections, table)?,
            Command::Object { list, xyz, scale_xyz, turn_xyz } => {
                if xyz.iter().chain(&scale_xyz).any(|number| number.abs() > i16::MAX.into()) {
                    return Err(Fault::ObjectRange);
                }
                self.add_object(list, ModelView::Placed { pos: xyz, rotation: turn_xyz, scale: scale_xyz })?;
            }
            Command::Fog { from, to, colour: color } => self.add_fog(from, to, color)?,
            Command::InViews { first, last, directions } => {
                drawing::add_views(&mut self.last_step()?.views, first..=last, directions)?;
            }
            Command::InMirrorViews { first, last, directions } => {
                drawing::add_views(&mut self.last_step()?.mirror_views, first..=last, directions)?;
            }
            Command::IfOutside {} => self.last_step()?.camera_outside = true,
            Command::IfCameraBelow { height } => self.last_step()?.camera_below = Some(height),
            Command::IfKartAbove { height } => self.last_step()?.kart_above = Some(height),
            Command::IfPlayers { first, last } => self.last_step()?.players = Some(drawing::players(first, last)?),

            Command::Nullify { list } => {
                let list = self.list(list)?;
                self.loaded.track.nullify.push(list);
            }
            Command::FarCopy { list } => {
                let list = self.list(list)?;
                self.loaded.track.far_copies.push(list);
            }
            Command::Fade { alpha, list } => self.add_recolour(Recolour { list: self.list(list)?, alpha, rgb: None }),
            Command::Recolour { alpha, list, colour: color } => {
                self.add_recolour(Recolour { list: self.list(list)?, alpha, rgb: Some(color) });
            }
            Command::Relight { lights, xyz } => track.relight.push(Relight { lights: lights.into(), direction: xyz }),
            Command::Scroll { step, list } => self.add_scroll(Scroll { list: self.list(list)?, step, jitter: false }),
            Command::Jitter { list } => self.add_scroll(Scroll { list: self.list(list)?, step: 0, jitter: true }),

            Command::Actor { kind, range, yaw } => self.define_actor(kind, range, yaw),
            Command::ActorList { list } => self.add_actor_list(None, list)?,
            Command::ActorListFor { id, list } => self.add_actor_list(Some(id), list)?,
            Command::ActorShadow { range, scale } => self.set_shadow(range, scale)?,
            Command::ActorShadowFor { id, scale } => self.scale_shadow(id, scale)?,
            Command::ActorPalette {} => self.last_actor()?.palette = true,
            Command::ActorFrames { at } => self.last_actor()?.frames = Some(at.into()),
            Command::ActorNearViews { first, last, directions } => {
                drawing::add_views(&mut self.last_actor()?.near_views, first..=last, directions)?;
            }
            Command::ActorPlayers { first, last } => self.last_actor()?.players = Some(drawing::players(first, last)?),
            Command::ActorSpin { step } => self.last_actor()?.spin = Some(step),
            Command::ActorCircle { phase, radius, step } => {
                self.last_actor()?.circle = Some(Circle { radius, step, phase })
            }
            Command::ActorTwoSided { from } => self.last_actor()?.two_sided_from = Some(from),
            Command::ActorStillIds { first, last } => self.last_actor()?.still_ids = Some(Span { first, last }),
            Command::ActorShadowLift { height } => self.last_shadow()?.lift = Some(height),
            Command::Spawn { at } => self.spawn_array(self.last_actor_index()?, at)?,
            Command::SpawnAt { xyz } => {
                let spawns = vec![Spawn { position: xyz, id: 0 }];
                self.spawn(Placement { actor: self.last_actor_index()?, spawns, array: None })?;
            }

            _ => self.describe_moving_thing(command)?,
        }
        Ok(())
    }

    fn add_recolour(&mut self, recolour: Recolour) {
        self.loaded.track.recolour.push(recolour);
    }

    fn add_scroll(&mut self, scroll: Scroll) {
        self.loaded.track.scrolls.push(scroll);
    }

    fn place(&mut self, item: u8, array: SegmentedAddr) -> Result<(), Fault> {
        let ItemTable(routines) = self.setting.items;
        match routines.get(usize::from(item)) {
            Some(&routine) => self.call(routine, Some(array)),
            None => self.skip(format!("item id {item}"), Fault::UnknownItem { item, count: routines.len() }),
        }
    }

    fn call(&mut self, address: SegmentedAddr, array: Option<SegmentedAddr>) -> Result<(), Fault> {
        let Some(routine) = self.setting.routines.get(address) else {
            return self.skip(format!("routine {address}"), Fault::UnknownRoutine(address));
        };
        if self.call_depth == MAX_CALL_DEPTH {
            return Err(Fault::Limit("16 routines within each other"));
        }
        self.call_depth += 1;
        let result = routine(self, array);
        self.call_depth -= 1;
        result
    }

    fn skip(&mut self, what: String, fault: Fault) -> Result<(), Fault> {
        if !self.setting.skip_unknown {
            return Err(fault);
        }
        self.effect = "skipped".to_owned();
        let (notes, note) = (&mut self.loaded.notes, format!("Skipped the unknown {what}."));
        if !notes.contains(&note) {
            notes.push(note);
        }
        if notes.len() > MAX_SKIPPED { Err(Fault::Limit("256 unknown routines and item ids")) } else { Ok(()) }
    }
}
