//! Groups the clues of all views by cause, and ranks the causes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use super::List;
use crate::{Cause, Excerpt, Finding, Place, ViewOutcome};

/// One suspect in one view.
#[derive(Clone)]
pub(crate) struct Clue {
    pub(super) identity: Identity,
    pub(super) summary: String,
    pub(super) list: Option<Place>,
    pub(super) excerpts: Vec<Excerpt>,
    /// Changed pixels that it had a hand in.
    pub(super) traced: u64,
    /// How much of the view's change it may account for, from 0 to 1.
    pub(super) share: f64,
    /// The list as it was.
    pub(super) old_id: u64,
}

/// Clues are about one edit if their spans of addresses overlap and the rest is equal.
#[derive(Clone)]
pub(super) struct Identity {
    pub(super) cause: Cause,
    pub(super) scope: String,
    pub(super) tag: String,
    pub(super) span: Range<u32>,
}

impl Identity {
    fn kind(&self) -> (Cause, &str, &str) {
        (self.cause, &self.scope, &self.tag)
    }
}

impl Clue {
    pub(super) fn unknown(summary: &str) -> Self {
        let identity = Identity { cause: Cause::Unknown, scope: String::new(), tag: summary.to_owned(), span: 0..1 };
        let summary = summary.to_owned();
        Self { identity, summary, list: None, excerpts: Vec::new(), traced: 0, share: 0.0, old_id: 0 }
    }
}

/// For each suspect list, how many views run it and pass.
///
/// An edit that moves no pixel needs no update, so it stays a suspect in every later failure. This sets it back.
#[derive(Default)]
pub(crate) struct PassingViews(HashMap<u64, usize>);

impl PassingViews {
    pub(crate) fn for_lists_of(clues: &[Vec<Clue>]) -> Self {
        Self(clues.iter().flatten().map(|clue| (clue.old_id, 0)).collect())
    }

    pub(crate) fn can_change_ranks(&self) -> bool {
        self.0.len() > 1
    }

    /// Counts a view that has this outline.
    pub(crate) fn add(&mut self, outline: &List) {
        let mut lists = HashSet::new();
        outline.gather_ids(&mut lists);
        for id in lists {
            self.0.entry(id).and_modify(|views| *views += 1);
        }
    }
}

/// The findings, the likeliest first. It enters them in `views`, to which `clues` is parallel.
pub(crate) fn findings(views: &mut [ViewOutcome], clues: Vec<Vec<Clue>>, passing: &PassingViews) -> Vec<Finding> {
    let accounts =
        |clue: &Clue| clue.traced > 0 || matches!(clue.identity.cause, Cause::CallDropped | Cause::CallAdded);
    let is_accounted_for: Vec<_> = clues.iter().map(|clues| clues.iter().any(accounts)).collect();
    let with_view = |(view, clues): (usize, Vec<Clue>)| clues.into_iter().map(move |clue| (view, clue));
    let mut clues: Vec<_> = clues.into_iter().enumerate().flat_map(with_view).collect();
    clues.sort_by(|(_, Clue { identity: a, .. }), (_, Clue { identity: b, .. })| {
        (a.kind(), a.span.start).cmp(&(b.kind(), b.span.start))
    });

    let mut groups: Vec<(Identity, Vec<(usize, Clue)>)> = Vec::new();
    for (view, clue) in clues {
        match groups.last_mut() {
            Some((last, members))
                if last.kind() == clue.identity.kind() && clue.identity.span.start < last.span.end =>
            {
                last.span.end = last.span.end.max(clue.identity.span.end);
                members.push((view, clue));
            }
            _ => groups.push((clue.identity.clone(), vec![(view, clue)])),
        }
    }

    // A view that another edit accounts for is no evidence against a load that drew none of its changed pixels.
    let is_bystander = |(view, clue): &(usize, Clue)| {
        clue.traced == 0 && is_accounted_for[*view] && matches!(clue.identity.cause, Cause::Vertices | Cause::Texels)
    };
    for (_, members) in groups.iter_mut().filter(|(_, members)| !members.iter().all(is_bystander)) {
        members.retain(|member| !is_bystander(member));
    }

    let mut ranked: Vec<_> = groups.into_iter().map(|(_, members)| conclude(members, passing)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut findings = Vec::new();
    for (_, spoilt, mut finding) in ranked {
        for view in spoilt {
            views[view].findings.push(findings.len());
            finding.views.push(views[view].name.clone());
        }
        findings.push(finding);
    }
    findings
}

/// One edit's likelihood, the indices of its views, and the finding without their names.
fn conclude(mut members: Vec<(usize, Clue)>, passing: &PassingViews) -> (f64, Vec<usize>, Finding) {
    let mut shares: BTreeMap<usize, f64> = BTreeMap::new();
    let mut by_list: HashMap<Option<Place>, u64> = HashMap::new();
    for (view, clue) in &members {
        let share = shares.entry(*view).or_default();
        *share = share.max(clue.share);
        *by_list.entry(clue.list.clone()).or_default() += clue.traced;
    }
    let passing = members.iter().filter_map(|(_, clue)| passing.0.get(&clue.old_id)).max().unwrap_or(&0);
    let likelihood = shares.values().sum::<f64>() * shares.len() as f64 / (shares.len() + passing) as f64;
    let traced_pixels = by_list.values().sum();

    members.sort_by_cached_key(|(view, clue)| (Reverse(by_list[&clue.list]), *view));
    let lists = members.iter().filter_map(|(_, clue)| by_list.remove_entry(&clue.list)?.0).collect();
    let (_, Clue { identity, summary, excerpts, .. }) = members.swap_remove(0);
    let (cause, views) = (identity.cause, Vec::new());
    let finding = Finding { cause, summary, lists, excerpts, views, traced_pixels, close_up: None };
    (likelihood, shares.into_keys().collect(), finding)
}
