//! Draws the props where they are at the frame's tick.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::{Command, Light, Vertex};
use gfxlens_scene::view::Players;
use glam::{Mat4, Quat, Vec3, Vec3Swizzles};

use super::actors::{pose, upright};
use super::{Builder, Reason, motion, state};
use crate::angle::Angle;
use crate::course::props::ReadyProp;
use crate::course::{FRAME_TICKS, reflect};
use crate::description::{Anchor, Frames, Lights, Part, Place, Pose, Prop, Quad, Span, When};

/// A vertex counts 32nds of a texel, and the game scales the textures of its rectangles by a half.
const ST_PER_TEXEL: i16 = 64;
/// The ticks that the game takes for a frame where a split screen slows it.
const SLOW_FRAME_TICKS: u64 = 3;

/// One copy at one tick.
#[derive(Default)]
struct Stance {
    id: u8,
    position: Vec3,
    /// The height that it has without its timelines.
    ground: f32,
    yaw: Angle,
    pitch: Angle,
    clip: u8,
    frame: u8,
    /// From the camera, in x and z.
    distance: f32,
}

/// Where an array is at a frame. Loading has checked that it is there.
pub(super) fn frame_of(place: &Place, stride: u16, frame: u8) -> SegmentedAddr {
    place.address.unwrap_or_default().plus(u32::from(stride) * u32::from(frame))
}

