//! The one loader: carries out a level script.

use gfxlens_memory::{Segment, SegmentedAddr};

use super::{Command, Fault, ScriptError};
use crate::assets::Assets;
use crate::course::{MasterList, check_list_start};
use crate::description::{ActorKind, Actors, Direction};
use crate::formats::{
    BankOffset, CourseVertex, PathPoint, Record, RestingSpawn, Spawn, SurfaceRecord, TextureRecord, mio0, packed,
    read_array,
};
use crate::rom::Rom;
use crate::segments::{CAPACITY, Segments, TEXTURES, VERTICES};

/// Where a script's bytes come from.
#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Image(&'a Rom),
    Source(&'a Assets),
}

/// What a script has loaded and declared. Coordinates are already mirrored, in mirror mode.
#[derive(Default)]
pub(crate) struct Loaded {
    pub(crate) segments: Segments,
    pub(crate) paths: Vec<Vec<PathPoint>>,
    /// Each array with its index into the description's `spawns`.
    pub(crate) spawns: Vec<(usize, Vec<Spawn>)>,
    pub(crate) tables: Vec<SectionTable>,
    pub(crate) surfaces: Vec<SurfaceRecord>,
}

pub(crate) struct SectionTable {
    pub(crate) at: SegmentedAddr,
    /// For each section from 1, the master list of each direction.
    pub(crate) rows: Vec<[SegmentedAddr; Direction::ALL.len()]>,
}

impl SectionTable {
    pub(crate) const ROW_SIZE: usize = 16;

    /// The entry for a section that the table has.
    pub(crate) fn entry(&self, section: u8, direction: Direction) -> MasterList {
        MasterList { table: self.at, section, direction, list: self.rows[usize::from(section) - 1][direction as usize] }
    }
}

pub(crate) fn run(script: &[u8], origin: Origin, items: &[Actors], mirror: bool) -> Result<Loaded, ScriptError> {
    let mut runner = Runner { origin, items, mirror, bank: 0, loaded: Loaded::default() };
    let mut offset = 0;
    while let rest @ &[opcode, ..] = &script[offset..] {
        let error = |purpose, fault| ScriptError { offset, opcode, purpose, fault };
        let (command, length) = Command::decode(rest).map_err(|fault| error("decoding".to_owned(), fault))?;
        runner.execute(command).map_err(|fault| error(command.purpose(), fault))?;
        offset += length;
    }
    Ok(runner.loaded)
}

struct Runner<'a> {
    origin: Origin<'a>,
    items: &'a [Actors],
    mirror: bool,
    bank: u32,
    loaded: Loaded,
}

impl<'a> Runner<'a> {
    fn execute(&mut self, command: Command) -> Result<(), Fault> {
        match command {
            Command::Copy { to, start, end } => self.set(to, self.rom()?.range(start, end)?.to_vec())?,
            Command::DecodeRom { to, start, end } => {
                self.rom()?.range(start, end)?;
                self.set(to, self.rom()?.block(start)?)?;
            }
            Command::Decode { to, from } => self.set(to, mio0::decode(self.loaded.segments.rest(from)?)?)?,
            Command::Unpack { to, from } => self.set_geometry(to, packed::unpack(self.loaded.segments.rest(from)?)?)?,
            Command::Path { at } => self.add_path(at)?,
            Command::Objects { item, at } => self.add_spawns(item, at)?,
            Command::TextureList { at } => self.load_textures(at)?,
            Command::TextureBank { base } => self.bank = base,
            Command::AppendBlock { to, block } => self.append(to, &self.bank_block(block)?)?,
            Command::ExpandVertices { segment, count } => {
                let stored = self.loaded.segments.rest(segment.at(0))?;
                let too_few = Fault::TooFewVertices { count, held: stored.len() / CourseVertex::SIZE };
                let stored = stored.get(..(count as usize).saturating_mul(CourseVertex::SIZE)).ok_or(too_few)?;
                self.set(segment, CourseVertex::expand_all(stored, self.mirror))?;
            }
            Command::Bind { segment } => self.set(segment, self.linked(segment)?)?,
            Command::BindGeometry { segment } => self.set_geometry(segment, self.linked(segment)?)?,
            Command::Release { segment } => drop(self.loaded.segments.0.remove(&segment)),
            Command::SectionTable { sections, at } => self.add_table(sections, at)?,
            Command::SurfaceMap { at } => {
                let records: Vec<SurfaceRecord> = self.array(at)?;
                self.check_lists(records.iter().map(|record| record.list))?;
                self.loaded.surfaces.extend(records);
            }
            Command::SurfaceList { surface, list } => {
                self.loaded.surfaces.push(SurfaceRecord {
                    list,
                    surface,
                    section: SurfaceRecord::NO_SECTION,
                    flags: 0,
                });
            }
        }
        Ok(())
    }

