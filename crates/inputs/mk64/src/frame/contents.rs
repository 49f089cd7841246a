//! Frames with no camera, which hold all that the game could draw wherever in a section the kart is.

use gfxlens_gbi::memory::{PhysicalAddr, SEGMENT_COUNT, Segment};
use gfxlens_scene::contents::{Arrangement, Motion, OwnCall, SegmentSet};
use gfxlens_scene::{Camera, Contents, Direction, Size};
use glam::Vec3;

use super::optics::Optics;
use super::outline::Outlines;
use super::whole::Replay;
use super::{Builder, Position, Reason, Root, TableEntry, is_among, memory_at};
use crate::angle::Angle;
use crate::camera::{Content, SectionRule, View, ViewError, Viewpoint};
use crate::course::Course;
use crate::course::facts::exactly;
use crate::description::{ModelView, Pass, Step};
use crate::script::{Mirrored, SectionTable};

impl Course {
    /// What a view's section and direction draw, in mirror mode too, with one of each actor.
    pub(crate) fn contents_of(&self, view: &View) -> Result<Contents, ViewError> {
        let is_map = matches!(view.camera, Camera::Map(_));
        let content = if is_map && view.content == Content::AsTheGame { Content::Whole } else { view.content };
        let entry = match content {
            Content::AsTheGame => {
                let viewpoint = self.viewpoint(view.camera)?;
                viewpoint.section.map(|(section, _)| (section, viewpoint.direction))
            }
            _ => self.table_views().next().flatten(),
        };
        let has_mirrored_copy =
            content == Content::AsTheGame && self.track.steps().any(|step| differs_in_mirror_mode(step, entry));
        let mut gatherer = Gatherer::new(self, entry)?;
        let outlines = || Outlines::new(&self.rdram, &self.bases);
        match content {
            Content::List(list) => {
                gatherer.builder.lights();
                Replay::new(&mut gatherer.builder, outlines()).one_list(list)?;
            }
            Content::Whole => gatherer.passes(|builder, pass| Replay::new(builder, outlines()).whole_pass(pass))?,
            Content::AsTheGame => {
                gatherer.passes(as_the_game)?;
                if has_mirrored_copy {
                    gatherer.builder.is_mirrored = !self.mirror;
                    gatherer.passes(as_the_game)?;
                }
            }
        }
        let mut contents = gatherer.finish()?;
        contents.selection = entry.map(|(section, direction)| format!("{section}{direction}")).unwrap_or_default();
        contents.has_mirrored_copy = has_mirrored_copy;
        if content == Content::Whole {
            contents.arrangement = Arrangement::EachOnce;
        }
        Ok(contents)
    }

    /// The facts, what is drawn only from an unusual position, and the actors' other textures.
    pub(crate) fn other_contents(&self) -> Result<Contents, ViewError> {
        let mut gatherer = Gatherer::new(self, None)?;
        gatherer.builder.position = Position::Anywhere;
        let mut entries = Vec::new();
        for step in self.track.steps().filter(|step| step.camera_outside || step.camera_below.is_some()) {
            let first = self.table_views().find(|&entry| gatherer.builder.applies(step, entry));
            entries.extend(first.filter(|entry| !entries.contains(entry)));
        }
        for entry in entries {
            gatherer.builder.viewpoint = viewpoint_at(entry);
            gatherer.passes(as_the_game)?;
        }
        gatherer.builder.open_pass(Pass::Opaque);
        gatherer.builder.piranha_frames();
        let mut contents = gatherer.finish()?;
        (contents.facts, contents.is_apart) = (self.unlisted_facts(), true);
        Ok(contents)
    }

    /// The segments in which mirror mode makes one kind of change, to the lists that are called for a reason.
    fn mirrored_segments(&self, how: Mirrored, reason: Reason) -> SegmentSet {
        let is_mirrored = |segment: &Segment| match self.mirrored.get(segment) {
            Some(&declared) => declared == how,
            None => self.mirrors_rest && !reason.is_actor(),
        };
        (0..SEGMENT_COUNT as u8).map(Segment::new).filter(is_mirrored).collect()
    }
}

