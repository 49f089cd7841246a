//! Draws the sky: two shaded quads that meet at the horizon, and clouds or stars.

use gfxlens_gbi::combiner::{Cycle, Input};
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::other_mode::RenderMode;
use gfxlens_gbi::{Combiner, Command, GeometryMode, Vertex, rdp};
use gfxlens_scene::Size;
use gfxlens_scene::view::Players;
use gfxlens_scene::view::perspective::focal_lengths;
use glam::{Mat4, Vec2, Vec3};

use super::props::frame_of;
use super::{Builder, SKY_MODES, state};
use crate::course::FRAME_TICKS;
use crate::description::{Color, Quad, SkySprites};

/// The model coordinate of the picture's edge. The game's ortho matrix holds 1/160 and 1/120, which s15.16 cannot; a
/// power of two keeps the edges exact at any size.
const EDGE: i16 = 4096;
const MIDDLE: Vec2 = Vec2::new((Size::CONSOLE.dimensions().0 / 2) as f32, (Size::CONSOLE.dimensions().1 / 2) as f32);
/// The first of each quad's vertices.
const ABOVE: u8 = 0;
const BELOW: u8 = 4;
/// Sprites slide by four pixels for each degree of yaw, whatever the projection does.
const PIXELS_PER_ANGLE: f32 = 4.0 * 360.0 / 65536.0;
/// They are drawn up to this many pixels past the picture's sides.
const SPRITE_MARGIN: f32 = 40.0;
const HALF_SCALE_TEXTURE: Command = Command::Texture { scale: [0x8000; 2], level: 0, tile: 0, on: true };

