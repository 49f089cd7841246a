//! The views and the lists that reach an address.

use gfxlens::{Diagnostic, Level, ViewSpec};
use gfxlens_rsp::Origin;
use indexmap::IndexMap;
use serde::Serialize;

use crate::{Error, ListName, TableEntries};

/// A few lists that call each other can make millions of routes.
const MAX_ROUTES: usize = 10_000;

/// Every way to a list, or to one command of it. `G_CULLDL` is taken never to cull.
#[derive(Clone, Debug, Serialize)]
pub struct Callers {
    /// The address that was asked for.
    pub target: ListName,
    /// The views that reach it by any route.
    pub views: TableEntries,
    /// In the order in which they were found.
    pub routes: Vec<Route>,
    /// What was skipped on the way, each thing once.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

/// One chain of calls.
#[derive(Clone, Debug, Serialize)]
pub struct Route {
    /// Why the game makes the first call.
    pub reason: Option<String>,
    /// The calling commands, outermost first. A track's frame, which is built anew for each view, is left out.
    pub calls: Vec<ListName>,
    /// The views that take it.
    pub views: TableEntries,
}

/// Searches views of a level for a list or a command, given by symbol or address.
pub fn callers(level: &dyn Level, views: &[ViewSpec], target: &str) -> Result<Callers, Error> {
    let owner = level.title().map(|title| title.name);
    let address = gfxlens_scene::address_of(target, level.symbols().as_slice(), owner.as_deref())?;
    let name = |address| ListName::new(address, level.symbols());
    let (mut reaching_views, mut routes, mut diagnostics) = (TableEntries::default(), IndexMap::new(), Vec::new());
    for view in views {
        let recording = level.scene_to_read(view)?.record_unculled();
        recording.ensure_interpreted()?;
        Diagnostic::merge(&mut diagnostics, recording.diagnostics(true)?);
        for step in recording.log.steps.iter().filter(|step| step.origin.at.segmented == address) {
            let mut chain: Vec<Origin> = recording.run.calls.callers(step.origin).collect();
            // One master list may serve many views, and those are listed beside it.
            let reason = chain.last().and_then(|&call| recording.scene.label(call)).map(|label| format!("{label:#}"));
            chain.truncate(chain.len() - usize::from(reason.is_some()));
            let chain: Vec<_> = chain.iter().rev().map(|call| call.at.segmented).collect();
            let route: &mut TableEntries = routes.entry((chain, reason)).or_default();
            if let (Some(section), Some(facing)) = (view.camera.section(), view.camera.facing()) {
                route.add(section, facing);
                reaching_views.add(section, facing);
            }
            if routes.len() > MAX_ROUTES {
                return Err(Error::TooMany { what: "routes to that address", limit: MAX_ROUTES });
            }
        }
    }
    let routes = routes.into_iter().map(|((chain, reason), views)| {
        let calls = chain.into_iter().map(name).collect();
        Route { reason, calls, views }
    });
    Ok(Callers { target: name(address), views: reaching_views, routes: routes.collect(), diagnostics })
}
