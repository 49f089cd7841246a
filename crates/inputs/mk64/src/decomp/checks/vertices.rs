//! Loads in segment 7 whose vertices have moved.
//!
//! A load has only an address, and the vertices are one array without names. So `data/vertices.txt` has a hash of the
//! positions that each load of the unedited game brings, here called a run, by which they are found again.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use gfxlens_c_source::Program;
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::{COMMAND_SIZE, Command};

use super::known_code::{hexadecimal, section};
use super::{line_at, packed_list_name};
use crate::build_report::{BuildFault, BuildFaultKind, BuildReport, Correction};
use crate::formats::CourseVertex;
use crate::hashing::scatter;
use crate::lists::MICROCODE;
use crate::segments::{GEOMETRY_LISTS, STORED_GEOMETRY, VERTICES};

/// Marks a run whose positions the track has in a second place too.
const REPEATED: char = '+';
/// A packed load cannot start beyond this many vertices.
const MAX_VERTICES: usize = 1 << 16;

/// What one load of the unedited game brings.
struct Run {
    list: String,
    first: usize,
    count: usize,
    hash: u32,
    is_repeated: bool,
}

/// A `G_VTX` of the checkout.
struct Load {
    command: SegmentedAddr,
    first: usize,
    count: usize,
}

/// Where a run is now.
#[derive(Clone, Copy)]
struct RunStart {
    first: usize,
    /// If not, it has been edited, and this follows from its neighbours.
    is_found: bool,
}

/// The positions of the vertices, as sums from which the hash of any stretch follows in one step.
struct Positions(Vec<u64>);

impl Positions {
    const BASE: u64 = 0x0100_0000_01B3;

    fn of(program: &Program) -> Self {
        let mut sums = vec![0_u64];
        for bytes in program.segment(STORED_GEOMETRY).as_chunks().0.iter().take(MAX_VERTICES) {
            let position = CourseVertex::read(bytes).position;
            let number = position.iter().fold(1, |number, &axis| number << 16 | u64::from(axis.cast_unsigned()));
            sums.push(sums[sums.len() - 1].wrapping_mul(Self::BASE).wrapping_add(scatter(number)));
        }
        Self(sums)
    }

    fn hash(&self, first: usize, count: usize) -> Option<u32> {
        let before = self.0.get(first)?.wrapping_mul(Self::BASE.wrapping_pow(count as u32));
        Some((self.0.get(first + count)?.wrapping_sub(before) >> u32::BITS) as u32)
    }

    fn holds(&self, run: &Run, first: usize) -> bool {
        self.hash(first, run.count) == Some(run.hash)
    }

    fn places_of(&self, count: usize, hash: u32) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&first| self.hash(first, count) == Some(hash))
    }
}

/// Each list of segment 7 that loads vertices, with its loads.
fn loads_by_list(program: &Program) -> Vec<(&str, Vec<Load>)> {
    let commands = program.segment(GEOMETRY_LISTS).as_chunks().0;
    let mut lists = Vec::new();
    for list in program.symbols().filter(|symbol| symbol.address.segment() == GEOMETRY_LISTS) {
        let start = list.address.offset() as usize / COMMAND_SIZE;
        let mut loads = Vec::new();
        for (index, &bytes) in (start..).zip(commands.iter().skip(start).take(list.size as usize / COMMAND_SIZE)) {
            if let Command::Vertices { address, count, .. } = MICROCODE.decode(u64::from_be_bytes(bytes))
                && address.segment() == VERTICES
            {
                let command = GEOMETRY_LISTS.at((index * COMMAND_SIZE) as u32);
                let first = address.offset() as usize / CourseVertex::EXPANDED_SIZE;
                loads.push(Load { command, first, count: count.into() });
            }
        }
        if !loads.is_empty() {
            lists.push((list.name, loads));
        }
    }
    lists
}

