//! Groups the clues of all views by edit, and ranks the edits.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexSet;

use super::clue::{Clue, Focus, MAX_EXCERPTS, Rank};
use crate::{Cause, Excerpt, Finding, Side, Status, ViewOutcome};

/// A view whose pixels changed counts for an edit that drew none of them, since it may act through what it covers.
const MIN_SHARE: f64 = 0.1;

/// What one view has to say.
#[derive(Default)]
pub(crate) struct Evidence {
    pub(crate) clues: Vec<Clue>,
    /// Names the address space, so that the same address in two tracks is not taken for one list.
    pub(crate) scope: String,
    /// How many of its pixels may have changed.
    pub(crate) changed_pixels: u64,
}

/// The clues about one edit, each with the index of its view.
struct Edit<'a> {
    scope: &'a str,
    /// By the start of their spans.
    members: Vec<(usize, &'a Clue)>,
    end: u32,
    /// Clues of other views that follow from it.
    effects: Vec<(usize, &'a Clue)>,
    likelihood: f64,
}

impl Edit<'_> {
    fn first(&self) -> &Clue {
        self.members[0].1
    }

    fn touches(&self, scope: &str, evidence: &[Evidence]) -> bool {
        self.scope == scope
            || self.scope.is_empty() && self.members.iter().any(|&(view, _)| evidence[view].scope == scope)
    }
}

/// The findings, the likeliest first, each with what its close-up shows and the view to take that in. It enters them in
/// `views`, to which `evidence` is parallel.
pub(crate) fn findings(views: &mut [ViewOutcome], evidence: &[Evidence]) -> Vec<(Finding, Focus, usize)> {
    let mut edits = edits_in(evidence);
    for edit in &mut edits {
        edit.likelihood = likelihood(edit, evidence);
    }
    let tier = |edit: &Edit| edit.first().rank.max(Rank::Mesh);
    edits.sort_by(|a, b| {
        let by_likelihood = b.likelihood.total_cmp(&a.likelihood);
        tier(a).cmp(&tier(b)).then(by_likelihood).then(a.first().rank.cmp(&b.first().rank))
    });

    for rank in [Rank::Mesh, Rank::SideEffect] {
        let effects: Vec<_> = edits.extract_if(.., |edit| edit.first().rank == rank).collect();
        for effect in effects {
            match cause_of(&effect, &edits, evidence) {
                Some(cause) => edits[cause].effects.extend(effect.members),
                None => edits.insert(edits.partition_point(|edit| tier(edit) <= tier(&effect)), effect),
            }
        }
    }
    // A side effect that reads the same in many levels is told once.
    let mut told: HashMap<&str, usize> = HashMap::new();
    let mut merged: Vec<Edit> = Vec::new();
    for edit in edits {
        let first = edit.members[0].1;
        match told.get(first.summary.as_str()) {
            Some(&index) if first.rank == Rank::SideEffect => merged[index].members.extend(edit.members),
            _ => {
                told.insert(&first.summary, merged.len());
                merged.push(edit);
            }
        }
    }
    merged.iter().enumerate().map(|(index, edit)| conclude(edit, index, evidence, views)).collect()
}

fn edits_in(evidence: &[Evidence]) -> Vec<Edit<'_>> {
    let mut clues = Vec::new();
    for (view, Evidence { clues: own, scope, .. }) in evidence.iter().enumerate() {
        clues.extend(own.iter().map(|clue| (if clue.rank == Rank::Shared { "" } else { scope }, view, clue)));
    }
    clues.sort_by_key(|&(scope, _, clue)| (scope, clue.cause, &clue.tag, clue.span.start));

    let mut edits: Vec<Edit> = Vec::new();
    for (scope, view, clue) in clues {
        let is_same = |edit: &&mut Edit| {
            (edit.scope, edit.first().cause, &edit.first().tag) == (scope, clue.cause, &clue.tag)
                && clue.span.start <= edit.end
        };
        match edits.last_mut().filter(is_same) {
            Some(edit) => {
                edit.end = edit.end.max(clue.span.end);
                edit.members.push((view, clue));
            }
            None => {
                let (members, end) = (vec![(view, clue)], clue.span.end);
                edits.push(Edit { scope, members, end, effects: Vec::new(), likelihood: 0.0 });
            }
        }
    }
    edits
}

