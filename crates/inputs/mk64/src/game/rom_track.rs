//! Loads one of the game's own tracks from a ROM. Its description has the US version's addresses, and a ROM has no
//! symbols. So what other textures move is found again by its structure, and a track that has moved further is refused.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::{COMMAND_SIZE, Command};

use super::LoadError;
use crate::course::Course;
use crate::description::Track;
use crate::formats::mio0::Mio0Error;
use crate::formats::{PathPoint, Record, TextureRecord, packed, words};
use crate::lists::{MICROCODE, check_list_start};
use crate::rom::{Region, Rom, RomError, Row, us};
use crate::script::{self, Derived, Fault, Loaded, Script, ScriptError, Setting};
use crate::segments::{GEOMETRY_LISTS, OFFSETS, Segments, TRACK_DATA};

/// It bounds the work. No retail track lists half as many.
const MAX_TEXTURES_CHECKED: usize = 128;
const EUROPEAN: &str = "As in the European game, this ROM's cameras see a fifth further to the sides.";
const JAPANESE: &str = "This Japanese ROM is read by the US version's addresses. They fit the structure of what is \
                        drawn, but gfxlens has not been checked against that version.";

/// Why a ROM does not give one of the game's own tracks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum RomTrackError {
    #[error(
        "in this ROM, segment 6 or 7 of {track} has moved ({sign}), and a ROM has no symbols to follow; if you built \
         it, open the checkout in its place"
    )]
    Moved { track: String, sign: String },
    #[error(
        "this is a Japanese ROM, which lays out {track} otherwise than the US and European versions do ({sign}), and \
         gfxlens knows only their layout; open one of those, or a checkout of the decompilation"
    )]
    Japanese { track: String, sign: String },
    #[error("{track} is damaged in this ROM: {fault}; dump or build it again")]
    Damaged { track: String, fault: Fault },
}

/// A track's description, with the places that a ROM has for what other textures move.
pub(super) struct RomTrack<'a> {
    rom: &'a Rom,
    track: Track,
    notes: Vec<String>,
}

impl<'a> RomTrack<'a> {
    pub(super) fn new(rom: &'a Rom, track: &Track) -> Result<Self, LoadError> {
        let (mut this, row) = (Self { rom, track: track.clone(), notes: Vec::new() }, rom.row(track.id)?);
        this.find_actor_textures();
        // The check decodes each texture again, and only other textures than the game's can fail it.
        if !this.track.actor_textures().eq(track.actor_textures()) {
            this.note_overlong_textures(&row);
        }
        this.find_section_tables(&row);
        this.drop_missing_far_copies(&row);
        Ok(this)
    }

    /// Segment 3 has its blocks end to end, so it stops at the first that is missing.
    fn find_actor_textures(&mut self) {
        let found: Vec<_> = self.track.actor_textures().map_while(|block| self.rom.find_block(block)).collect();
        if found.len() < self.track.actor_textures().count() {
            self.notes.push(
                "Some actors' textures are missing from this ROM's texture bank, or cannot be told from added ones; \
                 if you built it, open the checkout in its place."
                    .to_owned(),
            );
        }
        (self.track.common_seg3, self.track.seg3) = (Vec::new(), found);
    }

    /// The game copies a block's listed length from the cartridge, and its build does not update that figure.
    fn note_overlong_textures(&mut self, row: &Row) {
        let is_cut_short = |record: &TextureRecord| {
            let start = self.rom.layout().bank.saturating_add(record.block.0);
            let copied = self.rom.block_within(start, start.saturating_add(record.fetched_size()));
            matches!(copied, Err(RomError::Block { cause: Mio0Error::Truncated { .. }, .. }))
        };
        let records = self.rom.texture_list(row);
        let Some(index) = records.iter().take(MAX_TEXTURES_CHECKED).position(is_cut_short) else { return };
        self.notes.push(format!(
            "{}: texture {} of its list compresses to more than the {:#X} bytes that the list states, so the game will \
             garble it; write the length of its .mio0 file in courses/{}/course_offsets.c.",
            self.track.name,
            index + 1,
            records[index].stored_size,
            self.track.dir
        ));
    }

    /// In segment 9 they follow the texture list, whatever its length, and are all that points into segment 6.
    fn find_section_tables(&mut self, row: &Row) {
        let steps = self.track.opaque.iter_mut().chain(&mut self.track.translucent);
        let tables = steps.filter_map(|step| step.master.as_mut()?.address.as_mut());
        let tables: Vec<_> = tables.filter(|table| table.segment() == OFFSETS).collect();
        let Some(first_in_us) = tables.iter().map(|table| table.offset()).min() else { return };
        let offsets = self.rom.range(row.offsets.start, row.offsets.end).unwrap_or_default();
        let mut first_words = words(&offsets).step_by(TextureRecord::SIZE / size_of::<u32>());
        let Some(records) = first_words.position(points_into_track_data) else { return };
        for table in tables {
            *table = OFFSETS.at((records * TextureRecord::SIZE) as u32).plus(table.offset() - first_in_us);
        }
    }