impl Builder<'_> {
    pub(super) fn props(&mut self) {
        let course = self.course;
        if course.is_as_first_released {
            return;
        }
        for ready in &course.scenery.props {
            let prop = &course.track.props[ready.index];
            if self.shows_samples {
                for (&id, looks) in &ready.looks {
                    let needed = if self.repeats_samples { looks.len() } else { 1 };
                    for &(clip, frame) in &looks[..needed] {
                        self.copy(prop, ready, &Stance { id, clip, frame, ..Stance::default() });
                    }
                }
                continue;
            }
            for (index, copy) in prop.copies.iter().enumerate() {
                let stance = self.stance(prop, ready, index);
                if stance.frame != Frames::OFF && self.holds(&copy.when, &stance) && self.sees(prop, &stance) {
                    self.copy(prop, ready, &stance);
                }
            }
        }
    }

    /// Mirror mode reflects places and offsets. As in the game, it leaves models, circles and turns as they are.
    fn stance(&self, prop: &Prop, ready: &ReadyProp, index: usize) -> Stance {
        let (copy, mirror) = (&prop.copies[index], self.course.mirror);
        let is_slow = prop.slow_with.is_some_and(|players| players.contains(self.players.count()));
        let tick = if is_slow { self.tick / SLOW_FRAME_TICKS * FRAME_TICKS } else { self.tick };
        let mut position = reflect(copy.pos, mirror);
        let mut yaw = Angle(copy.mirror_yaw.filter(|_| mirror).unwrap_or(copy.yaw));
        let mut pitch = Angle::default();
        if let Some(trip) = &ready.trips[index] {
            let stop = trip.at(tick);
            (position, yaw, pitch) = (position + stop.position, yaw + stop.yaw, stop.pitch);
        }
        if let Some(circle) = copy.circle {
            let angle = motion::angle_on(circle, tick);
            position += angle.heading() * circle.radius;
            yaw =
                yaw + angle + Angle::QUARTER_TURN + if circle.step < 0.0 { Angle::HALF_TURN } else { Angle::default() };
        }

        let (axes, ground) = (Quat::from_rotation_y(yaw.radians()), position.y);
        let (mut clip, mut frame) = (0, copy.frame);
        for name in &copy.plays {
            let moment = ready.timelines[name].at(tick.saturating_sub(copy.wait.into()));
            position += axes * reflect(moment.offset.into(), mirror && !copy.handed);
            yaw = yaw + moment.turn;
            (clip, frame) = moment.frame.unwrap_or((clip, frame));
        }
        // A map sees every copy, as from close by.
        let distance = if self.is_map() { 0.0 } else { (position - self.eye()).xz().length() };
        Stance { id: copy.id, position, ground, yaw, pitch, clip, frame, distance }
    }

    fn sees(&self, prop: &Prop, &Stance { position, distance, .. }: &Stance) -> bool {
        let is_split = self.players != Players::One;
        let range = prop.split_range.filter(|_| is_split).unwrap_or(prop.range);
        let bearing = prop.split_bearing.filter(|_| is_split).unwrap_or(prop.bearing);
        if self.is_map() || distance < prop.radius {
            return true;
        }
        // Quirk, from the game's `is_within_render_distance`: the allowance goes by squared distances.
        let allowance = Angle::from_radians(libm::asinf((prop.radius * prop.radius / (distance * distance)).min(1.0)));
        let widening = self.optics.actor_bearing.0.saturating_sub(Prop::USUAL_BEARING);
        let reach = bearing.saturating_add(widening).saturating_add(allowance.0);
        distance <= range && Angle::yaw_of(position - self.eye()).distance(self.viewpoint.yaw) <= reach
    }

    /// A sample has all the parts of its id, and a map those of every view.
    fn holds(&self, when: &When, &Stance { id, distance, .. }: &Stance) -> bool {
        let is_shown = || {
            self.has_players(when.players)
                && when.beyond.is_none_or(|least| distance >= least)
                && when.within.is_none_or(|limit| distance < limit)
                && when.views.as_ref().is_none_or(|views| self.is_map() || self.is_among(views))
        };
        Span::admits(when.ids, id) && (self.shows_samples || is_shown())
    }

    fn copy(&mut self, prop: &Prop, ready: &ReadyProp, stance: &Stance) {
        let body = pose(stance.position, [stance.pitch, stance.yaw, Angle::default()]);
        let (mut matrix, mut is_loaded) = (body, false);
        for (part, armature) in prop.parts.iter().zip(&ready.armatures) {
            if !self.holds(&part.when, stance) {
                continue;
            }
            self.set_up(part, stance.frame);
            if let Some(own) = part.pose {
                (matrix, is_loaded) = (self.posed(own, body, stance), false);
            }
            let shadow = ready.shadow.filter(|_| part.shadow);
            if !is_loaded && (shadow.is_some() || !part.calls.is_empty() || part.quad.is_some()) {
                self.list.model_view(matrix);
                is_loaded = true;
            }
            self.call_lists_of(part, shadow);
            // A sample ignores conditions, so only a repeat shows where one part's lists end and the next one's begin.
            if self.repeats_samples {
                self.call_lists_of(part, shadow);
            }
            if let Some(quad) = part.quad {
                self.quad(quad);
            }
            let Some(armature) = armature else { continue };
            for (bone, matrix) in armature.bones.iter().zip(armature.matrices(matrix, stance.clip, stance.frame)) {
                let Some(list) = bone.list else { continue };
                self.list.model_view(matrix);
                self.call(list, Reason::Prop);
                is_loaded = false;
            }
        }
    }

    fn call_lists_of(&mut self, part: &Part, shadow: Option<SegmentedAddr>) {
        for list in shadow.into_iter().chain(part.calls.iter().filter_map(|list| list.address)) {
            self.call(list, Reason::Prop);
        }
    }

    /// All that a part does before it draws.
    fn set_up(&mut self, part: &Part, frame: u8) {
        for words in &part.cmds {
            self.list.word(words.0);
        }
        if let Some(Lights { ambient, color, direction, spin }) = part.lights {
            let [x, y] = spin.map(|step| Angle::default().turned(step, self.tick).radians());
            let towards = Quat::from_rotation_x(x) * Quat::from_rotation_y(y) * Vec3::from(direction.map(f32::from));
            self.load_lights(Light::new(color.0, towards.to_array().map(|it| it as i8)), Light::new(ambient.0, [0; 3]));
        }
        let palette = part.palette.as_ref().map(|it| state::load_palette(frame_of(&it.at, it.stride, frame)));
        let texture = part.texture.as_ref().map(|it| state::load_texture(it, frame_of(&it.at, it.stride, frame)));
        for word in palette.into_iter().chain(texture).flatten() {
            self.list.word(word);
        }
    }

    fn posed(&self, own: Pose, body: Mat4, &Stance { position, ground, .. }: &Stance) -> Mat4 {
        let anchor = match own.on {
            Anchor::Body => body,
            Anchor::Ground => Mat4::from_translation(position.with_y(ground)),
            // A map's rays are parallel.
            Anchor::Sight if self.is_map() => upright(position, self.viewpoint.yaw),
            Anchor::Sight => upright(position, Angle::yaw_of(position - self.eye())),
        };
        let angles = [0, 1, 2].map(|axis| Angle(own.rotation[axis]).turned(own.spin[axis], self.tick));
        anchor * pose(own.pos.into(), angles) * Mat4::from_scale(Vec3::splat(own.scale))
    }

    /// White, and facing -z when it runs towards greater x and y.
    pub(super) fn quad(&mut self, Quad { from, to, z }: Quad) {
        let ([left, top], [right, bottom]) = (from.map(i16::from), to.map(i16::from));
        let corners = [[left, top], [right, top], [right, bottom], [left, bottom]].map(|[x, y]| Vertex {
            position: [x, y, z.into()],
            st: [x - left, y - top].map(|texels| texels.abs() * ST_PER_TEXEL),
            color: [u8::MAX; 4],
            flag: 0,
        });
        let address = self.list.store(corners.map(|corner| corner.encode()).as_flattened());
        self.list.push(Command::Vertices { address, first: 0, count: 4 });
        self.list.push(Command::TrianglePair { first: [0, 2, 1], second: [0, 3, 2] });
    }
}