/// A track's part of the table.
pub(super) fn record(dir: &str, program: &Program) -> String {
    let (positions, mut text) = (Positions::of(program), format!("[{dir}]\n"));
    for (name, loads) in loads_by_list(program) {
        text += name.strip_prefix(&packed_list_name(dir, "")).unwrap_or(name);
        for Load { first, count, .. } in loads {
            let hash = positions.hash(first, count).unwrap_or_default();
            let _ = write!(text, " {first:x}:{count:x}:{hash:08x}");
            if positions.places_of(count, hash).nth(1).is_some() {
                text.push(REPEATED);
            }
        }
        text.push('\n');
    }
    text
}

/// In the order of the lists, and of the loads in each.
fn runs_in(section: &str, dir: &str) -> Vec<Run> {
    let mut runs = Vec::new();
    for (list, words) in section.lines().filter_map(|line| line.split_once(' ')) {
        for word in words.split_ascii_whitespace() {
            let mut fields = word.trim_end_matches(REPEATED).split(':').map(hexadecimal);
            let [first, count, hash] = [(); 3].map(|()| fields.next().unwrap_or_default());
            let (list, is_repeated) = (packed_list_name(dir, list), word.ends_with(REPEATED));
            runs.push(Run { list, first: first as usize, count: count as usize, hash, is_repeated });
        }
    }
    runs
}

pub(super) fn check(table: &'static str, dir: &str, program: &Program, report: &mut BuildReport) {
    let runs = runs_in(section(table, dir), dir);
    for (load, first) in stale_loads(&runs, &loads_by_list(program).into_iter().collect(), &Positions::of(program)) {
        let [old, new] = [load.first, first].map(|index| VERTICES.at((index * CourseVertex::EXPANDED_SIZE) as u32));
        let vertex = line_at(program, STORED_GEOMETRY.at((first * CourseVertex::SIZE) as u32));
        let (Some(line), Some(vertex)) = (line_at(program, load.command), vertex) else { continue };
        let message = format!(
            "{} loads from {old}, but its vertices have moved to {new} ({}); write {new} there",
            line.symbol,
            vertex.brief()
        );
        let correction = Some(Correction { old: None, new: new.to_string() });
        report.faults.push(BuildFault { kind: BuildFaultKind::MovedVertices, message, line, correction });
    }
}

/// Finds each run, if it can be known where it is.
fn places(runs: &[Run], lists: &HashMap<&str, Vec<Load>>, positions: &Positions) -> Vec<Option<RunStart>> {
    // Where a new load finds a run's positions, they are a copy, and the run itself may have been edited.
    let mut known_counts = HashMap::new();
    for own in runs.chunk_by(|one, other| one.list == other.list) {
        known_counts.insert(own[0].list.as_str(), own.len());
    }
    let grown = lists.iter().filter(|(name, loads)| known_counts.get(*name).is_none_or(|&count| loads.len() > count));
    let copies: HashMap<_, _> = grown.flat_map(|(&name, loads)| loads.iter().map(move |it| (it.first, name))).collect();

    let mut order: Vec<_> = (0..runs.len()).collect();
    order.sort_by_key(|&index| runs[index].first);
    let (mut shifts, mut shift) = (vec![None; runs.len()], 0);
    for &index in order.iter().filter(|&&index| !runs[index].is_repeated) {
        let run = &runs[index];
        let expected = run.first.saturating_add_signed(shift);
        let search = || {
            let is_own = |first: &usize| copies.get(first).is_none_or(|&list| list == run.list);
            positions.places_of(run.count, run.hash).filter(is_own).min_by_key(|first| first.abs_diff(expected))
        };
        if let Some(first) = if positions.holds(run, expected) { Some(expected) } else { search() } {
            shift = first as isize - run.first as isize;
            shifts[index] = Some(shift);
        }
    }

    let (mut places, mut before) = (vec![None; runs.len()], 0);
    for (rank, &index) in order.iter().enumerate() {
        let run = &runs[index];
        before = shifts[index].unwrap_or(before);
        let after = order[rank..].iter().find_map(|&later| shifts[later]).unwrap_or(before);
        let candidates = [before, after].map(|shift| run.first.saturating_add_signed(shift));
        places[index] = match candidates.into_iter().find(|&first| positions.holds(run, first)) {
            Some(first) => Some(RunStart { first, is_found: true }),
            // The insertion is then in the run itself, or just beside it.
            None if before != after && (before == 0 || after == 0) => None,
            None => Some(RunStart { first: candidates[0], is_found: false }),
        };
    }
    places
}

