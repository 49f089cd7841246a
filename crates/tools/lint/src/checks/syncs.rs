//! Changes that overtake a primitive in the RDP's pipeline.
//!
//! A sync is a wait: 25 clocks for a load, 33 for a tile and 50 for the pipe. So a longer one does for a shorter one.

use gfxlens::Recording;
use gfxlens_gbi::other_mode::{ATOMIC_PRIMITIVE, PALETTE};
use gfxlens_gbi::rdp::Command;
use gfxlens_scene::recording::{Cause, Primitive, Register, State, TextureLoad};

use super::overlap;
use crate::Lint;
use crate::found::Found;

/// The last primitive, for each thing that it may still be using.
#[derive(Default)]
pub(super) struct Syncs {
    pipe: Option<Cause>,
    tiles: Option<(Cause, Primitive)>,
    texels: Option<(Cause, Primitive)>,
    full_sync: Option<Cause>,
}

impl Syncs {
    pub(super) fn draw(&mut self, at: Cause, primitive: Primitive, state: &State, found: &mut Found) {
        self.check_not_over(at, found);
        // In this mode the RDP waits after each primitive by itself.
        let busy = (!state.has(ATOMIC_PRIMITIVE)).then_some((at, primitive));
        *self = Self { pipe: busy.map(|_| at), tiles: busy, texels: busy, full_sync: None };
    }

    fn check_not_over(&mut self, at: Cause, found: &mut Found) {
        if let Some(sync) = self.full_sync.take() {
            let message = "the RDP can hang if work reaches it during a full sync; make that the frame's last command";
            found.command(Lint::AfterFullSync, at, &[("full sync", Some(sync))], message);
        }
    }

    pub(super) fn command(
        &mut self,
        at: Cause,
        command: &Command,
        load: Option<&TextureLoad>,
        state: &State,
        found: &mut Found,
    ) {
        if *command != Command::NoOp {
            self.check_not_over(at, found);
        }
        let textures = &state.textures;
        match *command {
            Command::SyncFull => *self = Self { full_sync: Some(at), ..Self::default() },
            Command::SyncPipe => *self = Self::default(),
            Command::SyncTile => (self.tiles, self.texels) = (None, None),
            Command::SyncLoad => self.texels = None,
            Command::SetTile { index, tile }
                if textures.tiles[usize::from(index)].is_none_or(|old| old.value != tile) =>
            {
                self.change_tile(at, index, state, found);
            }
            Command::SetTileSize { region }
                if textures.sizes[usize::from(region.tile)].is_none_or(|old| old.value != region) =>
            {
                self.change_tile(at, region.tile, state, found);
            }
            _ if let Some(load) = load => self.load(load, state, found),
            _ if changes_pipeline(command, state) && self.pipe.is_some() => {
                let message =
                    "the last pixels of the previous primitive may get this setting; put gsDPPipeSync before it";
                found.command(Lint::MissingPipeSync, at, &[("drawn", self.pipe.take())], message);
            }
            _ => {}
        }
    }

    fn change_tile(&mut self, at: Cause, index: u8, state: &State, found: &mut Found) {
        if let Some((drawn, _)) = self.tiles.take_if(|(_, drawn)| state.tiles_sampled(*drawn).any(|tile| tile == index))
        {
            let message =
                format!("the previous primitive may still be sampling tile {index}; put gsDPTileSync before this");
            found.command(Lint::MissingTileSync, at, &[("drawn", Some(drawn))], message);
        }
    }

    fn load(&mut self, load: &TextureLoad, state: &State, found: &mut Found) {
        let destination = load.load.destination();
        let is_overwritten = |index| {
            let Some(sampled) = state.textures.sampled(index) else { return false };
            state.textures.texels_of(&sampled).is_some_and(|texels| overlap(&texels.load.destination(), &destination))
                || state.has(PALETTE) && overlap(&sampled.palette(), &destination)
        };
        if let Some((drawn, _)) = self.texels.take_if(|(_, drawn)| state.tiles_sampled(*drawn).any(is_overwritten)) {
            let message =
                "the previous primitive may still be sampling what this overwrites; put gsDPLoadSync before it";
            found.command(Lint::MissingLoadSync, load.command.by, &[("drawn", Some(drawn))], message);
        }
    }
}

/// Whether a command gives a new value to something that the pipeline reads for each pixel.
fn changes_pipeline(command: &Command, state: &State) -> bool {
    match (*command, Register::of(command)) {
        (Command::SetOtherMode { mode }, _) => mode != state.other_mode,
        // These travel with each primitive.
        (_, None | Some(Register::PrimitiveColor | Register::PrimitiveDepth | Register::Scissor)) => false,
        (_, Some(register)) => state.register(register).is_none_or(|old| old.value != *command),
    }
}

/// Whether a microcode sends a scissor that no list asks for. L3DEX2 does as its task ends, after any full sync.
///
/// Source: its binary.
pub(super) fn is_unasked_scissor(at: Cause, command: &Command, recording: &Recording) -> bool {
    let is_scissor = |command: &Command| matches!(command, Command::SetScissor { .. });
    let asks = |origin| is_scissor(&Command::decode(recording.cause_at(origin).word));
    is_scissor(command) && at.origin().is_some_and(|origin| !asks(origin))
}
