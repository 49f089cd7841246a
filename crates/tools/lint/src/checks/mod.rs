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

/// How much of what the console would run is in a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    All,
    /// The game draws karts and items between the frame's calls, and makes other calls in other modes. It also empties
    /// lists that some modes draw, such as the railings of the slowest class.
    OneModeOfAGame,
}

pub(crate) fn run(recording: &Recording, extent: Extent) -> Found {
    let mut found = Found::default();
    let (mut leaks, mut loads, mut syncs) = (leaks::Leaks::default(), loads::Loads::default(), syncs::Syncs::default());
    let (mut matrices, mut fog) = (unset::Matrices::default(), modes::Fog::default());
    // The last primitive that was checked.
    let mut last_drawn = None;
    // How many lists are open, and whether the last that was entered has had nothing but its end.
    let (mut depth, mut is_empty) = (0_usize, false);
    recording.replay(|event, state| match event {
        Event::Enter => {
            leaks.enter(state);
            if extent == Extent::OneModeOfAGame && depth == 1 {
                loads.interrupt(&mut found);
            }
            (depth, is_empty) = (depth + 1, true);
            last_drawn = None;
        }
        Event::Leave => {
            leaks.leave(state, &mut found);
            depth = depth.saturating_sub(1);
            if extent == Extent::OneModeOfAGame && (depth == 1 || is_empty) {
                loads.interrupt(&mut found);
            }
            is_empty = false;
            last_drawn = None;
        }
        Event::Command(step, command) => {
            is_empty &= command == Command::End;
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
                addresses::check_array(load, &recording.scene, &mut found);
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
