//! What differs beside the lists: surfaces, paths, spawns, the start and the settings.

use std::ops::Range;

use gfxlens_scene::contents::{Fact, Spot, Topic};
use gfxlens_scene::text::counted;
use glam::Vec3;

use crate::explain::calls::SourceLookup;
use crate::explain::clue::{Clue, MAX_EXCERPTS, MAX_MARKS, Mark, Rank, among};
use crate::explain::hunks::{Deadline, Hunks, is_reordering};
use crate::explain::live::Live;
use crate::explain::outline::{Outline, SpotHashes};
use crate::{Cause, Excerpt, Place, Side};

/// The spots of one topic on a side that is at hand, each with its fact.
struct Spots<'a> {
    live: &'a Live,
    side: Side,
    all: Vec<(&'a Fact, &'a Spot)>,
}

impl<'a> Spots<'a> {
    fn of(live: &'a Live, side: Side, topic: Topic) -> Self {
        let facts = live.inventory.contents.facts.iter().filter(|fact| fact.topic == topic);
        Self { live, side, all: facts.flat_map(|fact| fact.spots.iter().map(move |spot| (fact, spot))).collect() }
    }

    fn place_of_fact(&self, index: usize) -> Place {
        match self.all[index].0 {
            &Fact { at: Some(address), .. } => self.live.place(address),
            Fact { line, .. } => Place { address: Default::default(), source: line.as_deref().cloned() },
        }
    }

    fn place(&self, index: usize) -> Place {
        self.all[index].1.at.map_or_else(|| self.place_of_fact(index), |address| self.live.place(address))
    }

    fn quote_fact(&self, index: usize) -> Excerpt {
        self.live.excerpt(self.place_of_fact(index), &self.all[index].0.text)
    }

    fn quote(&self, indices: Range<usize>) -> impl Iterator<Item = Excerpt> {
        indices.take(MAX_EXCERPTS).map(|index| {
            let (fact, &Spot { corners, detail, .. }) = self.all[index];
            let point = corners[0];
            let text = match fact.topic {
                Topic::Surface => format!("{corners:?}, with flag {detail}"),
                Topic::Path => format!("{point:?} in section {detail}"),
                Topic::Spawn => format!("{point:?}, with id {detail}"),
                Topic::Start => format!("{point:?}, with yaw {detail:#06X}"),
                Topic::Setting | Topic::Code => fact.text.clone(),
            };
            self.live.excerpt(self.place(index), text)
        })
    }

    fn marks(&self, indices: impl Iterator<Item = usize>) -> impl Iterator<Item = Mark> {
        let spots = indices.map(|index| self.all[index]).filter(|(fact, _)| fact.topic != Topic::Setting);
        spots.take(MAX_MARKS).map(|(_, spot)| Mark::triangle(self.side, spot.corners.map(Vec3::from)))
    }
}

struct Versions<'a> {
    topic: Topic,
    past: Option<Spots<'a>>,
    present: Spots<'a>,
}

pub(super) fn differences(old: &Outline, past: Option<&Live>, present: &Live, deadline: Deadline) -> Vec<Clue> {
    let mut clues = Vec::new();
    for topic in Topic::ALL {
        let [old, new] = [old, &present.outline]
            .map(|outline| outline.spots.iter().copied().filter(|spot| spot.topic == topic).collect::<Vec<_>>());
        if old != new {
            let past = past.map(|past| Spots::of(past, Side::Expected, topic));
            clues.extend(
                Versions { topic, past, present: Spots::of(present, Side::Actual, topic) }.clues(&old, &new, deadline),
            );
        }
    }
    clues
}

