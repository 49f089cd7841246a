//! Where a copy of a prop is on its route at any tick.
//!
//! Copies drive by pure pursuit: each step goes straight towards a place a few points past the nearest one. That has no
//! closed form, so the first minutes are driven once, and their last lap repeats.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use glam::{Vec3, Vec3Swizzles};

use super::FRAME_TICKS;
use crate::angle::Angle;
use crate::description::{Driving, Helm, Route, Way};

/// Three minutes, which is about a race.
const MIN_STEPS: usize = 5400;
/// A copy that has not come round by then begins again.
pub(super) const MAX_STEPS: usize = 1 << 14;
/// To drive this far for each frame costs less than to note all laps once.
const FEW_STEPS: u64 = 64;
/// A copy is in its lane and has turned to its way once it has passed this many points.
const SETTLING_POINTS: usize = 96;
/// The nearest point moves on by no more in a step.
const MAX_POINTS_PER_STEP: usize = 6;
/// The game aims between the third point past the nearest and the fourth.
const AIM: [isize; 2] = [3, 4];

/// The game puts a point on a curve once it has gone further than 20, in strides of about a fortieth.
const POINT_SPACING: f32 = 20.012;
/// The straight pieces that stand for the curve around one control point.
const CURVE_PIECES: u8 = 64;

/// Where a copy is after a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stop {
    pub(crate) position: Vec3,
    pub(crate) yaw: Angle,
    pub(crate) pitch: Angle,
}

/// A route in one mode, which its copies share.
pub(super) struct Line {
    /// At least one.
    points: Vec<Vec3>,
    route: Route,
    /// 1 along the points, and -1 against them.
    way: isize,
}

/// One copy's drive.
pub(crate) struct Trip {
    line: Arc<Line>,
    driving: Driving,
    lanes: BTreeMap<isize, f32>,
    /// Every stop, and the index from which they repeat.
    noted: OnceLock<(Vec<Stop>, usize)>,
}

/// A copy under way.
struct Driver<'a> {
    trip: &'a Trip,
    stop: Stop,
    nearest: isize,
    points_passed: usize,
    speed: f32,
    /// How far to the right it aims, and where a weave is taking that.
    lane: f32,
    weave: f32,
}

/// Evenly spaced whole points on a level, closed quadratic B-spline, from the middle of its first two control points.
/// Quirk, from `generate_train_path`: the game leaves out the last of `controls`, which must not be the only one.
pub(super) fn smoothed(controls: &[Vec3]) -> impl Iterator<Item = Vec3> {
    let count = controls.len() - 1;
    let control = move |index: usize| controls[index % count].with_y(0.0);
    let curve = (0..count).flat_map(move |index| {
        let [before, middle, after] = [0, 1, 2].map(|offset| control(index + offset));
        let (from, to) = (before.midpoint(middle), middle.midpoint(after));
        (1..=CURVE_PIECES).map(move |piece| {
            let part = f32::from(piece) / f32::from(CURVE_PIECES);
            from.lerp(middle, part).lerp(middle.lerp(to, part), part)
        })
    });
    let (mut last, mut to_next) = (control(0).midpoint(control(1)), 0.0);
    curve.flat_map(move |end| {
        let (start, length, mut points) = (last, last.distance(end), Vec::new());
        while to_next < length {
            points.push(start.lerp(end, to_next / length).trunc());
            to_next += POINT_SPACING;
        }
        (last, to_next) = (end, to_next - length);
        points
    })
}

impl Line {
    pub(super) fn new(points: Vec<Vec3>, route: &Route, mirror: bool) -> Arc<Self> {
        let is_backward = route.way == Way::Backward || route.way == Way::BackwardInMirror && mirror;
        Arc::new(Self { points, route: route.clone(), way: if is_backward { -1 } else { 1 } })
    }

    fn wrapped(&self, index: isize) -> isize {
        index.rem_euclid(self.points.len() as isize)
    }

    fn point(&self, index: isize) -> Vec3 {
        self.points[self.wrapped(index) as usize]
    }

    /// The place to aim at for a point. On a driving line it lies half a point further, but keeps the point's height.
    fn in_lane(&self, index: isize, right: f32) -> Vec3 {
        let beside = |index| {
            let ahead = (self.point(index + 1) - self.point(index)).with_y(0.0).normalize_or_zero();
            self.point(index) + ahead.cross(Vec3::Y) * right
        };
        let here = beside(index);
        if self.route.smooth { here } else { here.midpoint(beside(index + 1)).with_y(here.y) }
    }
}