fn as_the_game(builder: &mut Builder, pass: Pass) -> Result<(), ViewError> {
    builder.pass(pass);
    Ok(())
}

fn differs_in_mirror_mode(step: &Step, entry: TableEntry) -> bool {
    let applies = step.views.as_ref().is_none_or(|views| is_among(entry, views));
    step.mirror_views.as_ref().is_some_and(|views| is_among(entry, views) != applies)
}

/// At the origin, and the same for every entry but in the lists that it picks.
fn viewpoint_at(entry: TableEntry) -> Viewpoint {
    Viewpoint {
        eye: Vec3::ZERO.into(),
        look_at: Vec3::NEG_Z.into(),
        section: entry.map(|(section, _)| (section, SectionRule::Given)),
        direction: entry.map_or(Direction::North, |(_, direction)| direction),
        depth_range: [1.0, 2.0],
        map: None,
        yaw: Angle::HALF_TURN,
        kart_height: 0.0,
    }
}

/// Builds such a frame, and notes which key of the description each stretch of it follows.
struct Gatherer<'a> {
    builder: Builder<'a>,
    keys: Vec<(PhysicalAddr, &'static str)>,
}

impl<'a> Gatherer<'a> {
    fn new(course: &'a Course, entry: TableEntry) -> Result<Self, ViewError> {
        let viewpoint = viewpoint_at(entry);
        let usual = Builder::new(course, viewpoint, Optics::new(&viewpoint, 1.0)?);
        let mut builder = Builder { position: Position::Usual, shows_samples: true, ..usual };
        builder.begin();
        Ok(Self { builder, keys: Vec::new() })
    }

    fn follow(&mut self, key: &'static str) -> &mut Builder<'a> {
        self.keys.push((self.builder.list.next_address(), key));
        &mut self.builder
    }

    fn passes(&mut self, draw: impl Fn(&mut Builder, Pass) -> Result<(), ViewError>) -> Result<(), ViewError> {
        draw(self.follow("opaque"), Pass::Opaque)?;
        self.follow("spawns").actors();
        draw(self.follow("translucent"), Pass::Translucent)?;
        self.follow("spawns").item_boxes();
        Ok(())
    }

    fn finish(self) -> Result<Contents, ViewError> {
        let Self { builder, keys } = self;
        let course = builder.course;
        let matrices = builder.matrices.iter().filter_map(|&(command, matrix)| Some((command, motion_of(matrix)?)));
        let mut motions: Vec<_> = matrices.collect();
        for tile in &course.moving_tiles {
            let (text, settings) = match tile.scroll.step {
                _ if tile.scroll.jitter => ("shakes".to_owned(), Vec::new()),
                0 => continue,
                step => (format!("scrolls by {step}"), vec![step.into()]),
            };
            motions.push((
                course.bases.resolve(tile.command),
                Motion { settings, text, line: course.key_lines.get("scrolls").cloned() },
            ));
        }

        let frame = builder.finish(memory_at(course, 0), Size::CONSOLE)?;
        let own_call = |&Root { command, reason, .. }: &Root| OwnCall {
            command,
            table_entry: if let Reason::Master(_, entry) = reason {
                Some(SectionTable::address_of(entry))
            } else {
                None
            },
            is_sample: reason.is_actor(),
            mirrored_vertices: course.mirrored_segments(Mirrored::Vertices, reason),
            mirrored_faces: course.mirrored_segments(Mirrored::Faces, reason),
        };
        let mut contents = Contents::from(frame.scene);
        contents.calls = frame.roots.0.iter().map(own_call).collect();
        contents.motions = motions;
        contents.described = keys.into_iter().map(|(from, key)| (from, course.key_lines.get(key).cloned())).collect();
        Ok(contents)
    }
}

fn motion_of(matrix: ModelView) -> Option<Motion> {
    // Two numbers, so that none equals a scroll.
    let (settings, text) = match matrix {
        ModelView::Tide(lowest) => (vec![1, exactly(lowest)], format!("ebbs to {lowest}")),
        ModelView::UnderCamera(_) => (vec![2, 0], "follows the camera".to_owned()),
        ModelView::Identity | ModelView::Placed { .. } => return None,
    };
    Some(Motion { settings, text, line: None })
}