    fn rom(&self) -> Result<&'a Rom, Fault> {
        match self.origin {
            Origin::Image(rom) => Ok(rom),
            Origin::Source(_) => Err(Fault::NoRom),
        }
    }

    fn linked(&self, segment: Segment) -> Result<Vec<u8>, Fault> {
        match self.origin {
            Origin::Source(assets) if segment == VERTICES => Ok(assets.stored_vertices.clone()),
            Origin::Source(assets) => assets.segments.get(&segment).cloned().ok_or(Fault::NotLinked),
            Origin::Image(_) => Err(Fault::NotLinked),
        }
    }

    fn bank_block(&self, block: BankOffset) -> Result<Vec<u8>, Fault> {
        Ok(self.rom()?.block(self.bank.saturating_add(block.0))?)
    }

    fn array<R: Record>(&self, at: SegmentedAddr) -> Result<Vec<R>, Fault> {
        Ok(read_array(self.loaded.segments.rest(at)?)?)
    }

    fn check_capacity(&self) -> Result<(), Fault> {
        if self.loaded.segments.total_size() > CAPACITY { Err(Fault::TooLarge) } else { Ok(()) }
    }

    fn set(&mut self, segment: Segment, bytes: Vec<u8>) -> Result<(), Fault> {
        self.loaded.segments.0.insert(segment, bytes);
        self.check_capacity()
    }

    fn append(&mut self, segment: Segment, bytes: &[u8]) -> Result<(), Fault> {
        self.loaded.segments.0.entry(segment).or_default().extend(bytes);
        self.check_capacity()
    }

    fn set_geometry(&mut self, segment: Segment, mut lists: Vec<u8>) -> Result<(), Fault> {
        if self.mirror {
            packed::mirror(&mut lists);
        }
        self.set(segment, lists)
    }

    fn load_textures(&mut self, at: SegmentedAddr) -> Result<(), Fault> {
        self.set(TEXTURES, Vec::new())?;
        for TextureRecord { block, decoded_size: stated, .. } in self.array(at)? {
            let texture = self.bank_block(block)?;
            if texture.len() != stated as usize {
                return Err(Fault::TextureSize { block, stated, found: texture.len() });
            }
            self.append(TEXTURES, &texture)?;
        }
        Ok(())
    }

    fn reflect(&self, [x, ..]: &mut [i16; 3]) {
        if self.mirror {
            *x = x.wrapping_neg();
        }
    }

    fn add_path(&mut self, at: SegmentedAddr) -> Result<(), Fault> {
        let mut points: Vec<PathPoint> = self.array(at)?;
        for (index, PathPoint { position, section }) in points.iter_mut().enumerate() {
            if *section > u8::MAX.into() {
                return Err(Fault::NotAPath { index, section: *section });
            }
            self.reflect(position);
        }
        self.loaded.paths.push(points);
        Ok(())
    }

    fn add_spawns(&mut self, item: u8, at: SegmentedAddr) -> Result<(), Fault> {
        let mut spawns: Vec<Spawn> = match self.items.get(usize::from(item)).ok_or(Fault::UnknownItem(item))?.kind {
            ActorKind::Jungle => self.array(at)?.into_iter().map(|RestingSpawn(spawn)| spawn).collect(),
            _ => self.array(at)?,
        };
        spawns.iter_mut().for_each(|spawn| self.reflect(&mut spawn.position));
        self.loaded.spawns.push((item.into(), spawns));
        Ok(())
    }

    fn add_table(&mut self, sections: u8, at: SegmentedAddr) -> Result<(), Fault> {
        let bytes = self.loaded.segments.read(at, usize::from(sections) * SectionTable::ROW_SIZE)?;
        let lists: Vec<_> = bytes.as_chunks().0.iter().map(|&word| SegmentedAddr(u32::from_be_bytes(word))).collect();
        self.check_lists(lists.iter().copied())?;
        self.loaded.tables.push(SectionTable { at, rows: lists.as_chunks().0.to_vec() });
        Ok(())
    }

    /// In an image nothing but the structure shows that an address is right. In source the symbol does, and a broken
    /// list is better reported when it runs, with its chain of calls.
    fn check_lists(&self, lists: impl Iterator<Item = SegmentedAddr>) -> Result<(), Fault> {
        let Origin::Image(_) = self.origin else { return Ok(()) };
        lists.enumerate().try_for_each(|(index, list)| {
            check_list_start(&self.loaded.segments, list).map_err(|cause| Fault::Entry { index, cause })
        })
    }
}