/// In how many views the pixels that it drew are those that changed, counting a partial match as a fraction.
fn likelihood(edit: &Edit, evidence: &[Evidence]) -> f64 {
    let mut shares = BTreeMap::<usize, f64>::new();
    for &(view, clue) in &edit.members {
        let share = match (evidence[view].changed_pixels, clue.traced) {
            (0, _) => 0.0,
            (_, None) => 1.0,
            (changed, Some(drawn)) => {
                MIN_SHARE + (1.0 - MIN_SHARE) * drawn.changed as f64 / (changed + drawn.unchanged) as f64
            }
        };
        let best = shares.entry(view).or_default();
        *best = best.max(share);
    }
    shares.values().sum()
}

/// The edit of the same level that an effect most likely follows from.
fn cause_of(effect: &Edit, edits: &[Edit], evidence: &[Evidence]) -> Option<usize> {
    let mut candidates = (0..edits.len()).filter(|&index| edits[index].touches(effect.scope, evidence));
    if effect.first().rank == Rank::SideEffect {
        return candidates.find(|&index| edits[index].first().rank != Rank::SideEffect);
    }
    let corners = |edit: &Edit| edit.first().focus.marks.iter().flat_map(|mark| mark.corners).collect::<Vec<_>>();
    let of_the_mesh = corners(effect);
    let shares_a_corner = |&index: &usize| corners(&edits[index]).iter().any(|corner| of_the_mesh.contains(corner));
    let geometry = candidates.filter(|&index| edits[index].members.iter().any(|it| it.1.rank == Rank::Geometry));
    geometry.clone().find(shares_a_corner).or_else(|| geometry.clone().next())
}

/// The views to name for an edit, first those whose pixels changed. A picture that shows only other edits is left out.
fn affected_views(edit: &Edit, evidence: &[Evidence], views: &[ViewOutcome]) -> Vec<usize> {
    let shows_others =
        |view: usize| views[view].status != Status::Unseen && evidence[view].clues.iter().any(Clue::may_show);
    let clues = || edit.members.iter().chain(&edit.effects);
    let mut affected: BTreeSet<_> =
        clues().filter(|(view, clue)| clue.may_show() || !shows_others(*view)).map(|&(view, _)| view).collect();
    if affected.is_empty() {
        affected.extend(clues().map(|&(view, _)| view));
    }
    let mut affected = Vec::from_iter(affected);
    affected.sort_by_key(|&view| views[view].status == Status::Unseen);
    affected
}

fn conclude(edit: &Edit, index: usize, evidence: &[Evidence], views: &mut [ViewOutcome]) -> (Finding, Focus, usize) {
    let mut by_list = HashMap::new();
    for (_, clue) in &edit.members {
        *by_list.entry(&clue.list).or_insert(0) += clue.traced.unwrap_or_default().changed;
    }
    let mut members = edit.members.clone();
    // An edit of geometry outranks the state that went with it, and the earliest address says where an edit starts.
    members.sort_by_key(|&(view, clue)| (clue.rank, clue.span.start, Reverse(by_list[&clue.list]), view));
    let (view, Clue { cause, summary, focus, .. }) = members[0];
    let lists: IndexSet<_> = members.iter().filter_map(|(_, clue)| clue.list.clone()).collect();

    let mut excerpts: Vec<Excerpt> = Vec::new();
    let of_that_view = members.iter().filter(|(other, clue)| *other == view && clue.list == members[0].1.list);
    for excerpt in of_that_view.take(MAX_EXCERPTS).flat_map(|(_, clue)| &clue.excerpts) {
        if !excerpts.contains(excerpt) {
            excerpts.push(excerpt.clone());
        }
    }
    // A command that reads the same on both sides is worth quoting once.
    let actual: Vec<_> = excerpts.iter().filter(|it| it.side == Side::Actual).map(|it| it.text.clone()).collect();
    excerpts.retain(|it| it.side == Side::Actual || *cause != Cause::Data || !actual.contains(&it.text));
    if let Some((_, mesh)) = edit.effects.iter().find(|(_, clue)| clue.rank == Rank::Mesh) {
        let with_summary = |excerpt: &Excerpt| Excerpt { text: mesh.summary.clone(), ..excerpt.clone() };
        excerpts.extend(
            mesh.excerpts
                .iter()
                .find(|it| it.place.address != Default::default() || it.place.source.is_some())
                .map(with_summary),
        );
    }

    let affected = affected_views(edit, evidence, views);
    for &view in &affected {
        views[view].findings.push(index);
    }
    let finding = Finding {
        cause: *cause,
        summary: summary.clone(),
        lists: lists.into_iter().collect(),
        excerpts,
        views: affected.into_iter().map(|view| views[view].name.clone()).collect(),
        traced_pixels: by_list.values().sum(),
        close_up: None,
    };
    (finding, focus.clone(), view)
}