impl Versions<'_> {
    fn clues(&self, old: &[SpotHashes], new: &[SpotHashes], deadline: Deadline) -> Vec<Clue> {
        if self.topic == Topic::Code {
            return self.code(old, new);
        }
        let [old_spots, new_spots] = [old, new].map(|spots| spots.iter().map(|it| it.spot).collect::<Vec<_>>());
        let mut hunks = Hunks::between(&old_spots, &new_spots, deadline);
        if is_reordering(&old_spots, &new_spots) {
            let first = old_spots.iter().zip(&new_spots).take_while(|(then, now)| then == now).count();
            let summary = format!("{}: the same in another order", self.present.all[first].0.text);
            let mut clue = self.clue(summary, first, Some(self.present.place(first)));
            clue.excerpts.push(self.present.quote_fact(first));
            clue.focus.marks.extend(self.present.marks(first..first + 1));
            return vec![clue];
        }
        hunks.common.retain(|&(then, now)| old[then].settings != new[now].settings);
        let fact = |&(_, now): &(usize, usize)| std::ptr::from_ref(self.present.all[now].0);
        // Where the mesh has changed, a few triangles of one record may come to equal those of another.
        let is_chance = |pairs: &[(usize, usize)]| {
            let has_other_mesh = self.topic == Topic::Surface && !hunks.differing.is_empty();
            has_other_mesh && 2 * pairs.len() < self.present.all[pairs[0].1].0.spots.len()
        };
        let by_fact = hunks.common.chunk_by(|a, b| fact(a) == fact(b));
        let mut clues: Vec<_> = by_fact.filter(|pairs| !is_chance(pairs)).map(|pairs| self.settings(pairs)).collect();
        match self.topic {
            // One vertex is in many triangles, of any records.
            Topic::Surface if !hunks.differing.is_empty() => clues.push(self.spots(&hunks.differing)),
            _ => clues.extend(hunks.differing.chunks(1).map(|hunk| self.spots(hunk))),
        }
        clues
    }

    /// Each spot is a function that is not as gfxlens knows it. Many tracks may share one.
    fn code(&self, old: &[SpotHashes], new: &[SpotHashes]) -> Vec<Clue> {
        let shared = |clue: Clue| Clue { tag: clue.summary.clone(), rank: Rank::Shared, ..clue };
        let mut clues = Vec::new();
        for index in (0..new.len()).filter(|&index| !old.contains(&new[index])) {
            let (fact, place) = (self.present.all[index].0, self.present.place_of_fact(index));
            let mut clue = self.clue(format!("the game's code changed: {}", fact.text), index, Some(place.clone()));
            clue.excerpts.push(self.present.live.excerpt(place, "it begins here"));
            clues.push(shared(clue));
        }
        for index in (0..old.len()).filter(|&index| new.iter().all(|now| now.spot != old[index].spot)) {
            let line = self.past.as_ref().and_then(|past| past.all[index].0.line.as_ref());
            let name = line.map_or("a function", |line| &line.symbol);
            clues.push(shared(self.clue(format!("the game's code changed: {name} is no longer edited"), index, None)));
        }
        clues
    }

    /// One that is known by its topic and by a new spot.
    fn clue(&self, summary: String, index: usize, list: Option<Place>) -> Clue {
        let cause = match self.topic {
            Topic::Surface => Cause::Surface,
            Topic::Path => Cause::Path,
            Topic::Spawn => Cause::Spawn,
            Topic::Start => Cause::Start,
            Topic::Setting => Cause::Frame,
            Topic::Code => Cause::Code,
        };
        let list = list.filter(|place| place.source.is_some() || place.address != Default::default());
        Clue { tag: format!("spot {index}"), list, ..Clue::new(cause, summary) }
    }

    /// `pairs` are the spots of one fact.
    fn settings(&self, pairs: &[(usize, usize)]) -> Clue {
        let (present, (then, now)) = (&self.present, pairs[0]);
        let text = &present.all[now].0.text;
        let summary = match self.topic {
            Topic::Surface => format!("the surface of {} is now {text}", counted(pairs.len(), "triangle")),
            Topic::Setting => format!("a setting changed: {text}"),
            _ => format!("the settings of {text} changed"),
        };
        let mut clue = self.clue(summary, now, Some(present.place_of_fact(now)));
        if let Some(past) = &self.past {
            clue.excerpts.push(past.quote_fact(then));
        }
        clue.excerpts.push(present.quote_fact(now));
        // What is known of a model beside its lists follows from them.
        if present.live.has_loose_parts() {
            clue.rank = Rank::SideEffect;
        }
        clue.focus.marks.extend(present.marks(pairs.iter().map(|&(_, now)| now)));
        clue
    }

    fn spots(&self, hunks: &[(Range<usize>, Range<usize>)]) -> Clue {
        let (present, (then, now)) = (&self.present, hunks[0].clone());
        let (lost, gained) = hunks.iter().fold((0, 0), |sums, (then, now)| (sums.0 + then.len(), sums.1 + now.len()));
        // What is only lost is told by what follows it, or else by what is last.
        let nearest = present.all.len().checked_sub(1).map(|last| now.start.min(last));
        let known = match &self.past {
            Some(past) if now.is_empty() => Some(past.all[then.start].0),
            _ => nearest.map(|index| present.all[index].0),
        };
        let (subject, noun) = match (self.topic, known) {
            (Topic::Surface, _) => ("the surface mesh", "triangle"),
            (Topic::Start, _) => ("the start", "place"),
            (Topic::Setting | Topic::Code, _) => ("the settings", "condition"),
            (Topic::Path, known) => (known.map_or("the driving line", |fact| &fact.text), "point"),
            (Topic::Spawn, Some(fact)) if self.past.is_some() || !now.is_empty() => (&*fact.text, "place"),
            (Topic::Spawn, _) => ("the actors", "place"),
        };
        let extent = match (lost, gained) {
            (lost, 0) => format!("{} lost", counted(lost, noun)),
            (0, gained) => format!("{} gained", counted(gained, noun)),
            _ if lost == gained => format!("{} edited", counted(gained, noun)),
            _ => format!("{} in place of {lost}", counted(gained, noun)),
        };
        let mut clue =
            self.clue(format!("{subject} changed: {extent}"), now.start, nearest.map(|it| present.place(it)));

        if self.topic == Topic::Surface {
            clue.rank = Rank::Mesh;
            if let Some(past) = &self.past
                && !then.is_empty()
            {
                clue.excerpts.push(past.quote_fact(then.start));
            }
            if !now.is_empty() {
                clue.excerpts.push(present.quote_fact(now.start));
            }
        }
        clue.excerpts.extend(self.past.iter().flat_map(|past| past.quote(then.clone())));
        clue.excerpts.extend(present.quote(now.clone()));
        clue.focus.marks.extend(present.marks(hunks.iter().flat_map(|(_, now)| now.clone())));
        if let Some(past) = &self.past {
            clue.focus.marks.extend(past.marks(hunks.iter().flat_map(|(then, _)| then.clone())));
        } else if let Some(index) = nearest.filter(|_| now.is_empty()) {
            let place = if self.topic == Topic::Surface { present.place_of_fact(index) } else { present.place(index) };
            clue.excerpts.push(present.live.excerpt(place, "what is lost was next to this"));
            clue.focus.marks.extend(among(present.marks(index.saturating_sub(1)..index + 1)));
        }
        clue
    }
}
