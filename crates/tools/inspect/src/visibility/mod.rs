//! Drives the lines of a track, and compares what each view calls with what the whole track would show there.

mod versions;
mod whole;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::num::NonZeroUsize;

use gfxlens::{
    Camera, Content, Course, Direction, Level, RenderOptions, Renderer, RgbaImage, SegmentedAddr, Size, Video, View,
    Viewpoint,
};
use gfxlens_gbi::rdp::Item;
use gfxlens_mk64::{Frame, Reason};
use gfxlens_rdp::Picture;
use gfxlens_rsp::{Origin, Run, Visit};
use gfxlens_scene::text::as_text;
use image::imageops;
use serde::Serialize;

use self::versions::CalledTogether;
use self::whole::Whole;
use crate::inspection::pixels_by_item;
use crate::palette::{self, Rgb};
use crate::show::legend::Legend;
use crate::{Error, Inspection, ListName, Node, TableEntries};

/// By default the stops are as close as they can be with no more than this many on the lines together.
const USUAL_STOPS: usize = 200;
/// Two steps of a 5-bit channel. A list that lies on a twin of itself changes a pixel by less.
const NOTICEABLE: u8 = 17;

/// How to drive.
#[derive(Clone, Copy, Debug, Default)]
pub struct VisibilityOptions {
    /// Stops at every so many points of each line.
    pub step: Option<NonZeroUsize>,
}

/// What the drive found.
#[derive(Clone, Debug, Serialize)]
pub struct Visibility {
    /// How many cameras were tried.
    pub stops: usize,
    /// Points of the line from one to the next.
    pub step: usize,
    /// The most pixels first.
    pub pop_in: Vec<PopIn>,
    /// The most triangles first.
    pub never_seen: Vec<Unseen>,
}

/// A list that would be visible where it is not called.
#[derive(Clone, Debug, Serialize)]
pub struct PopIn {
    /// The outermost list on the way to the pixels that the view does not call.
    #[serde(flatten)]
    pub list: ListName,
    /// The pixels of 320x240 that it would change at the worst stop.
    pub pixels: u32,
    /// That stop.
    pub worst: Stop,
    /// At how many stops it is missed.
    pub stops: usize,
    /// The views that miss it.
    pub views: TableEntries,
}

/// A camera on a driving line.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Stop {
    /// The line, from 0.
    pub path: usize,
    /// The kart's point on it, from 0.
    pub point: usize,
    /// The camera's position.
    pub eye: [f32; 3],
    /// What it looks at.
    pub look_at: [f32; 3],
    /// The section that the game picks there.
    pub section: u8,
    /// And the direction.
    #[serde(serialize_with = "as_text")]
    pub direction: Direction,
}

/// A list that shows no pixel at any stop that calls it, not even through something translucent.
#[derive(Clone, Debug, Serialize)]
pub struct Unseen {
    /// A fixed list, or one that a master list calls.
    #[serde(flatten)]
    pub list: ListName,
    /// The triangles that one call submits.
    pub triangles: u32,
    /// At how many stops it is called.
    pub stops: usize,
    /// The views that call it.
    pub views: TableEntries,
}

/// The two frames of one camera.
struct Comparison {
    /// That of the game.
    frame: Frame,
    game: Inspection,
    whole: Whole,
    /// The game's picture without what is translucent, if that differs.
    beneath: Option<Picture>,
    /// For each item of the whole track's stream: the list that the game leaves out, if it does.
    missing: Vec<Option<SegmentedAddr>>,
}

struct Findings {
    stop: Stop,
    missed: BTreeMap<SegmentedAddr, u32>,
    /// Each with its triangles.
    called: BTreeMap<SegmentedAddr, u32>,
    seen: BTreeSet<SegmentedAddr>,
}

/// The lists that a command runs within, innermost first.
fn lists_around(run: &Run, origin: Origin) -> impl Iterator<Item = SegmentedAddr> {
    std::iter::once(origin).chain(run.calls.callers(origin)).map(|origin| run.list_of(origin))
}

