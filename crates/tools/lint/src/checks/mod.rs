//! The checks of one frame, a subject to a file.

mod addresses;
pub(crate) mod faults;
mod leaks;
mod loads;
mod modes;
mod syncs;
mod tiles;
mod unset;

use std::ops::Range;

use gfxlens::Recording;
use gfxlens_gbi::Command;
use gfxlens_scene::recording::Event;

use crate::found::Found;

pub(crate) fn run(recording: &Recording) -> Found {
    let mut found = Found::default();
    let (mut leaks, mut loads, mut syncs) = (leaks::Leaks::default(), loads::Loads::default(), syncs::Syncs::default());
    let (mut matrices, mut fog) = (unset::Matrices::default(), modes::Fog::default());
    // The last primitive that was checked.
    let mut last_drawn = None;
    recording.replay(|event, state| match event {
        Event::Enter => {
            leaks.enter(state);
            last_drawn = None;
        }
        Event::Leave => {
            leaks.leave(state, &mut found);
            last_drawn = None;
        }
        Event::Command(step, command) => {
            addresses::check_rsp(step.into(), &command, &state.segments, &mut found);
            matrices.command(step.into(), &command, state, &mut found);
            leaks.command(step.into(), &command, &mut found);
            match command {
                Command::Vertices { .. } if fog.load_vertices(state) => last_drawn = None,
                Command::Matrix { .. } => last_drawn = None,
                _ => {}
            }
        }
        Event::Rdp(at, command, load) => {
            addresses::check_rdp(at, &command, load, &mut found);
            unset::check_load(at, &command, state, &mut found);
            if !syncs::is_unasked_scissor(at, &command, recording) {
                syncs.command(at, &command, load, state, &mut found);
            }
            if let Some(load) = load {
                loads.load(load, state, &mut found);
            }
        }
        Event::Draw(at, primitive, _) => {
            syncs.draw(at, primitive, state, &mut found);
            if last_drawn.replace(primitive) != Some(primitive) {
                modes::check(at, primitive, state, &mut found);
                tiles::check(at, primitive, state, &mut found);
                unset::check_draw(at, state, &mut found);
                fog.draw(at, primitive, state, &mut found);
                leaks.draw(at, primitive, state, &mut found);
                loads.draw(state, &mut found);
            }
        }
    });
    faults::check(recording, &mut found);
    found
}

fn overlap(one: &Range<u32>, other: &Range<u32>) -> bool {
    one.start < other.end && other.start < one.end
}
