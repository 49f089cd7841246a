//! Stand-ins for the lists of segment 0xD that only set modes.

use gfxlens_gbi::combiner::Cycle;
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::other_mode::{CycleType, RenderMode};
use gfxlens_gbi::{Combiner, Command, GeometryMode};

use super::stand_ins::{encoded, lacks, put};
use crate::description::Track;
use crate::lists::{MICROCODE, Walker};
use crate::segments::{SHARED, Segments};

/// For opaque faces, for cut-outs, for both of those in fog, where the game draws either as opaque, and to end
/// the fog.
fn mode_lists() -> [(SegmentedAddr, Vec<Command>); 5] {
    const FOGGED_OPAQUE: u64 = 0xB900_031D_C811_2078;
    const MODULATE_THEN_PASS: u64 = 0xFC12_7FFF_FFFF_F838;
    let plain = |cycle, mode: RenderMode| vec![Combiner::new([cycle; 2]).into(), mode.into()];
    let fog = Command::set_geometry_mode(GeometryMode::FOG | GeometryMode::SHADING_SMOOTH);
    let fogged =
        vec![CycleType::Two.into(), fog, MICROCODE.decode(MODULATE_THEN_PASS), MICROCODE.decode(FOGGED_OPAQUE)];
    [
        (SHARED.at(0x5398), plain(Cycle::MODULATE, RenderMode::AA_ZB_OPA_SURF)),
        (SHARED.at(0x53B0), plain(Cycle::MODULATE_WITH_TEXEL_ALPHA, RenderMode::AA_ZB_TEX_EDGE)),
        (SHARED.at(0x53C8), fogged.clone()),
        (SHARED.at(0x53F0), fogged),
        (SHARED.at(0x5418), vec![CycleType::One.into(), Command::clear_geometry_mode(GeometryMode::FOG)]),
    ]
}

/// Puts them in their places, if a prop calls one that the input lacks.
pub(super) fn supply(track: &Track, segments: &mut Segments, walker: &mut Walker) {
    let lists = mode_lists();
    let mut is_needed = false;
    for list in track.props.iter().flat_map(|prop| &prop.parts).flat_map(|part| &part.calls).filter_map(|it| it.address)
    {
        // Loading the prop reports a list that stays broken.
        let _ = walker.walk(segments, list, |_, command| {
            is_needed |=
                command.target().is_some_and(|at| lacks(segments, at) && lists.iter().any(|(it, _)| *it == at));
            Ok(())
        });
    }
    if is_needed {
        for (at, commands) in lists {
            put(segments, at, &encoded(&[commands, vec![Command::End]].concat()));
        }
    }
}
