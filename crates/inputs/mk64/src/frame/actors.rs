//! Draws the banner and the static actors, with the commands that the game puts around their lists.

use gfxlens_gbi::combiner::Cycle;
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::other_mode::{RenderMode, TextureLut};
use gfxlens_gbi::{Combiner, Command, GeometryMode, Light, rdp};
use gfxlens_scene::view::Projection;
use glam::{Mat4, Vec3, Vec3Swizzles, Vec4};

use super::{Builder, Reason, motion, state};
use crate::angle::Angle;
use crate::course::scenery::{Actor, Group, ITEM_BOX_DETAIL_RANGE, PIRANHA_FRAME_SIZE, PIRANHA_FRAMES};
use crate::description::{ActorKind, Color, Manner};
use crate::hashing::scatter;
use crate::lists::TEXTURE_ON;

const AMBIENT: Light = Light::new([115; 3], [0; 3]);
const SUN: Light = Light::new([255; 3], [0, 0, 120]);
const PIRANHA_WAKING_RANGE: f32 = 300.0;
/// Turns per tick.
const ITEM_BOX_SPIN: [i16; 3] = [182, -364, 182];
/// An item box glints by turning opaque at these yaws.
const ITEM_BOX_GLINTS: [std::ops::Range<u16>; 3] = [1..0xAA1, 0x38E1..0x438A, 0x6AA5..0x754E];

/// Seen from straight above, a billboard is a line. So on a plan it leans back as far as it is tall, from its true
/// foot.
const LEANING_BACK: Mat4 = Mat4::from_cols(Vec4::X, Vec4::new(0.0, 1.0, -1.0, 0.0), Vec4::Z, Vec4::W);

/// A model turned about z, then x, then y, as the game turns them.
pub(super) fn pose(position: Vec3, [x, y, z]: [Angle; 3]) -> Mat4 {
    upright(position, y) * Mat4::from_rotation_x(x.radians()) * Mat4::from_rotation_z(z.radians())
}

pub(super) fn upright(position: Vec3, yaw: Angle) -> Mat4 {
    Mat4::from_translation(position) * Mat4::from_rotation_y(yaw.radians())
}

/// An actor within the camera's reach.
struct Sighting<'a> {
    group: &'a Group,
    actor: &'a Actor,
    /// Its place in the group, which stands in for the game's random start.
    index: usize,
    position: Vec3,
    /// From the camera, in x and z.
    distance: f32,
}

