//! A picture from a camera that is aimed at a change, with the change outlined through whatever hides it.

use std::f64::consts::TAU;

use gfxlens::{Camera, Lists, RenderOptions, Renderer, RgbaImage, Size, Video, ViewSpec};
use gfxlens_map::Pen;
use gfxlens_scene::view::BACKDROP;
use gfxlens_scene::view::perspective::{Subject, focal_lengths, look_along};
use glam::{DVec2, Mat4, Vec3, Vec3Swizzles};
use image::Rgba;

use crate::Side;
use crate::explain::{Focus, MAX_MARKS, Mark};
use crate::inventory::Inventory;
use crate::suite::Case;

const NOW: [u8; 3] = [255, 0, 144];
const BEFORE: [u8; 3] = [0, 224, 255];
/// Under each mark, so that it shows on any colour.
const RIM: [u8; 3] = [0; 3];
/// For the triangles of a frame that has no camera of ours.
const SURROUNDINGS: [u8; 3] = [128; 3];
const PITCH: f32 = 35_f32.to_radians();
/// The camera stands this many times as far away as it must, to show where the change is.
const STANDING_BACK: f32 = 1.8;
/// A ball is framed as if it were this many times as large.
const ROOM_FOR_A_POINT: f32 = 4.0;
/// Half the side of the cube that stands for a large ball, as a share of its radius.
const REACH_OF_A_BALL: f32 = 0.6;
const SMALL_BALL: f32 = 10.0;
const SIDES_OF_A_RING: u8 = 32;

pub(super) fn size() -> Size {
    Size::new(640, 480).expect("it is within the limits")
}

struct Aim {
    eye: Vec3,
    look_at: Vec3,
    to_camera: Mat4,
}

impl Aim {
    /// At the front of the marks.
    fn at(marks: &[Mark]) -> Option<Self> {
        let extent = |mark: &Mark| {
            let room =
                if mark.radius < SMALL_BALL { mark.radius * ROOM_FOR_A_POINT } else { mark.radius * REACH_OF_A_BALL };
            [mark.corners[0] - room, mark.corners[1] + room, mark.corners[2]]
        };
        let triangles: Vec<_> = marks.iter().map(extent).collect();
        let subject = (!triangles.is_empty()).then(|| Subject::new(&triangles))?;
        let front = subject.towards_front().and_then(|way| way.with_y(0.0).try_normalize());
        // From a corner, since much of a level lies along its axes.
        let heading = front.unwrap_or(Vec3::new(-0.6, 0.0, -0.8));
        let pitch = if subject.is_ceiling() { -PITCH } else { PITCH };
        let (nearest, _) = subject.framed(heading, pitch, focal_lengths(size().aspect()));
        let (eye, look_at) = (subject.center.lerp(nearest, STANDING_BACK), subject.center);
        Some(Self { eye, look_at, to_camera: look_along(eye, (look_at - eye).try_normalize()?, heading) })
    }

    /// Where a point is in the picture, and how many pixels a unit takes there. `None` if it is behind the eye.
    fn project(&self, point: Vec3) -> Option<(DVec2, f64)> {
        let (seen, (width, height)) = (self.to_camera.transform_point3(point), size().dimensions());
        let half = DVec2::new(width.into(), height.into()) / 2.0;
        let scale = half * (focal_lengths(size().aspect()) / -seen.z).as_dvec2() * DVec2::new(1.0, -1.0);
        (seen.z < 0.0).then(|| (half + seen.xy().as_dvec2() * scale, scale.x))
    }

    /// The corners of a triangle in the picture, or those of a ring around a ball.
    fn outline(&self, corners: [Vec3; 3], radius: f32) -> Option<Vec<DVec2>> {
        if radius == 0.0 {
            return corners.iter().map(|&corner| Some(self.project(corner)?.0)).collect();
        }
        let (center, scale) = self.project(corners[0])?;
        let around = |side| DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES_OF_A_RING));
        Some((0..SIDES_OF_A_RING).map(|side| center + around(side) * scale * f64::from(radius)).collect())
    }
}

