//! Frames with no camera, which hold all that the game could draw wherever in a section the kart is.

use std::collections::HashSet;

use gfxlens_gbi::memory::{SEGMENT_COUNT, Segment, SegmentedAddr};
use gfxlens_scene::contents::{Arrangement, Motion, OwnCall, SegmentSet, float_bits};
use gfxlens_scene::view::Players;
use gfxlens_scene::{Camera, Contents, Direction, Size};
use glam::Vec3;

use super::optics::Optics;
use super::{Builder, Reason, Root, TableEntry, Whereabouts, calls, memory_at};
use crate::angle::Angle;
use crate::camera::{Content, SectionRule, View, ViewError, Viewpoint};
use crate::course::Course;
use crate::description::{ModelView, Pass, Span, Step};
use crate::script::{Mirrored, SectionTable};

impl Course {
    /// What a view's section and direction draw, in mirror mode too, with one of each actor.
    pub(crate) fn contents_of(&self, view: &View) -> Result<Contents, ViewError> {
        let is_map = matches!(view.camera, Camera::Map(_));
        let content = if is_map && view.content == Content::AsTheGame { Content::Whole } else { view.content };
        let entry = match content {
            Content::AsTheGame => {
                let viewpoint = self.viewpoint_for(view.camera, view.players)?;
                viewpoint.section.map(|(section, _)| (section, viewpoint.direction))
            }
            _ => self.table_views().next().flatten(),
        };
        let differs_in_mirror_mode = |step: &Step| step.is_for(entry, false) != step.is_for(entry, true);
        let has_mirrored_copy = content == Content::AsTheGame && self.track.steps().any(differs_in_mirror_mode);
        let mut builder = Builder::without_camera(self, entry, view.players)?;
        builder.draw(content, &self.rdram)?;
        if has_mirrored_copy {
            builder.is_mirrored = !self.mirror;
            builder.draw(content, &self.rdram)?;
        }
        let mut contents = builder.into_contents()?;
        contents.selection = entry.map(|(section, direction)| format!("{section}{direction}")).unwrap_or_default();
        contents.has_mirrored_copy = has_mirrored_copy;
        if content == Content::Whole {
            contents.arrangement = Arrangement::EachOnce;
        }
        Ok(contents)
    }

    /// The facts, what is drawn only from an unusual position or in a split screen, actors in a row, and the other
    /// textures of actors, props and the sky.
    pub(crate) fn other_contents(&self) -> Result<Contents, ViewError> {
        let mut builder = Builder::without_camera(self, None, Players::One)?;
        let mut seen = HashSet::new();
        for whereabouts in [Whereabouts::Opposite, Whereabouts::Anywhere] {
            for is_mirrored in [self.mirror, !self.mirror] {
                (builder.whereabouts, builder.is_mirrored) = (whereabouts, is_mirrored);
                for entry in self.table_views() {
                    let steps = builder.unusual_steps(entry);
                    if !steps.is_empty() && seen.insert(steps) {
                        builder.viewpoint = viewpoint_at(entry);
                        builder.draw(Content::AsTheGame, &self.rdram)?;
                    }
                }
            }
        }
        builder.split_screens()?;
        builder.open_pass(Pass::Opaque);
        builder.repeats_samples = true;
        builder.actors();
        builder.item_boxes();
        builder.open_pass(Pass::Opaque);
        builder.piranha_frames();
        if !self.scenery.props.is_empty() || self.scenery.has_sky_sprites {
            builder.keys.push((builder.list.next_address(), "props"));
            builder.open_pass(Pass::Opaque);
            builder.props();
            builder.keys.push((builder.list.next_address(), "sky_sprites"));
            builder.open_pass(Pass::Opaque);
            builder.sample_sprites();
        }
        let mut contents = builder.into_contents()?;
        (contents.facts, contents.is_outside_frame) = (self.unlisted_facts(), true);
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

impl<'a> Builder<'a> {
    fn without_camera(course: &'a Course, entry: TableEntry, players: Players) -> Result<Self, ViewError> {
        let viewpoint = viewpoint_at(entry);
        let usual = Self::new(course, viewpoint, Optics::new(&viewpoint, 1.0)?, players);
        let mut builder = Self { whereabouts: Whereabouts::Usual, shows_samples: true, ..usual };
        builder.begin_pane();
        Ok(builder)
    }

    /// Draws a view for each step and each group of actors that one player never sees.
    fn split_screens(&mut self) -> Result<(), ViewError> {
        let course = self.course;
        let steps = course.track.steps().map(|step| (step.players, Some(step)));
        let groups = course.scenery.groups.iter().map(|group| (group.players, None));
        let (mut seen, mut sampled) = (HashSet::new(), HashSet::new());
        (self.whereabouts, self.is_mirrored) = (Whereabouts::Anywhere, course.mirror);
        for (condition, step) in steps.chain(groups) {
            let fewest = Players::ALL.into_iter().find(|players| Span::admits(condition, players.count()));
            let Some(players) = fewest.filter(|&players| players != Players::One) else { continue };
            // A table has another list for each entry.
            let has_table = step.is_some_and(|step| step.master.is_some());
            for entry in course.table_views().filter(|&entry| step.is_none_or(|it| it.is_for(entry, course.mirror))) {
                if seen.insert((players, entry)) {
                    (self.players, self.viewpoint) = (players, viewpoint_at(entry));
                    if sampled.insert(players) {
                        self.draw(Content::AsTheGame, &course.rdram)?;
                    } else {
                        self.steps_alone();
                    }
                }
                if !has_table {
                    break;
                }
            }
        }
        self.players = Players::One;
        Ok(())
    }

    /// Both passes, without the samples, which are the same for every entry.
    fn steps_alone(&mut self) {
        for pass in Pass::ALL {
            self.keys.push((self.list.next_address(), pass.key()));
            self.pass(pass);
        }
    }

    /// The steps of an entry that ask for a position, by their numbers, with the lists that those which are taken call.
    fn unusual_steps(&self, entry: TableEntry) -> Vec<(usize, Option<Vec<SegmentedAddr>>)> {
        let steps = self.course.track.steps().enumerate();
        let unusual = steps.filter(|(_, step)| step.depends_on_position() && step.is_for(entry, self.is_mirrored));
        let lists = |step| calls(self.course, Pass::Opaque, step, entry).map(|(list, _)| list).collect();
        unusual.map(|(number, step)| (number, self.is_in_position_for(step).then(|| lists(step)))).collect()
    }

    fn into_contents(mut self) -> Result<Contents, ViewError> {
        let (course, keys) = (self.course, std::mem::take(&mut self.keys));
        let matrices = self.matrices.iter().filter_map(|&(command, matrix)| Some((command, motion_of(matrix)?)));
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

        let frame = self.finish(memory_at(course, 0), Size::CONSOLE)?;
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
    // The first setting of each. A scroll has only one, so none of these equals a scroll.
    const TIDE: i32 = 1;
    const UNDER_CAMERA: i32 = 2;
    let (settings, text) = match matrix {
        ModelView::Tide(lowest) => (vec![TIDE, float_bits(lowest)], format!("ebbs to {lowest}")),
        ModelView::UnderCamera(_) => (vec![UNDER_CAMERA, 0], "follows the camera".to_owned()),
        ModelView::Identity | ModelView::Placed { .. } => return None,
    };
    Some(Motion { settings, text, line: None })
}