impl Comparison {
    fn new(
        renderer: &Renderer,
        course: &Course,
        together: &CalledTogether,
        camera: Camera,
        video: Video,
    ) -> Result<Self, Error> {
        let view = View { camera, ..View::default() };
        let options = RenderOptions { video: Some(video), ..RenderOptions::default() };
        let frame = course.frame(&view).map_err(gfxlens::Error::from)?;
        let game = Inspection::new(renderer, &frame.scene, options)?;
        let whole = Whole::draw(renderer, course.scene(&View { content: Content::Whole, ..view })?, video)?;
        let called: HashSet<_> = game.run().calls.visits().iter().map(|visit| visit.list.segmented).collect();
        let run = &whole.run;
        let left_out = |visit: &Visit| {
            let (list, callers) = (visit.list.segmented, visit.caller.into_iter().flat_map(|it| lists_around(run, it)));
            let uncalled = std::iter::once(list).chain(callers).take_while(|list| !called.contains(list));
            uncalled.last().filter(|_| !together.is_far_copy(list))
        };
        let left_out: Vec<_> = run.calls.visits().iter().map(left_out).collect();
        let mut missing = Vec::new();
        for (origin, item) in run.origins.iter().zip(&run.stream) {
            // Without depth only the order of calls decides what shows, as in a sky, and the whole track has its own.
            let has_depth = matches!(item, Item::Triangle(triangle) if triangle.has_depth);
            missing.push(if has_depth { left_out[origin.visit.index()] } else { None });
        }
        let beneath = game.beneath_blending()?;
        let versions = together.other_versions(&game, beneath.as_ref().unwrap_or(game.picture()), &whole, &missing)?;
        for list in &mut missing {
            list.take_if(|list| versions.contains(list));
        }
        Ok(Self { frame, missing, game, whole, beneath })
    }

    fn missed_at(&self, x: usize, y: usize) -> Option<SegmentedAddr> {
        let list = self.missing[self.whole.picture.author(x, y)?]?;
        let [old, new] = [&self.game.rendering().image, &self.whole.image].map(|it| it.get_pixel(x as u32, y as u32).0);
        old.iter().zip(new).any(|(old, new)| old.abs_diff(new) > NOTICEABLE).then_some(list)
    }

    fn findings(&self, path: usize, point: usize) -> Result<Findings, Error> {
        let mut missed = BTreeMap::new();
        for list in self.whole.picture.positions().filter_map(|(x, y)| self.missed_at(x, y)) {
            *missed.entry(list).or_insert(0) += 1;
        }
        let (game, mut seen) = (&self.game, BTreeSet::new());
        let run = game.run();
        for picture in std::iter::once(game.picture()).chain(&self.beneath) {
            let shown = run.origins.iter().zip(pixels_by_item(picture, run.stream.len())).filter(|(_, it)| *it > 0);
            seen.extend(shown.flat_map(|(&origin, _)| lists_around(run, origin)));
        }
        let (tree, mut called) = (game.tree()?, BTreeMap::new());
        for root in &self.frame.roots.0 {
            let nodes = tree.children.iter().filter(|node| node.list.address == root.list);
            let candidates: Vec<&Node> = match root.reason {
                Reason::Master(..) => nodes.flat_map(|master| &master.children).collect(),
                Reason::Fixed(_) | Reason::ForView(_) => nodes.collect(),
                _ => continue,
            };
            let with_triangles = candidates.iter().filter(|node| node.totals.triangles > 0);
            called.extend(with_triangles.map(|node| (node.list.address, node.totals.triangles / node.visits)));
        }
        let Viewpoint { eye, look_at, section, direction, .. } = self.frame.viewpoint;
        let stop = Stop { path, point, eye, look_at, section: section.map_or(0, |(section, _)| section), direction };
        Ok(Findings { stop, missed, called, seen })
    }
}

