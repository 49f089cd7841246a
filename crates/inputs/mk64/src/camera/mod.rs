//! Places the camera, and picks the section and direction whose master list it sees.

mod drive;
mod view;

use gfxlens_scene::view::Players;
use gfxlens_scene::{Camera, Direction};
use glam::{Vec3, Vec3Swizzles};

pub use self::drive::Drive;
pub use self::view::{Content, SectionRule, View, ViewError, Viewpoint};
use crate::angle::Angle;
use crate::course::surface::Face;
use crate::course::{Course, reflect};
use crate::formats::PathPoint;

/// A kart's centre is this far above the floor.
const KART_HEIGHT: f32 = 5.5;
/// The radius with which the game probes for the floor under the camera.
pub(crate) const CAMERA_RADIUS: f32 = 3.0;
/// Further from a floor than this, the game takes no section from it.
const AIRBORNE: f32 = 30.0;
/// A facing camera follows the driving line if that is within 40 degrees of the direction.
const ALONG_THE_LINE: u16 = 0x1C72;
/// The heading at a path point runs from this many points before it to as many after.
const HEADING_SPAN: usize = 3;

/// Where the chase camera is, from the kart.
struct Rig {
    behind: f32,
    above: f32,
    /// To the point that it looks at.
    ahead: f32,
}

const RACE_RIG: Rig = Rig { behind: 50.0, above: 9.5, ahead: 70.0 };
const HALF_SCREEN_RIG: Rig = Rig { behind: 35.0, above: 9.6, ahead: 30.0 };
const QUARTER_SCREEN_RIG: Rig = Rig { behind: 40.0, above: 9.0, ahead: 18.0 };
const BATTLE_RIG: Rig = Rig { behind: 38.5, above: 11.6, ahead: 19.2 };

/// A place for the kart: a point of the floor, and the unit vector along which it faces.
#[derive(Clone, Copy)]
struct Stand {
    point: Vec3,
    forward: Vec3,
}

impl Stand {
    /// Facing along a stretch of a line, or north if that goes nowhere.
    fn along(point: Vec3, stretch: Vec3) -> Self {
        Self { point, forward: if stretch.xz().length() < 1.0 { Vec3::NEG_Z } else { stretch.normalize() } }
    }

    fn on_path(path: &[PathPoint], index: usize) -> Self {
        let at = |index: usize| path[index.min(path.len() - 1)].place();
        Self::along(at(index), at(index + HEADING_SPAN) - at(index.saturating_sub(HEADING_SPAN)))
    }

    /// This stand or its reverse, whichever is nearer to `yaw`, and how near.
    fn towards(self, yaw: Angle) -> (Self, u16) {
        let forward = if self.forward.dot(yaw.heading()) < 0.0 { -self.forward } else { self.forward };
        (Self { forward, ..self }, Angle::yaw_of(forward).distance(yaw))
    }
}

impl Course {
    /// A camera for every section and direction. For an arena, one for each direction from the start.
    pub fn every_camera(&self) -> Vec<Camera> {
        let facings = Direction::ALL.map(Some);
        match self.sections() {
            0 => facings.map(|facing| Camera::Start { facing }).into(),
            sections => {
                (1..=sections).flat_map(|section| facings.map(|facing| Camera::Section { section, facing })).collect()
            }
        }
    }

    /// The point of the floor at which a section's camera puts the kart, if it has one.
    pub fn middle_of(&self, section: u32) -> Option<[f32; 3]> {
        Some(self.stand_in(self.check_section(section).ok()?, None).ok()?.point.into())
    }

    /// The driving lines. The first is the main one.
    pub fn paths(&self) -> &[Vec<PathPoint>] {
        &self.paths
    }

    /// The chase camera of a kart at a point of a driving line, with the section that the game picks there. Its
    /// coordinates are whole tenths, so that they can be typed in.
    pub fn camera_on_path(&self, path: &[PathPoint], point: usize) -> Camera {
        /// The most points that a jump is taken to span.
        const MAX_JUMP_POINTS: usize = 64;
        let chase_at = |point| self.chase(Stand::on_path(path, point), Players::One);
        let is_grounded = |&[.., kart]: &[Vec3; 3]| {
            self.mesh.floor(kart, CAMERA_RADIUS).is_some_and(|floor| floor.distance(kart) - KART_HEIGHT <= AIRBORNE)
        };
        let here @ [eye, look_at, _] = chase_at(point);
        // In the air the game keeps the section that it had, whatever passes below.
        let [last_eye, _, last_kart] =
            (0..=point).rev().take(MAX_JUMP_POINTS).map(chase_at).find(is_grounded).unwrap_or(here);
        let section = self.chase_section(last_eye, last_kart).map(|(section, _)| section.into());
        let [eye, look_at] = [eye, look_at].map(|point| ((point * 10.0).round() / 10.0).into());
        Camera::Free { eye, look_at, section }
    }

