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
mod payload;
mod stand_ins;
mod states;
mod trace;
mod version_1;

use gfxlens::{RenderOptions, Renderer, RgbaImage, Scene};
use gfxlens_scene::recording::Position;

use self::clue::Clue;
pub(crate) use self::clue::{Focus, MAX_MARKS, Mark};
pub(crate) use self::findings::{Evidence, findings};
pub(crate) use self::live::Live;
pub(crate) use self::outline::{Ball, Corners, Item, List, Outline, SpotHashes, TextureName, Values};
pub(crate) use self::stand_ins::advice_on_stand_ins;
use self::trace::Trace;
pub(crate) use self::version_1::{ListHashes, ListsByName};
use crate::suite::Case;
use crate::{Cause, Error, Place};

const AS_IT_WAS: &str = "each primitive is as it was";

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
        Some(self.blaming_command(format!("a command of {place} is faulty"), place, error.to_string()))
    }

    /// What a fingerprint covers and an outline does not. A manifest cannot say whether it was so before.
    fn beyond_the_outline(&self, past: Option<&Self>) -> Option<Clue> {
        let ending = self.inventory.read(|_| {});
        let unpopped_before = past.map(|past| past.inventory.read(|_| {}).unpopped.len());
        if let Some(&push) = ending.unpopped.first()
            && unpopped_before.is_none_or(|before| before < ending.unpopped.len())
        {
            let place = self.place_of(push);
            let summary = format!("{AS_IT_WAS}, but {place} leaves a matrix on the stack");
            return Some(self.blaming_command(summary, place, push.text()));
        }
        let Position::List(branch) = ending.first_branch? else { return None };
        let summary = format!("{AS_IT_WAS}, but one way of a depth branch may meet other state or vertices");
        Some(self.blaming_command(summary, self.place_of_command(branch), "this is the first such branch".to_owned()))
    }

    fn blaming_command(&self, summary: String, place: Place, text: String) -> Clue {
        let (excerpts, address) = (vec![self.excerpt(place.clone(), text)], place.address);
        Clue { excerpts, list: Some(place), ..Clue::new(Cause::Commands, summary) }.at(address)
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
    let past = if let Past::Live(past) = past { Some(past) } else { None };
    let was_faulty = past.is_some_and(|past| past.fault().is_some());
    if clues.is_empty() && !was_faulty {
        clues.extend(present.fault());
    }
    if clues.is_empty() && present.trace.changed == 0 {
        clues.extend(present.beyond_the_outline(past));
    }
    if clues.is_empty() {
        const NOTHING: &str = "no primitive or state changed: look to the camera, the size, `vi`, the microcode, the matrix stack or the version of gfxlens";
        clues.push(Clue::unknown(NOTHING));
    }
    Evidence { clues, scope: case.scope.clone(), changed_pixels: present.trace.changed }
}
