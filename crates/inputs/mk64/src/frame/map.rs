//! Fits a parallel camera to what the frame draws, and settles what becomes of the lists that follow a camera.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::stage::{COLOR_IMAGE, ENTRY};
use gfxlens_scene::view::{MapCamera, WORLD_REACH, Window, bounds, corners};
use gfxlens_scene::{Camera, Scene};
use glam::{DMat4, DVec3, Mat4, Vec3};

use super::framing::triangles_of;
use super::optics::Optics;
use super::{Frame, build};
use crate::angle::Angle;
use crate::camera::{Content, SectionRule, View, ViewError, Viewpoint};
use crate::course::Course;
use crate::description::{ModelView, Pass};
use crate::formats::PathPoint;

/// Water is this much wider than the track, so that even an octagon of it lies under the track's corners.
const WATER_SPREAD: f64 = 1.6;

/// What a map does with the lists that the game moves along with the camera.
#[derive(Default)]
pub(super) struct Followers {
    /// Skies and far mountains, which would cover the track.
    pub(super) left_out: Vec<SegmentedAddr>,
    /// A level one stands for endless water. This stretches it under the whole track, at height 0.
    pub(super) stretch: Mat4,
}

impl Course {
    /// The part of the projected plane that a map needs, before a picture's shape widens it.
    pub fn map_window(&self, camera: MapCamera, content: Content) -> Result<Window, ViewError> {
        Ok(fit(self, camera, content)?.window)
    }
}

pub(super) fn map_frame(course: &Course, camera: MapCamera, fit: Fit, view: &View) -> Result<Frame, ViewError> {
    let Fit { window, extent, followers } = fit;
    frame_through(course, camera, window.widened_to(view.size), extent, followers, view)
}

fn frame_through(
    course: &Course,
    camera: MapCamera,
    window: Window,
    extent: [DVec3; 2],
    followers: Followers,
    view: &View,
) -> Result<Frame, ViewError> {
    let ([_, up_the_picture], lens) = (camera.parallel.sight(), window.lens());
    let yaw = Angle::yaw_of(up_the_picture.as_vec3());
    let section = camera.section.map(|section| course.check_section(section)).transpose()?;
    let viewpoint = Viewpoint {
        eye: lens.eye,
        look_at: window.target().as_vec3().into(),
        section: section.map(|section| (section, SectionRule::Given)),
        direction: yaw.direction(course.mirror),
        depth_range: lens.depth_range,
        map: Some(window),
        yaw,
        kart_height: f32::INFINITY,
    };
    let content = if view.content == Content::AsTheGame { Content::Whole } else { view.content };
    build(course, &View { content, ..*view }, viewpoint, Optics::parallel(&window, extent), followers)
}

/// Lists may hold matrices and actors have models, so only the interpreter knows where everything lies. It runs a
/// frame that sees the whole world, at tick 0 so that the picture holds still as time passes.
pub(super) fn fit(course: &Course, camera: MapCamera, content: Content) -> Result<Fit, ViewError> {
    if !camera.parallel.rotate.is_finite() {
        return Err(ViewError::Rotation(camera.parallel.rotate));
    }
    let world = [-WORLD_REACH, WORLD_REACH].map(DVec3::splat);
    let everything = Window::around(camera.parallel, &corners(world), &world);
    let following = if matches!(content, Content::List(_)) { Vec::new() } else { following_lists(course) };
    let without = Followers { left_out: following.iter().map(|&(list, _)| list).collect(), ..Followers::default() };
    let view = View { camera: Camera::Map(camera), content, ..View::default() };
    let triangles = drawn_triangles(&frame_through(course, camera, everything, world, without, &view)?.scene);
    let mut points = triangles.as_flattened().to_vec();
    if let (Content::List(list), []) = (content, points.as_slice()) {
        return Err(triangles_of(course, list).err().unwrap_or(ViewError::NothingToFrame(list)));
    }

    let followers = settle(course, &following, &mut points);
    let subject = match camera.section {
        Some(section) => points_of_section(course, section)?,
        None => camera.parallel.corners_seen(&triangles),
    };
    let window = Window::around(camera.parallel, &subject, &points);
    Ok(Fit { window, extent: bounds(points.into_iter()), followers })
}

fn points_of_section(course: &Course, section: u32) -> Result<Vec<DVec3>, ViewError> {
    let section = course.check_section(section)?;
    let on_floors = course.mesh.floors_of(section).flat_map(|floor| floor.corners);
    let on_paths = course.paths.iter().flatten().filter(|point| point.section == u16::from(section));
    let points: Vec<_> = on_floors.chain(on_paths.map(PathPoint::place)).map(Vec3::as_dvec3).collect();
    if points.is_empty() {
        Err(ViewError::EmptySection { track: course.track.name.clone(), section })
    } else {
        Ok(points)
    }
}

/// The lists that are called under the camera, and at what height.
fn following_lists(course: &Course) -> Vec<(SegmentedAddr, f32)> {
    let mut lists = Vec::new();
    for pass in [Pass::Opaque, Pass::Translucent] {
        let mut matrix = None;
        for step in course.track.pass(pass) {
            matrix = step.matrix.or(matrix);
            if let (Some(ModelView::UnderCamera(height)), Some(list)) = (matrix, step.called()) {
                lists.push((list, height));
            }
        }
    }
    lists
}

/// Tells water from sky, and adds the water's corners to the track's points.
fn settle(course: &Course, following: &[(SegmentedAddr, f32)], points: &mut Vec<DVec3>) -> Followers {
    let [low, high] = bounds(points.iter().copied());
    let [low, high] = [low, high].map(|corner| low.midpoint(high).lerp(corner, WATER_SPREAD));
    let (mut left_out, mut water) = (Vec::new(), Vec::new());
    for &(list, height) in following {
        // A list without triangles only sets state, and stays.
        let Ok(triangles) = triangles_of(course, list) else { continue };
        let own @ [bottom, top] = bounds(triangles.as_flattened().iter().map(|corner| corner.as_dvec3()));
        if bottom.y == top.y {
            water.extend(own);
            points.extend(corners([low, high].map(|corner| corner.with_y(f64::from(height) + top.y))));
        } else {
            left_out.push(list);
        }
    }
    let [from, to] = bounds(water.into_iter());
    let scale = ((high - low) / (to - from).max(DVec3::ONE)).with_y(1.0);
    let stretch = DMat4::from_translation((low - from * scale).with_y(0.0)) * DMat4::from_scale(scale);
    Followers { left_out, stretch: stretch.as_mat4() }
}

pub(crate) struct Fit {
    pub(super) window: Window,
    /// The box that holds all that is drawn.
    extent: [DVec3; 2],
    followers: Followers,
}

/// The triangles that a frame draws after its background. Faults are left for the real run to report.
fn drawn_triangles(scene: &Scene) -> Vec<[DVec3; 3]> {
    let (recording, mut drawn) = (scene.record_unculled(), Vec::new());
    for vertices in recording.log.triangles.iter().filter_map(|triangle| recording.vertices_of(triangle)) {
        // The frame's own vertices are the background's.
        if !vertices.iter().any(|vertex| (ENTRY..COLOR_IMAGE).contains(&vertex.at.physical)) {
            drawn.push(vertices.map(|vertex| recording.place(vertex)));
        }
    }
    drawn
}
