//! Tracks of a checkout whose pictures may pass, though the built game would not draw them so.

use std::collections::HashSet;

use gfxlens::Course;

use crate::suite::Case;
use crate::{Status, ViewOutcome};

/// One outcome for each such track among the cases, whichever of its views they are and whatever they compare.
pub(crate) fn broken_builds<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<ViewOutcome> {
    let (mut seen, mut outcomes) = (HashSet::new(), Vec::new());
    for case in cases {
        if let Some(course) = case.level().and_then(|level| level.downcast::<Course>())
            && !course.build_report().faults.is_empty()
            && seen.insert(&case.scope)
        {
            let name = format!("{}/the-build", course.file_name());
            outcomes
                .push(ViewOutcome::new(&name, Status::Broken).with_message(course.build_report().summary().join("\n")));
        }
    }
    outcomes
}
