//! State that a list sets for its own primitives and does not put back.
//!
//! A list that sets state and draws nothing with it is a material, and is meant to leave it. The combiner, the texture
//! and an opaque render mode are left out too: by custom a list sets those for itself, and restores only the rest.

use gfxlens_gbi::combiner::Source;
use gfxlens_gbi::macros::{geometry_mode_text, other_mode_text};
use gfxlens_gbi::{Command, Field, GeometryMode, other_mode as mode};
use gfxlens_scene::recording::{Cause, Primitive, Register, Shape, State};

use crate::Lint;
use crate::found::Found;

#[derive(Clone, Copy)]
enum Setting {
    Mode(Field),
    /// A mode that only matters where a texture is sampled.
    TextureMode(Field),
    Flag(GeometryMode),
    /// The render mode, where it is one for translucent surfaces.
    Translucency,
    EnvironmentColor,
}

const SETTINGS: [Setting; 15] = [
    Setting::Translucency,
    Setting::EnvironmentColor,
    Setting::Mode(mode::CYCLE_TYPE),
    Setting::Mode(mode::ALPHA_COMPARE_MODE),
    Setting::Mode(mode::DEPTH_SOURCE),
    Setting::TextureMode(mode::TEXTURE_LUT),
    Setting::TextureMode(mode::TEXTURE_FILTER),
    Setting::TextureMode(mode::TEXTURE_LOD),
    Setting::TextureMode(mode::TEXTURE_PERSPECTIVE),
    Setting::Flag(GeometryMode::ZBUFFER),
    Setting::Flag(GeometryMode::CULL_FRONT),
    Setting::Flag(GeometryMode::CULL_BACK),
    Setting::Flag(GeometryMode::FOG),
    Setting::Flag(GeometryMode::LIGHTING),
    Setting::Flag(GeometryMode::TEXTURE_GEN),
];

impl Setting {
    fn value(self, state: &State) -> u32 {
        match self {
            Self::Mode(field) | Self::TextureMode(field) => state.other_mode.get(field),
            Self::Flag(flag) => state.geometry_mode.0 & flag.0,
            Self::Translucency => u32::from(state.has(mode::FORCE_BLEND) && state.has(mode::IMAGE_READ)),
            Self::EnvironmentColor => state.color(Register::EnvironmentColor).map_or(0, u32::from_be_bytes),
        }
    }

    fn setter(self, state: &State) -> Option<Cause> {
        match self {
            Self::Mode(field) | Self::TextureMode(field) => state.mode_setter(field),
            Self::Flag(flag) => state.geometry_setter(flag),
            Self::Translucency => state.mode_setter(mode::RENDER_MODE),
            Self::EnvironmentColor => state.register_setter(Register::EnvironmentColor),
        }
    }

    fn affects(self, primitive: Primitive, state: &State) -> bool {
        match self {
            Self::Mode(_) => true,
            Self::TextureMode(_) => state.tiles_sampled(primitive).next().is_some(),
            Self::Flag(_) => primitive.shape == Shape::Triangles,
            Self::Translucency => self.value(state) != 0,
            Self::EnvironmentColor => state.reads(Source::Environment),
        }
    }

    fn text(self, state: &State) -> String {
        match self {
            Self::Mode(field) | Self::TextureMode(field) => other_mode_text(state.other_mode, field),
            Self::Flag(flag) => {
                format!("{} {}", geometry_mode_text(flag), if self.value(state) == 0 { "off" } else { "on" })
            }
            Self::Translucency => "a translucent render mode".to_owned(),
            Self::EnvironmentColor => format!("the environment colour {:08X}", self.value(state)),
        }
    }
}

/// The state in which a list was called.
struct Entry {
    values: [u32; SETTINGS.len()],
    pushes: usize,
}

#[derive(Default)]
pub(super) struct Leaks {
    open_lists: Vec<Entry>,
    /// For each setting, its setter when the last primitive was drawn.
    drawn_with: [Option<Cause>; SETTINGS.len()],
    /// For each setting, the last setter whose list drew with it and then returned.
    leaked: [Option<Cause>; SETTINGS.len()],
    /// The pushes that no pop has undone, and whether anything has been drawn since each.
    pushes: Vec<(Cause, bool)>,
}

impl Leaks {
    /// Deeper than any microcode's stack.
    const MAX_PUSHES: usize = 64;

    pub(super) fn enter(&mut self, state: &State) {
        self.open_lists.push(Entry { values: SETTINGS.map(|setting| setting.value(state)), pushes: self.pushes.len() });
    }

    pub(super) fn leave(&mut self, state: &State, found: &mut Found) {
        // The end of the frame's own list leaves nothing to anyone.
        let Some(entry) = self.open_lists.pop().filter(|_| !self.open_lists.is_empty()) else { return };
        for (index, setting) in SETTINGS.into_iter().enumerate() {
            if setting.value(state) != entry.values[index] && setting.setter(state) == self.drawn_with[index] {
                self.leaked[index] = self.drawn_with[index];
            }
        }
        for &(push, _) in self.pushes.iter().skip(entry.pushes).filter(|(_, has_drawn)| *has_drawn) {
            let message = "this list draws under a matrix that it pushes and never pops, so what follows is moved too";
            found.command(Lint::StateLeak, push, &[], message);
        }
    }

    pub(super) fn command(&mut self, at: Cause, command: &Command, found: &mut Found) {
        match *command {
            Command::Matrix { push: true, projection: true, .. } => {
                found.command(Lint::MatrixStack, at, &[], "the projection has no stack, so G_MTX_PUSH saves nothing");
            }
            Command::Matrix { push: true, .. } if self.pushes.len() < Self::MAX_PUSHES => self.pushes.push((at, false)),
            Command::PopMatrix { count } => self.pushes.truncate(self.pushes.len().saturating_sub(count as usize)),
            _ => {}
        }
    }

    pub(super) fn draw(&mut self, at: Cause, primitive: Primitive, state: &State, found: &mut Found) {
        for (_, has_drawn) in &mut self.pushes {
            *has_drawn = true;
        }
        for (index, setting) in SETTINGS.into_iter().enumerate() {
            let setter = setting.setter(state);
            self.drawn_with[index] = setter;
            if setter.is_some() && setter == self.leaked[index] && setting.affects(primitive, state) {
                let message = format!(
                    "this is drawn with {}, which another list set for itself and did not put back; \
                     restore it there, or set it here",
                    setting.text(state)
                );
                found.state(Lint::StateLeak, at, &[("left", setter)], message);
            }
        }
    }
}
