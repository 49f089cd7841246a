//! Section numbers that would make the game read past a section table.

use std::collections::BTreeMap;

use gfxlens::Course;
use gfxlens_scene::Surfaces;

use crate::{Finding, Lint};

/// One finding for each section without a row, which names the first floor that is in it.
pub(crate) fn check(course: &Course) -> impl Iterator<Item = Finding> {
    let rows = course.sections();
    // An arena has no table to index.
    let lacks_row = |section: u32| rows > 0 && !(1..=rows).contains(&section);
    let mut places = BTreeMap::new();
    for (corners, ground) in course.floors() {
        if let Some(section) = ground.section.map(u32::from).filter(|&section| lacks_row(section)) {
            places.entry(section).or_insert(corners[0]);
        }
    }
    places.into_iter().map(move |(section, [x, y, z])| Finding {
        lint: Lint::SectionWithoutRow,
        severity: Lint::SectionWithoutRow.severity(),
        message: format!(
            "the floor at {x},{y},{z} is in section {section}, but the section tables have rows for 1 to {rows}, so \
             there the game calls whatever lies beside a table; add a row or change the surface map"
        ),
        track: Some(course.name().to_owned()),
        command: None,
        line: None,
        related: Vec::new(),
        views: Vec::new(),
    })
}
