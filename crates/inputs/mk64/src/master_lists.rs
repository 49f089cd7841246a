//! What each master list of a course costs, and each frame.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_rsp::{Costs, Task};
use gfxlens_scene::text::as_text;
use gfxlens_scene::view::Players;
use gfxlens_scene::{Direction, Error, Scene};
use serde::Serialize;

use crate::camera::View;
use crate::course::Course;
use crate::lists::MICROCODE;
use crate::script::MasterList;

/// One entry of a section table, with what its list costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct MasterListCosts {
    /// The track's id.
    pub track: u8,
    /// The section table.
    #[serde(serialize_with = "as_text")]
    pub table: SegmentedAddr,
    /// The table's row, from 1.
    pub section: u8,
    /// Its column.
    #[serde(serialize_with = "as_text")]
    pub direction: Direction,
    /// The master list.
    #[serde(serialize_with = "as_text")]
    pub list: SegmentedAddr,
    /// Those of the list alone, with nothing culled, before the game's patches.
    #[serde(flatten)]
    pub costs: Costs,
}

/// One section and direction, with what its whole frame costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct FrameCosts {
    /// The track's id.
    pub track: u8,
    /// How many share the screen, each with this view.
    pub players: u8,
    /// An arena has none.
    pub section: Option<u32>,
    /// The column of the section tables that the camera picks.
    #[serde(serialize_with = "as_text")]
    pub direction: Direction,
    /// Those of all that the frame submits, with nothing culled.
    #[serde(flatten)]
    pub costs: Costs,
}

impl Course {
    /// The frame of [every camera](Self::every_camera), at tick 0.
    pub fn frame_costs(&self, players: Players) -> Result<Vec<FrameCosts>, Error> {
        let mut frames = Vec::new();
        for camera in self.every_camera() {
            let frame = self.frame_to_read(&View { camera, players, ..View::default() })?;
            let run = frame.scene.run_unculled();
            frame.scene.diagnostics(&run, false)?;
            let (section, direction) = (camera.section(), frame.viewpoint.direction);
            frames.push(FrameCosts {
                track: self.id(),
                players: players.count(),
                section,
                direction,
                costs: run.costs,
            });
        }
        Ok(frames)
    }

    /// Every entry of every section table, in their order. An arena has none.
    pub fn master_lists(&self) -> Result<Vec<MasterListCosts>, Error> {
        let (rdram, segments) = self.unpatched_memory();
        let (mut known, mut entries) = (HashMap::new(), Vec::new());
        for MasterList { table, section, direction, list } in self.table_entries() {
            if let Entry::Vacant(slot) = known.entry(list) {
                let task = Task { microcode: MICROCODE, segments, ..Task::new(list) };
                let scene = Scene::of_list(rdram.clone(), task).with_symbols(self.source().cloned());
                let run = scene.run_unculled();
                scene.diagnostics(&run, false)?;
                slot.insert(run.costs);
            }
            entries.push(MasterListCosts { track: self.id(), table, section, direction, list, costs: known[&list] });
        }
        Ok(entries)
    }
}