impl<'a> Builder<'a> {
    /// The sprites that this many players see.
    pub(super) fn sky_sprites(&self) -> Option<&'a SkySprites> {
        let is_drawn = self.course.scenery.has_sky_sprites && matches!(self.players, Players::One | Players::Two);
        self.course.track.sky_sprites.as_ref().filter(|_| is_drawn && !self.course.is_as_first_released)
    }

    /// Whole pixels of the console's screen from its middle up to the horizon.
    fn horizon(&self) -> f32 {
        libm::truncf(self.optics.horizon * MIDDLE.y)
    }

    /// Covers the pane. `aspect` is that of the whole picture.
    pub(super) fn sky(&mut self, colors: [Color; 4], sprites: Option<&SkySprites>, aspect: f32) {
        let horizon = libm::roundf(self.horizon() / MIDDLE.y * f32::from(EDGE)) as i16;
        let rows = [EDGE, horizon, horizon, -EDGE].into_iter().zip(colors);
        let corners = rows.flat_map(|(y, Color([red, green, blue]))| {
            [-EDGE, EDGE].map(|x| Vertex {
                position: [x, y, 0],
                color: [red, green, blue, u8::MAX],
                ..Vertex::default()
            })
        });
        let corners = self.list.store(&corners.flat_map(|corner| corner.encode()).collect::<Vec<u8>>());

        let is_half_covered = sprites.is_some_and(|sprites| !sprites.all_round);
        self.sky_quads(corners, if is_half_covered { &[ABOVE] } else { &[ABOVE, BELOW] });
        if let Some(sprites) = sprites {
            self.sprites(sprites, aspect);
        }
        if is_half_covered {
            self.list.extend(state::reset());
            self.sky_quads(corners, &[BELOW]);
        }
    }

    fn sky_quads(&mut self, address: SegmentedAddr, quads: &[u8]) {
        self.list.replace_modes(SKY_MODES);
        self.list.push(Command::PerspectiveNormalize { scale: u16::MAX });
        self.list.projection(&[Mat4::from_scale(Vec3::splat(1.0 / f32::from(EDGE)))]);
        self.list.model_view(Mat4::IDENTITY);
        self.list.push(Command::Vertices { address, first: 0, count: 8 });
        for &top in quads {
            self.list.push(Command::TrianglePair { first: [top + 1, top, top + 3], second: [top + 3, top, top + 2] });
        }
    }

    fn open_sprites(&mut self) {
        self.list.set(GeometryMode::CULL_BACK);
        self.list.extend([HALF_SCALE_TEXTURE, RenderMode::XLU_SURF.into()]);
    }

    /// White, with the texel's alpha times this one.
    fn tint_sprites(&mut self, alpha: Option<u8>) {
        let shape = if alpha.is_some() { Input::Texel0.times(Input::Primitive) } else { Input::Texel0.alone() };
        self.list.push(Combiner::new([Cycle { color: Input::Primitive.alone(), alpha: shape }; 2]));
        self.set_sprite_alpha(alpha.unwrap_or(u8::MAX));
    }

    fn set_sprite_alpha(&mut self, alpha: u8) {
        let color = [u8::MAX, u8::MAX, u8::MAX, alpha];
        self.list.push(rdp::Command::SetPrimitiveColor { min_level: 0, lod_fraction: 0, color });
    }

    fn load_picture(&mut self, SkySprites { texture, .. }: &SkySprites, picture: u8) {
        for word in state::load_texture(texture, frame_of(&texture.at, texture.stride, picture)) {
            self.list.word(word);
        }
    }

    fn sprite_quad(&mut self, sky: &SkySprites) {
        let from = sky.texture.size.map(|side| -(side / 2).cast_signed());
        self.quad(Quad { from, to: from.map(|edge| -edge - 1), z: 0 });
    }

    /// Places go by the pixels of the console's screen, from its top left. Another shape of picture sees more of them.
    fn sprites(&mut self, sky: &SkySprites, aspect: f32) {
        let shrink = focal_lengths(aspect) / focal_lengths(Size::CONSOLE.aspect());
        let is_split = self.players == Players::Two;
        let half_pane = if is_split { MIDDLE.with_y(MIDDLE.y / 2.0) } else { MIDDLE };
        let flip = Vec2::new(1.0, -1.0) * shrink;
        self.list.projection(&[
            Mat4::from_translation((-flip).extend(0.0)) * Mat4::from_scale((flip / half_pane).extend(-1.0))
        ]);
        self.open_sprites();
        self.tint_sprites(sky.twinkle.first().map(|_| u8::MAX));

        let horizon = MIDDLE.y - self.horizon() / shrink.y;
        let mut loaded = None;
        for (index, sprite) in sky.sprites.iter().enumerate() {
            let across = f32::from(self.viewpoint.yaw.0.wrapping_add(sprite.bearing).cast_signed()) * PIXELS_PER_ANGLE;
            let row = horizon - f32::from(sprite.height);
            let row = if is_split { (row + f32::from(sky.split_drop)) / 2.0 } else { row };
            if across.abs() > MIDDLE.x / shrink.x + SPRITE_MARGIN {
                continue;
            }
            if loaded.replace(sprite.picture) != Some(sprite.picture) {
                self.load_picture(sky, sprite.picture);
            }
            if let Some(alphas) = index.checked_rem(sky.twinkle.len()).map(|index| sky.twinkle[index]) {
                self.set_sprite_alpha(alphas[usize::from((self.tick / FRAME_TICKS).is_multiple_of(2))]);
            }
            let (place, scale) = (Vec3::new(MIDDLE.x + across, row, 0.0).trunc(), f32::from(sprite.percent) / 100.0);
            self.list.model_view(Mat4::from_translation(place) * Mat4::from_scale(Vec3::new(scale, scale, 1.0)));
            self.sprite_quad(sky);
        }
    }

    /// Each picture that a sprite has, once.
    pub(super) fn sample_sprites(&mut self) {
        let Some(sky) = self.sky_sprites() else { return };
        self.open_sprites();
        self.tint_sprites(None);
        for picture in sky.sprites.iter().map(|sprite| sprite.picture).collect::<std::collections::BTreeSet<_>>() {
            self.load_picture(sky, picture);
            self.sprite_quad(sky);
        }
    }
}