fn stroke_around(pen: &mut Pen, corners: &[DVec2], radius: f64, color: [u8; 3]) {
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        pen.stroke([from, to], radius, color);
    }
}

/// `None` if the change has no place.
pub(super) fn draw(renderer: &Renderer, case: &Case, focus: &Focus) -> Option<RgbaImage> {
    let marks = dropped_triangles(case, focus).unwrap_or_else(|| focus.marks.clone());
    let aim = Aim::at(&marks)?;
    let mut image = level_from(renderer, case, focus, &aim).unwrap_or_else(|| wireframe(case, &aim));
    let mut pen = Pen::new(&mut image, size().dimensions());
    for (side, color) in [(Side::Expected, BEFORE), (Side::Actual, NOW)] {
        let of_side = marks.iter().filter(|mark| mark.side == side);
        let outlines: Vec<_> = of_side.filter_map(|mark| aim.outline(mark.corners, mark.radius)).collect();
        for (radius, color) in [(1.5, RIM), (0.75, color)] {
            for outline in &outlines {
                stroke_around(&mut pen, outline, radius, color);
            }
        }
    }
    Some(image)
}

/// Those of the lists that are no longer called, if the level still has them, and within the rough marks.
fn dropped_triangles(case: &Case, focus: &Focus) -> Option<Vec<Mark>> {
    /// A ball's centre and radius are rounded.
    const SLACK: f32 = 2.0;
    if focus.dropped_lists.is_empty() {
        return None;
    }
    let view =
        ViewSpec { lists: Lists::Named(focus.dropped_lists.clone()), ..case.view().cloned().unwrap_or_default() };
    let level = case.level()?;
    let triangles = triangles_of(&Inventory::of(level.contents(&view, &level.scene(&view).ok()?).ok()?));
    let is_marked = |corner: &Vec3| focus.marks.iter().any(|it| it.corners[0].distance(*corner) <= it.radius + SLACK);
    let triangles = &triangles[..triangles.len().min(MAX_MARKS)];
    let are_the_same = !triangles.is_empty() && triangles.as_flattened().iter().all(is_marked);
    are_the_same.then(|| triangles.iter().map(|&corners| Mark::triangle(Side::Expected, corners)).collect())
}

fn triangles_of(Inventory { recording, .. }: &Inventory) -> Vec<[Vec3; 3]> {
    let triangles = recording.log.triangles.iter().filter_map(|triangle| recording.corners_of(triangle));
    triangles.map(|corners| corners.map(|corner| corner.as_vec3())).collect()
}

/// `None` if the level has no free camera, or none that can stand there.
fn level_from(renderer: &Renderer, case: &Case, focus: &Focus, aim: &Aim) -> Option<RgbaImage> {
    let own = case.view().cloned().unwrap_or_default();
    let lists = match (focus.list, own.lists) {
        (Some(list), _) => Lists::Named(vec![list.to_string()]),
        (None, named @ Lists::Named(_)) => named,
        (None, _) => Lists::Whole,
    };
    let camera = Camera::Free { eye: aim.eye.into(), look_at: aim.look_at.into(), section: None };
    let scene = case.level()?.scene(&ViewSpec { camera, lists, tick: 0, size: Some(size()), ..own }).ok()?;
    let options = RenderOptions { video: Some(Video::Off), keep_going: true, authors: false };
    scene.is_built().then(|| renderer.render(&scene, options).ok()).flatten().map(|rendering| rendering.image)
}

/// The edges of all that a view submits.
fn wireframe(case: &Case, aim: &Aim) -> RgbaImage {
    let ((width, height), [red, green, blue]) = (size().dimensions(), BACKDROP);
    let mut image = RgbaImage::from_pixel(width, height, Rgba([red, green, blue, u8::MAX]));
    let Ok(inventory) = case.scene().and_then(|scene| case.inventory(scene.as_ref())) else { return image };
    let mut pen = Pen::new(&mut image, (width, height));
    for corners in triangles_of(&inventory) {
        if let Some(outline) = aim.outline(corners, 0.0) {
            stroke_around(&mut pen, &outline, 0.25, SURROUNDINGS);
        }
    }
    image
}