    /// Only maps care for them. Behind one that has moved, a list that starts at another's address does so by chance.
    fn drop_missing_far_copies(&mut self, row: &Row) {
        if self.track.far_copies.is_empty() {
            return;
        }
        let start = row.geometry.start.saturating_add(row.packed_lists.offset());
        let Ok(Ok(lists)) = self.rom.range(start, row.geometry.end).map(|stream| packed::unpack(&stream)) else {
            return;
        };
        let segments = Segments { by_number: [(GEOMETRY_LISTS, lists)].into(), ..Segments::default() };
        let addresses = self.track.far_copies.iter().filter_map(|place| place.address);
        let missing = addresses.filter(|&list| check_list_start(&segments, list).is_err());
        let Some(first_missing) = missing.map(|list| list.0).min() else { return };
        self.track.far_copies.retain(|place| place.address.is_some_and(|list| list.0 < first_missing));
        self.notes.push(format!(
            "{}: this ROM has moved the coarse copies of some scenery, so a map may draw them over the rest.",
            self.track.name
        ));
    }

    pub(super) fn script(&self) -> Result<Derived, LoadError> {
        Ok(script::for_image(self.rom, &self.track)?)
    }

    pub(super) fn load(&self, setting: Setting) -> Result<Course, LoadError> {
        let (Derived { script, left_out }, setting) = (self.script()?, Setting { slot: &self.track, ..setting });
        let mut loaded = script::run(&script, setting).map_err(|error| self.explain(&script, error))?;
        if let Some(sign) = self.sign_of_moved_lists(&loaded).or_else(|| self.sign_of_moved_arrays(&loaded)) {
            return Err(self.moved(sign).into());
        }
        loaded.notes.extend(self.notes.iter().cloned());
        match self.rom.header().region() {
            Region::America => {}
            Region::Europe => loaded.notes.push(EUROPEAN.to_owned()),
            Region::Japan => loaded.notes.push(JAPANESE.to_owned()),
        }
        Ok(Course::new(loaded, left_out, setting)?)
    }

    /// The user wrote no script, so the error is about the ROM.
    fn explain(&self, script: &Script, error: ScriptError) -> RomTrackError {
        if script::fails_in_loading(script, &error) {
            return RomTrackError::Damaged { track: self.track.name.clone(), fault: error.fault };
        }
        self.moved(match error.fault {
            Fault::Mismatch(cause) => cause.to_string(),
            Fault::Entry { .. } => "a section table or the surface map does not lead to lists".to_owned(),
            Fault::NotAPath { .. } => "a driving line is not at its address".to_owned(),
            fault => fault.to_string(),
        })
    }

    fn moved(&self, sign: String) -> RomTrackError {
        let track = self.track.name.clone();
        match self.rom.header().region() {
            Region::Japan => RomTrackError::Japanese { track, sign },
            Region::America | Region::Europe => RomTrackError::Moved { track, sign },
        }
    }

    /// The script has seen a list start at each address. In a segment of another size, that could be another list.
    fn sign_of_moved_lists(&self, loaded: &Loaded) -> Option<String> {
        let lists = loaded.segments.by_number.get(&GEOMETRY_LISTS)?;
        if lists.len() == self.track.row.as_ref()?.last_command as usize + COMMAND_SIZE {
            return None;
        }
        let (offset, lists_before) = *us::LAST_NAMED_LISTS.get(usize::from(self.track.id))?;
        let commands = lists.as_chunks().0.iter().take(offset as usize / COMMAND_SIZE);
        let ends = commands.filter(|&&command| is_end(command)).count();
        (ends != lists_before).then(|| format!("another list starts at {}", GEOMETRY_LISTS.at(offset)))
    }

    /// Any bytes read as an array, so each must start where something else ends.
    fn sign_of_moved_arrays(&self, loaded: &Loaded) -> Option<String> {
        let Track { paths, spawns, surface_map, .. } = &self.track;
        let arrays = paths.iter().chain(spawns.iter().flat_map(|actors| &actors.at)).chain(surface_map);
        for at in arrays.filter_map(|place| place.address) {
            let before = at.offset().checked_sub(COMMAND_SIZE as u32).map(|offset| at.segment().at(offset));
            if let Some(bytes) = before.and_then(|before| loaded.segments.rest(before).ok()?.first_chunk())
                && !is_last_of_an_object(*bytes)
            {
                return Some(format!("no array starts at {at}"));
            }
        }
        // An array that has moved on by one record leaves the terminator of the one before at its address.
        let has_no_surfaces = surface_map.is_some() && loaded.surfaces.iter().all(|(_, at)| at.is_none());
        (has_no_surfaces || loaded.paths.iter().any(Vec::is_empty))
            .then(|| "the surface map or a driving line is not at its address".to_owned())
    }
}

fn points_into_track_data(word: u32) -> bool {
    word == TRACK_DATA.at(SegmentedAddr(word).offset()).0
}

fn is_end(command: [u8; COMMAND_SIZE]) -> bool {
    MICROCODE.decode(u64::from_be_bytes(command)) == Command::End
}

/// Whether these can be the last bytes of a list, an array of coordinates, a section table or padding.
fn is_last_of_an_object(bytes: [u8; COMMAND_SIZE]) -> bool {
    let is_padding = bytes == [0; COMMAND_SIZE] || bytes == [0xFF; COMMAND_SIZE];
    let ends_a_list = MICROCODE.encode(&Command::End) == Ok(u64::from_be_bytes(bytes));
    ends_a_list || bytes.starts_with(PathPoint::TERMINATOR) || words(&bytes).all(points_into_track_data) || is_padding
}
