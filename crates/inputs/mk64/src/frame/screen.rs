//! How the game shares the screen between players.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::other_mode::CycleType;
use gfxlens_gbi::rdp::{self, Rectangle};
use gfxlens_gbi::{Microcode, Viewport};
use gfxlens_scene::Size;
use gfxlens_scene::stage::{self, COLOR_IMAGE, DEPTH_IMAGE, SCISSOR_TO_SCREEN, draw_to};
use gfxlens_scene::view::Players;

use super::{Builder, state};
use crate::lists::MICROCODE;

const WIDTH: u16 = Size::CONSOLE.dimensions().0 as u16;
const HEIGHT: u16 = Size::CONSOLE.dimensions().1 as u16;
/// Viewports and rectangles count quarters of a pixel.
const QUARTERS: u16 = 4;
/// Two pixels, as a fill colour.
const BLACK: u32 = 0x0001_0001;

/// A part of the console's screen, in pixels. It ends before `right` and `bottom`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Pane {
    left: u16,
    top: u16,
    right: u16,
    bottom: u16,
}

pub(super) const WHOLE_SCREEN: Pane = Pane { left: 0, top: 0, right: WIDTH, bottom: HEIGHT };
const TOP: Pane = Pane { bottom: HEIGHT / 2, ..WHOLE_SCREEN };
const BOTTOM: Pane = Pane { top: HEIGHT / 2, ..WHOLE_SCREEN };
const TOP_LEFT: Pane = Pane { right: WIDTH / 2, ..TOP };
const TOP_RIGHT: Pane = Pane { left: WIDTH / 2, ..TOP };
const BOTTOM_LEFT: Pane = Pane { right: WIDTH / 2, ..BOTTOM };
const BOTTOM_RIGHT: Pane = Pane { left: WIDTH / 2, ..BOTTOM };
/// Quirk: the game's dividing lines are three pixels thick, and off the middle.
const LEVEL_LINE: Pane = Pane { top: 119, bottom: 122, ..WHOLE_SCREEN };
const UPRIGHT_LINE: Pane = Pane { left: 157, right: 160, ..WHOLE_SCREEN };

/// The game trades F3DEX's precision for F3DLX's speed as soon as it splits the screen.
pub(super) fn microcode(players: Players) -> Microcode {
    if players == Players::One { MICROCODE } else { Microcode::F3dlx095 }
}

/// In the order of drawing, which ends with the first player's.
pub(super) fn panes(players: Players) -> &'static [Pane] {
    match players {
        Players::One => &[WHOLE_SCREEN],
        Players::Two => &[BOTTOM, TOP],
        Players::Three => &[TOP_RIGHT, BOTTOM_LEFT, TOP_LEFT],
        Players::Four => &[TOP_RIGHT, BOTTOM_LEFT, BOTTOM_RIGHT, TOP_LEFT],
    }
}

/// How many times wider than the screen's the shape of a pane is.
pub(super) fn widening(players: Players) -> f32 {
    if players == Players::Two { 2.0 } else { 1.0 }
}

impl Pane {
    /// With the depths of the whole screen's viewport.
    pub(super) fn viewport(self, whole: Viewport) -> Viewport {
        let halved = |pixels: u16| (pixels * QUARTERS / 2).cast_signed();
        let ([.., depth_scale, _], [.., depth_offset, _]) = (whole.scale, whole.translate);
        Viewport {
            scale: [halved(self.right - self.left), halved(self.bottom - self.top), depth_scale, 0],
            translate: [halved(self.left + self.right), halved(self.top + self.bottom), depth_offset, 0],
        }
    }

    fn bounds(self) -> Rectangle {
        let [left, top, right, bottom] = [self.left, self.top, self.right, self.bottom].map(|edge| edge * QUARTERS);
        Rectangle { left, top, right, bottom }
    }

    fn scissor(self) -> rdp::Command {
        rdp::Command::SetScissor { bounds: self.bounds(), field: false, odd: false }
    }

    /// In fill mode a rectangle includes its last row and column.
    fn fill(self) -> rdp::Command {
        rdp::Command::FillRectangle { bounds: Self { right: self.right - 1, bottom: self.bottom - 1, ..self }.bounds() }
    }
}

impl Builder<'_> {
    /// Sets the viewport, and clears the pane's depths by filling them as a colour image.
    pub(super) fn begin_pane(&mut self) {
        self.list.push(rdp::Command::SyncPipe);
        self.list.extend(state::reset());
        self.list.viewport(self.optics.viewport);

        self.list.push(rdp::Command::SetDepthImage { address: SegmentedAddr(DEPTH_IMAGE.get()) });
        self.list.push(rdp::Command::SetFillColor { value: stage::FARTHEST });
        self.list.push(CycleType::Fill);
        self.list.extend([draw_to(DEPTH_IMAGE), self.pane.fill(), draw_to(COLOR_IMAGE)]);
        self.list.extend([CycleType::One.into(), state::DEPTH_PER_PIXEL]);
    }

    /// Quirk: the game's scissor cuts a pane off only at its right and bottom, and only until the translucent pass.
    /// Clipping does the rest.
    pub(super) fn scissor_to_pane(&mut self) {
        if self.pane != WHOLE_SCREEN {
            self.list.push(Pane { left: 0, top: 0, ..self.pane }.scissor());
        }
    }

    /// Blacks out the lines between the panes, and the pane that three players leave free.
    pub(super) fn divide_screen(&mut self) {
        let black: &[Pane] = match self.players {
            Players::One => return,
            Players::Two => &[LEVEL_LINE],
            Players::Three => &[BOTTOM_RIGHT, UPRIGHT_LINE, LEVEL_LINE],
            Players::Four => &[UPRIGHT_LINE, LEVEL_LINE],
        };
        // Filling under a mode that tests depth or reads the image hangs the RDP.
        self.list.push(gfxlens_gbi::other_mode::RenderMode::NOOP);
        self.list.push(CycleType::Fill);
        self.list.extend([rdp::Command::SetFillColor { value: BLACK }, SCISSOR_TO_SCREEN]);
        self.list.extend(black.iter().map(|pane| pane.fill()));
    }
}
