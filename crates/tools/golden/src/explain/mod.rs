//! Finds the edits behind a view that fails.
//!
//! Two [outlines](Outline) are compared by primitive and by state, and their lists serve only to name what differs. None
//! of this runs for a view that passes.

mod alignment;
mod builder;
mod calls;
mod clue;
mod describe;
mod findings;
mod flat;
mod hunks;
mod live;
mod outline;
mod part_order;
mod states;
mod trace;
mod version_1;

use gfxlens::{RenderOptions, Renderer, RgbaImage, Scene};

use self::clue::Clue;
pub(crate) use self::clue::{Focus, Mark};
pub(crate) use self::findings::{Evidence, findings};
pub(crate) use self::live::Live;
pub(crate) use self::outline::{Ball, Corners, Item, List, Outline, SpotHashes, TextureName, Values};
use self::trace::Trace;
pub(crate) use self::version_1::{ListHashes, ListsByName};
use crate::suite::Case;
use crate::{Cause, Error};

/// The expected picture and the actual one. Without them, any pixel may have changed.
pub(crate) type Pictures<'a> = Option<(&'a RgbaImage, &'a RgbaImage)>;

/// What is known of a view as it was.
#[derive(Clone, Copy)]
pub(crate) enum Past<'a> {
    Unknown,
    /// With the frame as it is now.
    Version1(&'a ListsByName<'a>, &'a Scene),
    Stored(&'a Outline),
    Live(&'a Live),
}

impl Live {
    /// Learns which commands drew the changed pixels of the view's frame.
    pub(crate) fn trace(
        &mut self,
        renderer: &Renderer,
        case: &Case,
        scene: &Scene,
        pictures: Pictures,
    ) -> Result<(), Error> {
        let rendering = renderer.render(scene, RenderOptions { authors: true, ..case.options })?;
        self.trace = rendering.authors.map(|authors| Trace::of(&authors, pictures)).unwrap_or_default();
        Ok(())
    }

    /// The first faulty command among those that no picture reaches.
    fn fault(&self) -> Option<Clue> {
        let error = self.recording().run.error()?;
        let place = self.place_of_command(error.culprit(&self.recording().run));
        let excerpts = vec![self.excerpt(place.clone(), error.to_string())];
        let clue = Clue::new(Cause::Commands, format!("a command of {place} is faulty")).at(place.address);
        Some(Clue { excerpts, list: Some(place), ..clue })
    }
}

/// What one view that fails has to say. There is always a clue.
pub(crate) fn evidence(past: Past, present: &Live, case: &Case) -> Evidence {
    let mut clues = match past {
        Past::Unknown => {
            vec![Clue::unknown("the manifest does not describe the golden: one of them was replaced or lost")]
        }
        Past::Version1(lists, scene) => version_1::differences(lists, scene),
        Past::Stored(outline) => describe::differences(outline, None, present),
        Past::Live(past) => describe::differences(&past.outline, Some(past), present),
    };
    let was_faulty = matches!(past, Past::Live(past) if past.fault().is_some());
    if clues.is_empty() {
        const NOTHING: &str =
            "no primitive or state changed: look to the camera, the size, `vi` or the version of gfxlens";
        clues.push(present.fault().filter(|_| !was_faulty).unwrap_or_else(|| Clue::unknown(NOTHING)));
    }
    Evidence { clues, scope: case.scope.clone(), changed_pixels: present.trace.changed }
}