impl Trip {
    pub(super) fn new(line: &Arc<Line>, driving: &Driving) -> Self {
        let lanes = driving.lanes.iter().map(|&(point, right)| (point.into(), right)).collect();
        Self { line: line.clone(), driving: driving.clone(), lanes, noted: OnceLock::new() }
    }

    pub(crate) fn at(&self, tick: u64) -> Stop {
        let steps = tick.div_ceil(FRAME_TICKS);
        if steps <= FEW_STEPS {
            let mut driver = Driver::new(self);
            for _ in 0..steps {
                driver.step();
            }
            return driver.stop;
        }
        let (stops, repeat) = self.noted.get_or_init(|| self.drive());
        match steps.checked_sub(*repeat as u64) {
            Some(since) => stops[repeat + (since % (stops.len() - repeat) as u64) as usize],
            None => stops[steps as usize],
        }
    }

    fn drive(&self) -> (Vec<Stop>, usize) {
        let (mut driver, mut stops) = (Driver::new(self), Vec::new());
        // The steps at which it has passed the point where laps are counted.
        let (mut crossings, mut next_crossing) = (Vec::new(), SETTLING_POINTS);
        while stops.len() < MAX_STEPS {
            if driver.points_passed >= next_crossing {
                crossings.push(stops.len());
                next_crossing += self.line.points.len();
                if crossings.len() > 1 && stops.len() >= MIN_STEPS {
                    break;
                }
            }
            stops.push(driver.stop);
            driver.step();
        }
        let [.., start, end] = crossings[..] else { return (stops, 0) };
        stops.truncate(end);
        (stops, start)
    }
}

impl<'a> Driver<'a> {
    /// At tick 0.
    fn new(trip: &'a Trip) -> Self {
        let (line, &Driving { speed, share: [parts, of], point, lane, weave, .. }) = (&trip.line, &trip.driving);
        let shared = (line.points.len() * usize::from(parts)).checked_div(of.into()).unwrap_or(0);
        let nearest = line.wrapped(shared as isize + isize::from(point));
        let stop = Stop { position: line.point(nearest), yaw: Angle::default(), pitch: Angle::default() };
        let mut driver = Self { trip, stop, nearest, points_passed: 0, speed, lane, weave };
        driver.stop.yaw = Angle::yaw_of(driver.aim() - stop.position);
        for _ in 0..line.route.head_start {
            driver.stop.yaw = Angle::yaw_of(driver.advance());
        }
        if let Some(yaw) = line.route.facing {
            driver.stop.yaw = if line.way < 0 { Angle(yaw) + Angle::HALF_TURN } else { Angle(yaw) };
        }
        driver
    }

    fn step(&mut self) {
        let route = &self.trip.line.route;
        self.change_lane(route.drift);
        let from = self.stop.position;
        let stride = self.advance();
        let limit = if route.turn == 0 { Angle::HALF_TURN.0 } else { route.turn };
        match route.helm {
            Some(helm) => self.steer(helm, from, limit),
            None => self.stop.yaw = self.stop.yaw.towards(Angle::yaw_of(stride), limit),
        }
        if route.tilts {
            let slope = Angle::from_radians(libm::atan2f(-stride.y, stride.xz().length()));
            self.stop.pitch = self.stop.pitch.towards(slope, limit);
        }
    }

    fn change_lane(&mut self, drift: f32) {
        let of_this_stretch = self.trip.lanes.range(..=self.nearest).next_back().map_or(0.0, |(_, &right)| right);
        let wanted = of_this_stretch + self.weave;
        if drift <= 0.0 || (wanted - self.lane).abs() <= drift {
            (self.lane, self.weave) = (wanted, -self.weave);
        } else {
            self.lane += drift.copysign(wanted - self.lane);
        }
    }

    fn aim(&self) -> Vec3 {
        let line = &self.trip.line;
        let [near, far] = AIM.map(|ahead| line.in_lane(self.nearest + line.way * ahead, self.lane));
        near.midpoint(far)
    }

    /// Goes one step, and tells the way that it has gone.
    fn advance(&mut self) -> Vec3 {
        let (line, position) = (&self.trip.line, self.stop.position);
        let distance = |ahead: usize| line.point(self.nearest + line.way * ahead as isize).distance_squared(position);
        let passed = (0..=MAX_POINTS_PER_STEP).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        self.nearest = line.wrapped(self.nearest + line.way * passed as isize);
        self.points_passed += passed;

        let ahead = (self.aim() - position).normalize_or_zero();
        self.stop.position += ahead * self.speed;
        ahead
    }