    /// For one player.
    pub(crate) fn viewpoint(&self, camera: Camera) -> Result<Viewpoint, ViewError> {
        self.viewpoint_for(camera, Players::One)
    }

    pub(crate) fn viewpoint_for(&self, camera: Camera, players: Players) -> Result<Viewpoint, ViewError> {
        let given = |section| self.check_section(section).map(|section| (section, SectionRule::Given));
        let (eye, look_at, kart, section) = match camera {
            Camera::Start { facing } => {
                let start = self.start;
                let yaw = Angle(if self.mirror { start.yaw.wrapping_neg() } else { start.yaw });
                let facing = facing.map_or(yaw, |facing| Angle::facing(facing, self.mirror));
                let stand = Stand { point: reflect(start.pos, self.mirror), forward: facing.heading() };
                let [mut eye, mut look_at, kart] = self.chase(stand, players);
                if start.clear_behind && facing == yaw && !self.is_as_first_released {
                    let Rig { behind, above, ahead } = self.rig(players);
                    (eye, look_at) = (kart + Vec3::Y * above - stand.forward * behind, kart + stand.forward * ahead);
                }
                (eye, look_at, kart, self.chase_section(eye, kart))
            }
            Camera::Section { section, facing } => {
                let section = given(section)?;
                let [eye, look_at, kart] = self.chase(self.stand_in(section.0, facing)?, players);
                (eye, look_at, kart, Some(section))
            }
            Camera::Free { eye, look_at, section } => {
                let eye = Vec3::from(eye);
                (eye, look_at.into(), eye, section.map(given).transpose()?.or_else(|| self.section_at(eye)))
            }
            _ => return Err(ViewError::OtherCamera),
        };
        let sight = (look_at - eye).try_normalize().ok_or(ViewError::NoLineOfSight)?;
        // Looking straight down, north is at the top.
        let yaw = if sight.xz().length() < 1e-4 { Angle::HALF_TURN } else { Angle::yaw_of(sight) };
        let direction = yaw.direction(self.mirror);
        let (eye, look_at, depth_range) = (eye.into(), look_at.into(), [self.track.near, self.track.far]);
        Ok(Viewpoint { eye, look_at, section, direction, depth_range, map: None, yaw, kart_height: kart.y })
    }

    fn has_section(&self, section: u32) -> bool {
        (1..=self.sections()).contains(&section)
    }

    pub(crate) fn check_section(&self, section: u32) -> Result<u8, ViewError> {
        let track = || self.track.name.clone();
        match self.rows() {
            0 => Err(ViewError::NoSections { track: track() }),
            _ if self.has_section(section) => Ok(section as u8),
            sections => Err(ViewError::NoSuchSection { track: track(), section, sections }),
        }
    }

    /// The rule for a free camera.
    fn section_at(&self, point: Vec3) -> Option<(u8, SectionRule)> {
        let floor = self.mesh.section_below(point).filter(|&section| self.has_section(section.into()));
        let nearest_path_point = || {
            let points = self.paths.iter().flatten().filter(|point| self.has_section(point.section.into()));
            let nearest = nearest(points, point, |point| point.place())?;
            Some((nearest.section as u8, SectionRule::NearestPathPoint))
        };
        let found = floor.map(|section| (section, SectionRule::Floor)).or_else(nearest_path_point);
        found.or((self.sections() > 0).then_some((1, SectionRule::First)))
    }

    /// The game's rule: the camera's section if that is next to the kart's, else the kart's.
    fn chase_section(&self, eye: Vec3, kart: Vec3) -> Option<(u8, SectionRule)> {
        let of_kart = self.section_at(kart)?;
        let floor = self.mesh.floor(eye, CAMERA_RADIUS).filter(|floor| floor.distance(eye) - CAMERA_RADIUS <= AIRBORNE);
        let of_camera = floor.and_then(|floor| floor.section);
        let of_camera =
            of_camera.filter(|&section| self.has_section(section.into()) && section.abs_diff(of_kart.0) <= 1);
        Some(of_camera.map_or(of_kart, |section| (section, SectionRule::Floor)))
    }

