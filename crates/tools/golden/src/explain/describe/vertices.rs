//! Corners that differ: because a vertex was edited, because vertices have shifted in their array, or because a
//! command names others.

use std::collections::{BTreeMap, HashMap, HashSet};

use gfxlens::{PhysicalAddr, SegmentedAddr};
use gfxlens_gbi::Vertex;
use gfxlens_rsp::LoadedVertex;
use gfxlens_scene::text::joined;
use indexmap::IndexMap;

use super::Sides;
use crate::explain::clue::{Clue, MAX_EXCERPTS};
use crate::explain::hunks::is_reordering;
use crate::explain::outline::short_hash;
use crate::inventory::Corner;
use crate::{Cause, Excerpt};

/// The most vertices whose insertion or removal is known as that.
const MAX_SHIFT: i32 = 64;
/// How many changed vertices are asked whether they have shifted.
const SHIFT_SAMPLES: usize = 32;
/// A triangle this near may have used the same vertex buffer.
const NEIGHBOURS: usize = 16;

/// A corner of a pair of primitives.
#[derive(Clone, Copy)]
struct Changed<'a> {
    pair: (usize, usize),
    corner: usize,
    /// The new one.
    vertex: &'a LoadedVertex,
}

/// The fields in which a vertex differs from another, or without one all of them.
fn vertex_text(vertex: Vertex, other: Option<Vertex>) -> String {
    let fields = |Vertex { position, st, color, .. }| {
        [format!("position {position:?}"), format!("st {st:?}"), format!("colour {color:?}")]
    };
    let others = other.map(fields).unwrap_or_default();
    joined(fields(vertex).into_iter().zip(others).filter(|(own, other)| own != other).map(|(own, _)| own), ", ")
}

/// The first corner for each address, in ascending order.
fn by_address<'a>(corners: &[Changed<'a>]) -> BTreeMap<SegmentedAddr, Changed<'a>> {
    corners.iter().rev().map(|corner| (corner.vertex.at.segmented, *corner)).collect()
}