    fn steer(&mut self, helm: Helm, from: Vec3, usual_limit: u16) {
        let line = &self.trip.line;
        let bearing = Angle::yaw_of(line.point(self.nearest + line.way * isize::from(helm.sight)) - from);
        let is_sharp = bearing.distance(self.stop.yaw) >= helm.sharp;
        if is_sharp && self.speed > helm.slowest {
            self.speed -= helm.braking;
        } else if !is_sharp && self.speed < helm.fastest {
            self.speed += helm.gain;
        }
        self.stop.yaw = self.stop.yaw.towards(bearing, if is_sharp { helm.sharp_turn } else { usual_limit });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RADIUS: f32 = 500.0;
    const POINTS: u16 = 256;

    /// On a ring from the south towards the east, so that its inside is on the left.
    fn trip(route: &str, driving: &str) -> Trip {
        let ring = (0..POINTS).map(|index| Angle(index << 8).heading() * RADIUS).collect();
        let route = toml::from_str(&format!("path = 0\nsmooth = true\n{route}")).unwrap();
        Trip::new(&Line::new(ring, &route, true), &toml::from_str(driving).unwrap())
    }

    #[test]
    fn pursuit_cuts_a_bend_as_geometry_says_and_a_lane_shifts_it() {
        // It settles where its aim, three and a half points on, lies along its tangent.
        let shrinking = libm::cosf(3.5 * std::f32::consts::TAU / f32::from(POINTS));
        for tick in [1000, 50_000, u64::MAX] {
            for right in [0.0, 30.0] {
                let trip = trip("", &format!("speed = 2\nlanes = [[0, {right}]]"));
                let radius = trip.at(tick).position.length();
                assert!((radius - (RADIUS + right) * shrinking).abs() < 0.3, "{radius} at tick {tick}");
            }
        }
    }

    #[test]
    fn every_step_is_as_long_as_the_speed_even_where_the_last_lap_repeats() {
        let trip = trip("", "speed = 4");
        for step in 0..3 * MIN_STEPS as u64 {
            let stride = trip.at(2 * step).position.distance(trip.at(2 * step + 2).position);
            let is_noted = step + 1 < trip.noted.get().map_or(MIN_STEPS, |(stops, _)| stops.len()) as u64;
            assert!((stride - 4.0).abs() < if is_noted { 0.01 } else { 4.0 }, "{stride} in step {step}");
        }
    }

    #[test]
    fn a_copy_starts_at_its_point_and_goes_its_way() {
        let from_the_east = "speed = 12.25\nshare = [1, 8]\npoint = 32";
        let point = |route, tick| (Angle::yaw_of(trip(route, from_the_east).at(tick).position).0 + 0x80) >> 8;
        assert_eq!([point("", 0), point("", 20), point("head_start = 2", 20)], [64, 74, 76]);
        assert_eq!(point("way = 'backward_in_mirror'", 20), 54);
        assert_eq!(trip("", "speed = 0").at(u64::MAX).position, Vec3::Z * RADIUS);
    }

    #[test]
    fn it_turns_no_faster_than_it_may_and_a_helm_brakes_for_that() {
        assert_eq!(trip("facing = 0\nturn = 100", "speed = 2").at(20).yaw, Angle(1000));
        let helm = "facing = 0\nturn = 30\n\
            helm = { sight = 5, sharp = 0x1000, sharp_turn = 60, slowest = 0.5, fastest = 2, braking = 0.25, gain = 0.25 }";
        let boat = trip(helm, "speed = 2");
        let stride = |tick| boat.at(tick).position.distance(boat.at(tick + 2).position);
        assert_eq!(boat.at(20).yaw, Angle(600));
        assert!((stride(20) - 0.5).abs() < 0.01, "{}", stride(20));
        assert!((400..800).step_by(2).any(|tick| stride(tick) > 1.9));
    }

    #[test]
    fn a_weave_goes_from_side_to_side() {
        let trip = trip("drift = 1", "speed = 4\nweave = 40");
        let radii: Vec<_> = (0..400).map(|step| trip.at(2 * step).position.length() - RADIUS).collect();
        assert!(radii.iter().any(|&it| it > 25.0) && radii.iter().any(|&it| it < -25.0));
        assert!(radii.iter().all(|it| it.abs() < 45.0));
    }

    #[test]
    fn a_smoothed_route_has_even_points_within_its_corners() {
        let square = [[0., 0.], [400., 0.], [400., 400.], [0., 400.], [0., 0.]].map(|[x, z]| Vec3::new(x, 9.0, z));
        let points: Vec<_> = smoothed(&square).collect();
        assert_eq!((points[0], points.len()), (Vec3::X * 200.0, 65));
        assert!(points.windows(2).all(|pair| (pair[0].distance(pair[1]) - POINT_SPACING).abs() < 1.5));
    }
}