impl Builder<'_> {
    pub(super) fn lights(&mut self) {
        self.list.push(Command::LightCount { count: 1 });
        self.load_lights(SUN, AMBIENT);
    }

    pub(super) fn load_lights(&mut self, directed: Light, ambient: Light) {
        for (index, light) in (0..).zip([directed, ambient]) {
            let address = self.list.store(&light.encode());
            self.list.push(Command::Light { index, address });
        }
    }

    /// If a list is an actor's model, sets what the game sets for it.
    pub(super) fn prepare_model(&mut self, list: SegmentedAddr) {
        let has_it = |group: &&Group| group.models.values().any(|lists| lists.contains(&list));
        if let Some(group) = self.course.scenery.groups.iter().find(has_it) {
            self.open_group(group);
            self.load_textures(group, 0);
            if group.manner.geometry_modes.is_some_and(|modes| modes.contains(GeometryMode::LIGHTING)) {
                self.list.set(GeometryMode::LIGHTING);
            }
        }
    }

    fn open_group(&mut self, group: &Group) {
        if group.manner.is_cut_out {
            self.list.push(TEXTURE_ON);
            self.list.push(Combiner::new([Cycle::MODULATE_WITH_TEXEL_ALPHA; 2]));
            self.list.push(RenderMode::AA_ZB_TEX_EDGE);
        }
    }

    fn load_textures(&mut self, group: &Group, frame: u32) {
        let palette = group.palette.map(state::load_palette);
        let frame = group.frames.map(|frames| state::load_piranha_frame(frames.plus(frame * PIRANHA_FRAME_SIZE)));
        for word in palette.into_iter().chain(frame).flatten() {
            self.list.word(word);
        }
    }

    pub(super) fn actors(&mut self) {
        self.list.clear(GeometryMode::LIGHTING);
        self.lights();
        self.list.push(TEXTURE_ON);
        self.banner();
        self.groups(|kind| !kind.is_item_box(), Self::actor);
    }

    /// Each frame of the piranha plants' texture, on their model.
    pub(super) fn piranha_frames(&mut self) {
        for group in self.course.scenery.groups.iter().filter(|group| group.frames.is_some()) {
            self.list.push(TEXTURE_ON);
            for frame in 0..PIRANHA_FRAMES {
                self.load_textures(group, frame);
                for lists in group.models.values() {
                    self.call_all(lists, group.kind);
                }
            }
        }
    }

    pub(super) fn item_boxes(&mut self) {
        self.groups(ActorKind::is_item_box, Self::item_box);
    }

    /// Mirror mode has reflected the model, so its place and its turns about y and z are reflected too.
    pub(super) fn place_object(&mut self, position: [f32; 3], [x, y, z]: [u16; 3], scale: [f32; 3]) {
        let mirror = self.course.mirror;
        let turns = if mirror { [x, y.wrapping_neg(), z.wrapping_neg()] } else { [x, y, z] };
        let pose = pose(crate::course::reflect(position, mirror), turns.map(Angle));
        self.list.model_view(pose * Mat4::from_scale(scale.into()));
    }

    fn banner(&mut self) {
        let Some(banner) = self.course.scenery.banner.as_ref().filter(|it| !self.leaves_out(it.lists[0])) else {
            return;
        };
        let position = if self.shows_samples { Vec3::ZERO } else { banner.position };
        self.list.model_view(Mat4::from_translation(position));
        if let Some(Color([red, green, blue])) = banner.fog {
            self.list.push(rdp::Command::SetFogColor { color: [red, green, blue, u8::MAX] });
        }
        let side = usize::from(self.eye().z <= banner.position.z);
        for &list in if self.shows_samples { &banner.lists } else { &banner.lists[side..=side] } {
            self.call(list, Reason::Banner);
        }
    }

    fn groups(&mut self, is_wanted: fn(ActorKind) -> bool, draw: fn(&mut Self, &Sighting)) {
        for group in self.course.scenery.groups.iter().filter(|group| is_wanted(group.kind)) {
            if !self.has_players(group.players) {
                continue;
            }
            self.open_group(group);
            if self.shows_samples {
                let mut samples: Vec<_> = group.samples.iter().collect();
                if self.repeats_samples {
                    samples = samples.iter().flat_map(|&sample| [sample; 2]).chain(group.samples.first()).collect();
                }
                for actor in samples {
                    draw(self, &Sighting { group, actor, index: 0, position: Vec3::ZERO, distance: 0.0 });
                }
                continue;
            }
            for (index, actor) in group.actors.iter().enumerate() {
                let position = match group.manner.circle {
                    Some(circle) => {
                        actor.position + (Vec3::Z + motion::angle_on(circle, self.tick).heading()) * circle.radius
                    }
                    None => actor.position,
                };
                let offset = position - self.eye();
                // A map sees every actor, as from close by.
                let distance = if self.is_map() { 0.0 } else { offset.xz().length() };
                if distance <= group.range
                    && Angle::yaw_of(offset).distance(self.viewpoint.yaw) <= self.optics.actor_bearing.0
                {
                    draw(self, &Sighting { group, actor, index, position, distance });
                }
            }
        }
    }

    fn call_all(&mut self, lists: &[SegmentedAddr], kind: ActorKind) {
        for &list in lists {
            self.call(list, Reason::Actor(kind));
        }
    }

    fn actor(&mut self, sighting: &Sighting) {
        let &Sighting { group, actor, position, distance, .. } = sighting;
        let (manner, lists) = (group.manner, group.models[&actor.id].as_slice());
        let is_far = group.near_views.as_ref().is_some_and(|views| !self.is_map() && !self.is_among(views));
        if !is_far {
            self.shadow(sighting);
        }

        let is_still = manner.still_ids.is_some_and(|ids| u8::try_from(actor.id).is_ok_and(|id| ids.contains(id)));
        let is_billboard = is_far || manner.faces_camera && !is_still;
        let towards_camera = Angle(self.viewpoint.yaw.0.wrapping_sub(Angle::HALF_TURN.0));
        let yaw = if is_billboard { towards_camera } else { Angle(group.yaw).turned(manner.spin, self.tick) };
        let is_plan = self.viewpoint.map.is_some_and(|window| window.parallel.projection == Projection::Top);
        let lean = if is_plan && is_billboard { LEANING_BACK } else { Mat4::IDENTITY };
        self.list.model_view(upright(position, yaw) * lean);
        self.load_textures(group, if distance > PIRANHA_WAKING_RANGE { 0 } else { motion::piranha_frame(self.tick) });

        if manner.drops_palette {
            self.list.push(TextureLut::None);
        }
        if let Some(modes) = if is_far { Some(GeometryMode::SHADING_SMOOTH) } else { manner.geometry_modes } {
            self.list.set(modes);
        }
        if is_far || manner.is_unlit {
            self.list.clear(GeometryMode::LIGHTING);
        }

        let (near_model, far_model) =
            lists.split_at(if manner.has_far_model { lists.len().min(1) } else { lists.len() });
        let lists = if is_far { far_model } else { near_model };
        let Some(from) = manner.two_sided_from else { return self.call_all(lists, group.kind) };
        let (one_sided, two_sided) = lists.split_at(lists.len().min(from.into()));
        self.call_all(one_sided, group.kind);
        self.list.clear(GeometryMode::CULL_BACK);
        self.call_all(two_sided, group.kind);
        self.list.set(GeometryMode::CULL_BACK);
    }

    fn shadow(&mut self, &Sighting { group, actor, position, distance, .. }: &Sighting) {
        let Some((list, _)) = group.shadow.filter(|&(_, range)| distance < range) else { return };
        let (ground, normal) = actor.ground;
        let tilt = |across: f32| Angle::from_radians(libm::atan2f(across, normal.y));
        let lying = Angle(tilt(normal.z).0.wrapping_add(Angle::QUARTER_TURN.0));
        let lift = if self.course.is_as_first_released { Manner::USUAL_SHADOW_LIFT } else { group.manner.shadow_lift };
        let pose = pose(position.with_y(ground.y + lift), [lying, Angle::default(), tilt(normal.x)]);
        self.list.model_view(pose * Mat4::from_scale(Vec3::splat(actor.shadow_scale)));
        self.call(list, Reason::Shadow(group.kind));
    }

    fn item_box(&mut self, &Sighting { group, actor, index, position, distance }: &Sighting) {
        let start = scatter(index as u64);
        let angles =
            [0, 1, 2].map(|axis| Angle((start >> (48 - 16 * axis)) as u16).turned(ITEM_BOX_SPIN[axis], self.tick));
        let (yaw, tumbling) = (angles[1], pose(position, angles));

        let is_near = distance < ITEM_BOX_DETAIL_RANGE;
        if let Some((shadow, _)) = group.shadow.filter(|_| is_near) {
            self.list.model_view(upright(actor.ground.0 + Vec3::Y * group.manner.shadow_lift, yaw));
            self.call(shadow, Reason::Shadow(group.kind));
        }
        let is_floating = group.kind == ActorKind::FloatingItemBox;
        if let Some(question_mark) = group.question_mark.filter(|_| is_near || is_floating) {
            self.list.model_view(if is_floating { tumbling } else { upright(position, Angle(yaw.0.wrapping_mul(2))) });
            self.call(question_mark, Reason::Actor(group.kind));
        }

        let glints = ITEM_BOX_GLINTS.iter().any(|yaws| yaws.contains(&yaw.0));
        self.list.model_view(tumbling);
        self.list.clear(GeometryMode::LIGHTING);
        self.list.push(Combiner::new([Cycle::MODULATE; 2]));
        self.list.push(if glints { RenderMode::AA_ZB_OPA_SURF } else { RenderMode::ZB_CLD_SURF });
        self.list.set(GeometryMode::SHADING_SMOOTH);
        self.call_all(&group.models[&actor.id], group.kind);
        self.list.push(TEXTURE_ON);
    }
}