/// Drives every line forwards with the chase camera, choosing sections as the game does.
pub fn visibility(renderer: &Renderer, course: &Course, options: VisibilityOptions) -> Result<Visibility, Error> {
    if course.sections() == 0 {
        return Err(Error::NoSections(course.name().to_owned()));
    }
    let paths = course.paths();
    let usual_step = paths.iter().map(Vec::len).sum::<usize>().div_ceil(USUAL_STOPS);
    if usual_step == 0 {
        return Err(Error::NoDrivingLine(course.name().to_owned()));
    }
    let step = options.step.map_or(usual_step, NonZeroUsize::get);
    let stops_of = |path: usize| (0..paths[path].len()).step_by(step).map(move |point| (path, point));
    let stops: Vec<_> = (0..paths.len()).flat_map(stops_of).collect();
    let together = CalledTogether::of(renderer, course)?;
    let findings = renderer.try_map(&stops, Size::CONSOLE, |renderer, &(path, point)| {
        Comparison::new(renderer, course, &together, course.camera_on_path(&paths[path], point), Video::Off)?
            .findings(path, point)
    })?;

    let (mut pop_in, mut never_seen) = (Vec::new(), Vec::new());
    let name = |list| ListName::new(list, course.symbols());
    for Tally { list, most, worst, stops, views } in tally(&findings, |findings| &findings.missed) {
        pop_in.push(PopIn { list: name(list), pixels: most, worst, stops, views });
    }
    for Tally { list, most, stops, views, .. } in tally(&findings, |findings| &findings.called) {
        if !findings.iter().any(|findings| findings.seen.contains(&list)) {
            never_seen.push(Unseen { list: name(list), triangles: most, stops, views });
        }
    }
    Ok(Visibility { stops: stops.len(), step, pop_in, never_seen })
}

/// The stops that count something for a list.
struct Tally {
    list: SegmentedAddr,
    /// The greatest count, and the first stop that has it.
    most: u32,
    worst: Stop,
    stops: usize,
    views: TableEntries,
}

/// Of each list among the `counts` of any stop, the greatest count first.
fn tally(all: &[Findings], counts: fn(&Findings) -> &BTreeMap<SegmentedAddr, u32>) -> Vec<Tally> {
    let mut lists = BTreeMap::new();
    for findings @ &Findings { stop, .. } in all {
        for (&list, &count) in counts(findings) {
            let first = Tally { list, most: count, worst: stop, stops: 0, views: TableEntries::default() };
            let tally = lists.entry(list).or_insert(first);
            if count > tally.most {
                (tally.most, tally.worst) = (count, stop);
            }
            tally.stops += 1;
            tally.views.add(stop.section.into(), stop.direction);
        }
    }
    let mut lists: Vec<_> = lists.into_values().collect();
    lists.sort_by_key(|tally| Reverse(tally.most));
    lists
}

impl PopIn {
    /// The worst stop three times: as the game draws it, with the whole track, and with the missing pixels marked.
    pub fn picture(&self, renderer: &Renderer, course: &Course) -> Result<RgbaImage, Error> {
        const THIS_LIST: Rgb = [255, 40, 200];
        const OTHER_LISTS: Rgb = [255, 200, 40];
        let Stop { eye, look_at, section, direction, path, point } = self.worst;
        let camera = Camera::Free { eye, look_at, section: Some(section.into()) };
        let together = CalledTogether::of(renderer, course)?;
        let [shown, measured] =
            [Video::On, Video::Off].map(|video| Comparison::new(renderer, course, &together, camera, video));
        let (shown, measured) = (shown?, measured?);
        let marked = palette::repaint(&shown.whole.image, |x, y, color| match measured.missed_at(x, y) {
            Some(list) if list == self.list.address => THIS_LIST,
            Some(_) => OTHER_LISTS,
            None => palette::mix([0; 3], palette::grey(color), 0.6),
        });
        let (width, height) = marked.dimensions();
        let mut strip = RgbaImage::new(3 * width, height);
        for (index, panel) in (0..).zip([&shown.game.rendering().image, &shown.whole.image, &marked]) {
            imageops::replace(&mut strip, panel, index * i64::from(width), 0);
        }
        let rows = vec![
            (None, format!("section {section} facing {direction}, point {point} of line {path}")),
            (None, "Left: as the game draws it".to_owned()),
            (None, "Middle: the whole track".to_owned()),
            (None, "Right: what is missing".to_owned()),
            (Some(THIS_LIST), self.list.short()),
            (Some(OTHER_LISTS), "other lists".to_owned()),
        ];
        Ok(Legend { title: format!("Pop-in of {} pixels", self.pixels), rows }.beside(&strip))
    }
}
