//! The commands that say what the track draws, and where karts can go.

use std::ops::RangeInclusive;

use gfxlens_gbi::macros::fog_factors;
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::{self as gbi, COMMAND_SIZE, rdp};
use gfxlens_scene::view::Players;

use super::{Fault, Machine, Origin, SectionTable};
use crate::description::{Color, Directions, ModelView, Pass, Place, Span, Step, Views, Words};
use crate::formats::{PathPoint, Record, SurfaceRecord, addresses_from, words};
use crate::lists::{ListError, MICROCODE, check_list_start};
use crate::script::MatrixKind;

const MAX_VIEW_RANGES: usize = 256;
/// Fog distances run from 0 at the near plane to this at the far plane.
const FOG_SCALE: i16 = 1000;

impl MatrixKind {
    pub(super) fn with_height(self, height: f32) -> ModelView {
        match self {
            Self::Identity => ModelView::Identity,
            Self::Tide => ModelView::Tide(height),
            Self::UnderCamera => ModelView::UnderCamera(height),
        }
    }
}

pub(super) fn add_views(views: &mut Option<Views>, rows: RangeInclusive<u8>, facing: Directions) -> Result<(), Fault> {
    let Views(ranges) = views.get_or_insert_default();
    ranges.push((rows, facing));
    if ranges.len() > MAX_VIEW_RANGES { Err(Fault::Limit("256 ranges in one set of views")) } else { Ok(()) }
}

pub(super) fn players(first: u8, last: u8) -> Result<Span, Fault> {
    let is_valid = 1 <= first && first <= last && last <= Players::Four.count();
    if is_valid { Ok(Span { first, last }) } else { Err(Fault::Players) }
}

impl Machine<'_> {
    fn steps(&mut self) -> &mut Vec<Step> {
        match self.pass {
            Pass::Opaque => &mut self.loaded.track.opaque,
            Pass::Translucent => &mut self.loaded.track.translucent,
        }
    }

    pub(super) fn add_step(&mut self) -> &mut Step {
        self.last_step = Some(self.steps().len());
        self.steps().push_mut(Step::default())
    }

    pub(super) fn last_step(&mut self) -> Result<&mut Step, Fault> {
        let index = self.last_step.ok_or(Fault::Orphan("a step of this pass, other than `fog`"))?;
        Ok(&mut self.steps()[index])
    }

    fn checks_structure(&self) -> bool {
        self.setting.is_derived && matches!(self.setting.origin, Origin::Image(_))
    }

    /// A broken list is better reported when it runs, with its chain of calls, so this mostly asks only that it is
    /// there.
    pub(super) fn list(&self, at: SegmentedAddr) -> Result<Place, Fault> {
        if self.checks_structure() {
            check_list_start(&self.loaded.segments, at).map_err(Fault::Mismatch)?;
        }
        self.loaded.segments.read(at, COMMAND_SIZE)?;
        Ok(at.into())
    }

    /// Source names its lists, and a run reports a bad one with its line.
    fn check_entries(&self, lists: impl Iterator<Item = SegmentedAddr>) -> Result<(), Fault> {
        let (Origin::Image(_), segments) = (self.setting.origin, &self.loaded.segments) else { return Ok(()) };
        for (index, list) in lists.enumerate() {
            let checked = if self.checks_structure() {
                check_list_start(segments, list)
            } else {
                segments.read(list, COMMAND_SIZE).map(drop).map_err(ListError::from)
            };
            checked.map_err(|cause| Fault::Entry { index, cause })?;
        }
        Ok(())
    }

    pub(super) fn add_master(&mut self, sections: u8, at: SegmentedAddr) -> Result<(), Fault> {
        let known = self.loaded.tables.get(&at).map(|table| table.rows.len());
        if !(1..SurfaceRecord::NO_SECTION).contains(&sections)
            || known.is_some_and(|rows| rows != usize::from(sections))
        {
            return Err(Fault::SectionCount);
        }
        if known.is_none() {
            let bytes = self.loaded.segments.read(at, usize::from(sections) * SectionTable::ROW_SIZE)?;
            let lists: Vec<_> = words(bytes).map(SegmentedAddr).collect();
            self.count_records(lists.len())?;
            self.check_entries(lists.iter().copied())?;
            self.loaded.tables.insert(at, SectionTable { at, rows: lists.as_chunks().0.to_vec() });
        }
        self.add_step().master = Some(at.into());
        Ok(())
    }

    pub(super) fn add_object(&mut self, list: SegmentedAddr, matrix: ModelView) -> Result<(), Fault> {
        *self.add_step() = Step { matrix: Some(matrix), call: Some(self.list(list)?), ..Step::default() };
        // This is pushed past `last_step`, so that conditions go to the object.
        self.steps().push(Step { matrix: Some(ModelView::Identity), ..Step::default() });
        Ok(())
    }

    pub(super) fn add_fog(&mut self, from: i16, to: i16, Color([red, green, blue]): Color) -> Result<(), Fault> {
        if !(0 <= from && from < to && to <= FOG_SCALE) {
            return Err(Fault::FogRange);
        }
        // The SDK's macro would wrap the factors of a very short range.
        let [multiplier, offset] =
            fog_factors(from.into(), to.into()).map(|factor| factor.clamp(i16::MIN.into(), i16::MAX.into()) as i16);
        let range = gbi::Command::Fog { multiplier, offset };
        for command in [rdp::Command::SetFogColor { color: [red, green, blue, u8::MAX] }.into(), range] {
            self.add_step().cmd = Some(Words(MICROCODE.encode(&command).expect("every microcode has fog")));
        }
        self.last_step = None;
        Ok(())
    }

    pub(super) fn add_path(&mut self, at: SegmentedAddr) -> Result<(), Fault> {
        let mut points: Vec<PathPoint> = self.array(at)?;
        for (index, PathPoint { position, section }) in points.iter_mut().enumerate() {
            if *section > u8::MAX.into() {
                return Err(Fault::NotAPath { index, section: *section });
            }
            self.reflect(position);
        }
        self.loaded.paths.push(points);
        self.loaded.track.paths.push(at.into());
        Ok(())
    }

    pub(super) fn reflect(&self, [x, ..]: &mut [i16; 3]) {
        if self.setting.mirror {
            *x = x.wrapping_neg();
        }
    }

    pub(super) fn add_surface_map(&mut self, at: SegmentedAddr) -> Result<(), Fault> {
        let records: Vec<SurfaceRecord> = self.array(at)?;
        self.check_entries(records.iter().map(|record| record.list))?;
        self.loaded.surfaces.extend(records.into_iter().zip(addresses_from(at, SurfaceRecord::SIZE).map(Some)));
        self.loaded.track.surface_map = Some(at.into());
        Ok(())
    }

    pub(super) fn add_surface_list(&mut self, surface: u8, list: SegmentedAddr) -> Result<(), Fault> {
        self.loaded.track.surface_lists.push((self.list(list)?, surface));
        let record = SurfaceRecord { list, surface, section: SurfaceRecord::NO_SECTION, flags: 0 };
        self.loaded.surfaces.push((record, None));
        Ok(())
    }
}