impl Sides<'_> {
    pub(super) fn corner_changes(&self, pairs: &[(usize, usize)]) -> Vec<Clue> {
        let (mut changed, mut untouched, mut reindexed) = (Vec::new(), HashSet::new(), Vec::new());
        for &pair @ (then, now) in pairs {
            let is_turned = is_reordering(&self.old.primitives[then], &self.new.primitives[now]);
            for corner in 0..3 {
                let differs = self.old.primitives[then][corner] != self.new.primitives[now][corner];
                match self.present.vertex(now, corner) {
                    Some(vertex) if differs && !is_turned && self.is_as_in_memory(now, corner, vertex) => {
                        changed.push(Changed { pair, corner, vertex });
                    }
                    _ if differs => reindexed.push(pair),
                    vertex => untouched.extend(vertex.map(|vertex| vertex.at.physical)),
                }
            }
        }
        let is_untouched = |changed: &mut Changed| untouched.contains(&changed.vertex.at.physical);
        reindexed.extend(changed.extract_if(.., is_untouched).map(|changed| changed.pair));

        let mut clues = Vec::new();
        while let Some(shift) = self.shift_of(&changed) {
            // A vertex that was removed is nowhere, and one that was inserted may have replaced a corner.
            let loads: HashSet<_> =
                changed.iter().filter(|it| self.was_at(it, shift)).map(|it| it.vertex.step).collect();
            let shifted: Vec<_> = changed.extract_if(.., |it| loads.contains(&it.vertex.step)).collect();
            clues.push(self.shifted(&shifted, shift));
            // A shift may turn a triangle by chance.
            reindexed.retain(|&pair| !self.has_shifted(pair, shift));
        }
        let mut by_load: IndexMap<u32, Vec<Changed>> = IndexMap::new();
        for corner in changed {
            if self.was_drawn_nearby(&corner) {
                reindexed.push(corner.pair);
            } else {
                by_load.entry(corner.vertex.step).or_default().push(corner);
            }
        }
        clues.extend(by_load.values().map(|corners| self.edited(corners)));
        reindexed.sort_unstable();
        reindexed.dedup();
        clues.extend(self.by_list(&reindexed, "draws with other corners"));
        clues
    }

    fn hash_at(&self, address: PhysicalAddr) -> Option<u16> {
        Some(short_hash(Corner::of_vertex(self.present.recording().scene.rdram().read_array(address).ok()?)))
    }

    /// Whether no `G_MODIFYVTX` has changed a corner.
    fn is_as_in_memory(&self, primitive: usize, corner: usize, vertex: &LoadedVertex) -> bool {
        self.hash_at(vertex.at.physical) == Some(self.new.primitives[primitive][corner])
    }

    /// Whether the old corner is now so many vertices after the new one.
    fn was_at(&self, changed: &Changed, shift: i32) -> bool {
        let address = changed.vertex.at.physical.plus((shift * Vertex::SIZE as i32).cast_unsigned());
        self.hash_at(address) == Some(self.old.primitives[changed.pair.0][changed.corner])
    }

    fn has_shifted(&self, pair: (usize, usize), shift: i32) -> bool {
        (0..3).all(|corner| {
            let vertex = self.present.vertex(pair.1, corner);
            vertex.is_some_and(|vertex| self.was_at(&Changed { pair, corner, vertex }, shift))
        })
    }

    /// How far most of the first changed vertices have shifted, if they have.
    fn shift_of(&self, changed: &[Changed]) -> Option<i32> {
        let samples: Vec<_> = by_address(changed).into_values().take(SHIFT_SAMPLES).collect();
        let mut votes: HashMap<i32, usize> = HashMap::new();
        for sample in &samples {
            for shift in (-MAX_SHIFT..=MAX_SHIFT).filter(|&shift| self.was_at(sample, shift)) {
                *votes.entry(shift).or_default() += 1;
            }
        }
        let (shift, count) = votes.into_iter().max_by_key(|&(shift, count)| (count, -shift.abs(), shift))?;
        (count >= 2 && 2 * count >= samples.len()).then_some(shift)
    }

    /// Whether the new corner's vertex was in use before, and so is not what changed.
    fn was_drawn_nearby(&self, &Changed { pair: (then, now), corner, .. }: &Changed) -> bool {
        let nearby =
            &self.old.primitives[then.saturating_sub(NEIGHBOURS)..self.old.primitives.len().min(then + NEIGHBOURS)];
        nearby.as_flattened().contains(&self.new.primitives[now][corner])
    }

    /// The visit that loads a vertex: that of its triangle, unless an earlier list loads for it.
    fn loader_of(&self, changed: &Changed) -> usize {
        let load = self.present.load_of(changed.vertex).origin();
        let start = load.map(|load| self.present.recording().run.list_of(load));
        let drawing = self.new.visit_of(changed.pair.1);
        let visits = &self.present.sources.visits;
        (0..=drawing).rev().find(|&visit| Some(visits[visit].start) == start).unwrap_or(drawing)
    }

    fn showing_corners(&self, clue: Clue, corners: &[Changed]) -> Clue {
        let mut pairs: Vec<_> = corners.iter().map(|corner| corner.pair).collect();
        pairs.dedup();
        let (old, new): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        self.showing(clue, self.new.visit_of(new[0]), &old, &new)
    }

    /// The old vertex of a corner, if that is at hand, and the new one.
    fn quote_vertex(&self, changed: &Changed) -> impl Iterator<Item = Excerpt> {
        let (present, vertex) = (self.present, self.present.recording().read_vertex(changed.vertex));
        let past = self.past.and_then(|past| Some((past, past.vertex(changed.pair.0, changed.corner)?)));
        let old = past.map(|(past, old)| past.recording().read_vertex(old));
        let removed = past
            .zip(old)
            .map(|((past, loaded), old)| past.excerpt(past.place(loaded.at.segmented), vertex_text(old, Some(vertex))));
        removed
            .into_iter()
            .chain([present.excerpt(present.place(changed.vertex.at.segmented), vertex_text(vertex, old))])
    }

    /// `corners` are of one load.
    fn edited(&self, corners: &[Changed]) -> Clue {
        let (vertices, visit) = (by_address(corners), self.loader_of(&corners[0]));
        let mut clue =
            self.blaming_geometry(visit, Cause::Vertices, format!("vertices of {} changed", self.subject(visit)));
        clue.excerpts.extend(vertices.values().take(MAX_EXCERPTS).flat_map(|changed| self.quote_vertex(changed)));
        let mut addresses: Vec<_> = vertices.into_keys().collect();
        // So many may mean that the command points elsewhere, or that an edit goes on beyond them.
        if addresses.len() > 2 {
            let log = &self.present.recording().log;
            let loaded =
                &log.vertices[gfxlens_scene::recording::indices(&log.steps[corners[0].vertex.step as usize].vertices)];
            addresses = loaded.iter().map(|vertex| vertex.at.segmented).collect();
            clue.excerpts.push(self.present.quote(self.present.load_of(corners[0].vertex)));
        }
        clue.span = addresses[0].0..addresses[addresses.len() - 1].0.saturating_add(Vertex::SIZE as u32);
        self.showing_corners(clue, corners)
    }

    fn shifted(&self, corners: &[Changed], shift: i32) -> Clue {
        let first = by_address(corners).into_values().next().unwrap_or(corners[0]);
        let (count, visit) = (shift.unsigned_abs(), self.loader_of(&first));
        let vertices = if count == 1 { "a vertex was".to_owned() } else { format!("{count} vertices were") };
        let deed = if shift > 0 { "inserted" } else { "removed" };
        let summary = format!(
            "vertices of {} and of any later list have shifted, as if {vertices} {deed} before them",
            self.subject(visit)
        );
        let mut clue = self.blaming_geometry(visit, Cause::Vertices, summary);
        let place = self.present.place(first.vertex.at.segmented);
        clue.excerpts.push(self.present.excerpt(place, "the first that is drawn in place of another"));
        clue.excerpts.push(self.present.quote(self.present.load_of(first.vertex)));
        // It reaches to the end of the array, and the view that sees furthest back tells where it starts.
        (clue.tag, clue.span) = (format!("shift {shift}"), first.vertex.at.segmented.0..u32::MAX);
        let of_first_load: Vec<_> = corners.iter().copied().filter(|it| it.vertex.step == first.vertex.step).collect();
        let traced = self.present.traced(corners.iter().map(|corner| corner.pair.1));
        Clue { traced: Some(traced), ..self.showing_corners(clue, &of_first_load) }
    }
}