/// A load that is not at the place of its run.
struct Miss<'a> {
    load: &'a Load,
    run: &'a Run,
    place: usize,
}

/// Each load that has been left behind, with the index of its first vertex.
///
/// A load may also have been pointed at other vertices on purpose. So it must either still have the unedited game's
/// address, or be one of several in a row that are off by the same and cut across other runs.
fn stale_loads<'a>(
    runs: &'a [Run],
    lists: &'a HashMap<&str, Vec<Load>>,
    positions: &Positions,
) -> Vec<(&'a Load, usize)> {
    let placed: Vec<_> = runs.iter().zip(places(runs, lists, positions)).collect();
    let mut misses = Vec::new();
    for own in placed.chunk_by(|(one, _), (other, _)| one.list == other.list) {
        if let Some(loads) = lists.get(own[0].0.list.as_str()) {
            misses.extend(misses_of_list(own, loads, positions));
        }
    }
    if misses.iter().all(Option::is_none) {
        return Vec::new();
    }

    let found = placed.iter().filter_map(|(run, place)| Some((place.filter(|it| it.is_found)?.first, run.count)));
    let found: HashSet<_> = found.collect();
    let covered: HashSet<_> = found.iter().flat_map(|&(first, count)| first..first + count).collect();
    let cuts_across = |Miss { load, .. }: &Miss| {
        !found.contains(&(load.first, load.count))
            && (load.first..load.first + load.count).any(|it| covered.contains(&it))
    };
    let error = |miss: &Option<Miss>| miss.as_ref().map(|miss| miss.place.wrapping_sub(miss.load.first));
    let mut stale = Vec::new();
    for row in misses.chunk_by(|one, other| error(one) == error(other)) {
        let is_shifted = row.len() > 1 && row.iter().flatten().any(cuts_across);
        let sure = row.iter().flatten().filter(|miss| is_shifted || miss.load.first == miss.run.first);
        stale.extend(sure.map(|miss| (miss.load, miss.place)));
    }
    // Two loads that bring each other's positions may be two like things that were meant to change places.
    let moves: HashSet<_> = stale.iter().map(|&(load, place)| (load.first, place, load.count)).collect();
    stale.retain(|&(load, place)| !moves.contains(&(place, load.first, load.count)));
    stale
}

/// For each of a list's runs, the load that misses it.
fn misses_of_list<'a>(
    runs: &[(&'a Run, Option<RunStart>)],
    loads: &'a [Load],
    positions: &Positions,
) -> Vec<Option<Miss<'a>>> {
    let brings =
        |load: &Load, run: &Run, place: RunStart| load.first == place.first || positions.holds(run, load.first);
    let is_loaded = |run: &Run, place: RunStart| loads.iter().any(|load| brings(load, run, place));
    let is_whole = runs.iter().all(|&(run, place)| place.is_none_or(|place| is_loaded(run, place)));
    let is_in_step = loads.iter().map(|load| load.count).eq(runs.iter().map(|(run, _)| run.count));
    let mut misses = Vec::new();
    for (index, &(run, place)) in runs.iter().enumerate() {
        let load = match place {
            Some(place) if !is_whole && is_in_step && !brings(&loads[index], run, place) => Some(&loads[index]),
            Some(place) if !is_in_step && !is_loaded(run, place) => loads.iter().find(|load| load.first == run.first),
            _ => None,
        };
        misses.push(load.zip(place).map(|(load, place)| Miss { load, run, place: place.first }));
    }
    misses
}
