//! F3DEX3 skips the texture loads of a material that is run twice in a row, since its texels are still loaded.
//!
//! It goes by the material's address alone. So one whose texture lies in a segment keeps the old texels when the
//! segment moves. Source: the documentation of HackerN64/F3DEX3, and its binary.

use gfxlens_gbi::memory::PhysicalAddr;
use gfxlens_gbi::{Command, rdp};

/// A material starts at a command that sets an image, and ends at the next that jumps, loads vertices or draws.
#[derive(Default)]
pub(crate) struct Materials {
    last_start: Option<PhysicalAddr>,
    current: Option<Showing>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Showing {
    First,
    Repeat,
}

impl Materials {
    /// Follows a command, and says whether the microcode skips it.
    pub(crate) fn skips(&mut self, at: PhysicalAddr, command: &Command) -> bool {
        use rdp::Command::{LoadBlock, LoadPalette, LoadTile, SetColorImage, SetDepthImage, SetTextureImage};
        match command {
            Command::Rdp(LoadBlock { .. } | LoadTile { .. } | LoadPalette { .. }) => {
                return self.current == Some(Showing::Repeat);
            }
            Command::Rdp(SetTextureImage { .. } | SetColorImage { .. } | SetDepthImage { .. })
                if self.current.is_none() =>
            {
                let is_repeat = self.last_start.replace(at) == Some(at);
                self.current = Some(if is_repeat { Showing::Repeat } else { Showing::First });
            }
            Command::ForgetMaterial { .. } => self.last_start = None,
            Command::Call { .. }
            | Command::Branch { .. }
            | Command::End
            | Command::Vertices { .. }
            | Command::Triangle { .. }
            | Command::TrianglePair { .. }
            | Command::RdpHalf2 { .. } => self.end(),
            _ => {}
        }
        false
    }

    /// For a jump that depends on a vertex, and is taken.
    pub(crate) fn end(&mut self) {
        self.current = None;
    }
}