    fn rig(&self, players: Players) -> Rig {
        match players {
            _ if self.sections() == 0 => BATTLE_RIG,
            Players::One => RACE_RIG,
            Players::Two => HALF_SCREEN_RIG,
            Players::Three | Players::Four => QUARTER_SCREEN_RIG,
        }
    }

    /// The eye, the point that it looks at, and the kart.
    ///
    /// The game's camera slides along walls. A still one has no history, so it backs away from the kart only as far
    /// as there is floor below and no wall in the way.
    fn chase(&self, Stand { point, forward }: Stand, players: Players) -> [Vec3; 3] {
        const STEPS: u8 = 10;
        let rig = self.rig(players);
        let ground = |point: Vec3| {
            let floor = self.mesh.floor(point, CAMERA_RADIUS).filter(|floor| floor.distance(point) < AIRBORNE)?;
            Some(floor.under(point))
        };
        let kart = ground(point + Vec3::Y * KART_HEIGHT).unwrap_or(point) + Vec3::Y * KART_HEIGHT;
        let mut eye = kart + Vec3::Y * rig.above;
        let mut look_at = kart + forward * (rig.ahead + rig.behind);
        let first = eye;
        for step in 1..=STEPS {
            let back = rig.behind * f32::from(step) / f32::from(STEPS);
            let further = first - forward * back;
            let Some(floor) = ground(further).filter(|_| !self.mesh.is_at_wall(further)) else { break };
            eye = further.with_y(further.y.max(floor.y + rig.above));
            look_at = kart + forward * (rig.ahead + rig.behind - back);
        }
        [eye, look_at, kart]
    }

    /// Finds a place in a section from which the kart sees much of the track.
    fn stand_in(&self, section: u8, facing: Option<Direction>) -> Result<Stand, ViewError> {
        let runs = self.paths.iter().map(|path| (path, longest_run(path, section)));
        let stands: Vec<Stand> = match runs.into_iter().find(|(_, run)| !run.is_empty()) {
            Some((path, run)) => run.map(|index| Stand::on_path(path, index)).collect(),
            None => self.stand_off_the_paths(section).into_iter().collect(),
        };
        let empty = || ViewError::EmptySection { track: self.track.name.clone(), section };
        let middle = *stands.get(stands.len() / 2).ok_or_else(empty)?;
        let Some(yaw) = facing.map(|facing| Angle::facing(facing, self.mirror)) else { return Ok(middle) };

        // Rather than look across the road from the very middle, go to where the road runs that way.
        let along = stands.iter().map(|stand| stand.towards(yaw)).filter(|&(_, angle)| angle <= ALONG_THE_LINE);
        let across = Stand { point: middle.point, forward: yaw.heading() };
        Ok(nearest(along, middle.point, |(stand, _)| stand.point).map_or(across, |(stand, _)| stand))
    }

    /// For a section that no driving line enters, such as a short cut: its most central floor.
    fn stand_off_the_paths(&self, section: u8) -> Option<Stand> {
        let centres: Vec<Vec3> = self.mesh.floors_of(section).map(Face::centre).collect();
        let mean = centres.iter().sum::<Vec3>() / centres.len() as f32;
        let point = nearest(centres.into_iter(), mean, |&centre| centre)?;
        let on_paths = self.paths.iter().flat_map(|path| (0..path.len()).map(move |index| (path, index)));
        let on_path = nearest(on_paths, point, |(path, index)| path[*index].place());
        let yaw = on_path.map_or(Angle::HALF_TURN, |(path, index)| Angle::yaw_of(Stand::on_path(path, index).forward));
        Some(Stand { point, forward: yaw.heading() })
    }
}

fn nearest<T>(items: impl Iterator<Item = T>, to: Vec3, position: impl Fn(&T) -> Vec3) -> Option<T> {
    let with_distances = items.map(|item| (position(&item).distance_squared(to), item));
    with_distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// The longest stretch of a path within a section.
fn longest_run(path: &[PathPoint], section: u8) -> std::ops::Range<usize> {
    let (mut longest, mut start) = (0..0, 0);
    for run in path.chunk_by(|a, b| a.section == b.section) {
        if run[0].section == u16::from(section) && run.len() > longest.len() {
            longest = start..start + run.len();
        }
        start += run.len();
    }
    longest
}
