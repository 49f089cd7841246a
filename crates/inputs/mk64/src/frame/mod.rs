//! Builds the display list of one frame, in the game's order.

mod actors;
mod contents;
mod framing;
mod map;
mod motion;
mod optics;
mod outline;
mod pending;
mod props;
mod root;
mod screen;
mod sky;
mod state;
mod whole;

use std::cell::OnceCell;
use std::sync::Arc;

use gfxlens_gbi::memory::{PhysicalAddr, Rdram, SegmentedAddr};
use gfxlens_gbi::other_mode::RenderMode;
use gfxlens_gbi::{Command, GeometryMode};
use gfxlens_scene::view::{MapCamera, Players};
use gfxlens_scene::{Camera, Direction, Lens, ListBuilder, Scene, Size};
use glam::{Mat4, Vec3};

use self::map::Followers;
use self::optics::Optics;
use self::outline::Outlines;
pub use self::root::{Reason, Root, Roots};
use self::screen::Pane;
use self::whole::Replay;
use crate::camera::{CAMERA_RADIUS, Content, View, ViewError, Viewpoint};
use crate::course::Course;
use crate::description::{Color, ModelView, Pass, Span, Step, Views};

const SKY_MODES: GeometryMode = GeometryMode::SHADE.with(GeometryMode::SHADING_SMOOTH).with(GeometryMode::CLIPPING);
const TRACK_MODES: GeometryMode = SKY_MODES.with(GeometryMode::ZBUFFER).with(GeometryMode::CULL_BACK);

/// The scene of a view, with what only a track can say of it.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The list and its memory.
    pub scene: Scene,
    /// The camera, and the section and direction that it picked.
    pub viewpoint: Viewpoint,
    /// Every call that the frame's own list makes, in order.
    pub roots: Arc<Roots>,
}

impl Course {
    /// Builds the frame that shows `view`.
    pub fn frame(&self, view: &View) -> Result<Frame, ViewError> {
        self.frame_from(self.aim(view)?, view)
    }

    /// Each row and column of the section tables, and then what an arena has.
    pub(crate) fn table_views(&self) -> impl Iterator<Item = TableEntry> + use<> {
        let in_section = |section| Direction::ALL.map(|direction| Some((section, direction)));
        (1..=self.rows()).flat_map(in_section).chain([None])
    }

    /// Places the camera of a view.
    pub(crate) fn aim(&self, view: &View) -> Result<Aim, ViewError> {
        Ok(match (view.content, view.camera) {
            (_, Camera::Map(_)) if view.players != Players::One => return Err(ViewError::SplitMap),
            (content, Camera::Map(camera)) => Aim::Map(camera, Box::new(map::fit(self, camera, content)?)),
            (Content::List(list), Camera::Start { facing }) => {
                Aim::Perspective(framing::framing(self, list, facing, pane_aspect(view))?)
            }
            (_, camera) => Aim::Perspective(self.viewpoint_for(camera, view.players)?),
        })
    }

    pub(crate) fn frame_from(&self, aim: Aim, view: &View) -> Result<Frame, ViewError> {
        match aim {
            Aim::Map(camera, fit) => map::map_frame(self, camera, *fit, view),
            Aim::Perspective(viewpoint) => {
                let optics_for = |aspect| Optics::new(&viewpoint, aspect);
                // The game keeps its angle for actors even in a pane that sees further round.
                let actor_bearing = optics_for(view.size.aspect())?.actor_bearing;
                let optics = Optics { actor_bearing, ..optics_for(pane_aspect(view))? };
                build(self, view, viewpoint, optics, Followers::default())
            }
        }
    }
}

/// A camera that has been placed in a course.
pub(crate) enum Aim {
    Perspective(Viewpoint),
    Map(MapCamera, Box<map::Fit>),
}

impl Aim {
    /// The camera of the same view in another version of the course. What the course itself decides stays: the section
    /// whose lists are drawn, and the range of depths.
    pub(crate) fn moved_to(self, guide: Self) -> Self {
        match (self, guide) {
            (Self::Perspective(Viewpoint { section, depth_range, .. }), Self::Perspective(guide)) => {
                Self::Perspective(Viewpoint { section, depth_range, ..guide })
            }
            (Self::Map(camera, mut fit), Self::Map(_, guide)) => {
                let heights = fit.window.heights;
                fit.window = guide.window;
                fit.window.heights = heights;
                Self::Map(camera, fit)
            }
            (own, _) => own,
        }
    }
}

/// The width over the height of what each player sees.
fn pane_aspect(view: &View) -> f32 {
    view.size.aspect() * screen::widening(view.players)
}

fn build(
    course: &Course,
    view: &View,
    viewpoint: Viewpoint,
    optics: Optics,
    followers: Followers,
) -> Result<Frame, ViewError> {
    let rdram = memory_at(course, view.tick);
    let mut builder = Builder { followers, tick: view.tick, ..Builder::new(course, viewpoint, optics, view.players) };
    let (sky, sprites) = match (view.camera, view.content) {
        (Camera::Map(camera), _) => ([Color(camera.background); 4], None),
        (_, Content::List(_)) => ([Color(gfxlens_scene::view::BACKDROP); 4], None),
        _ => (course.track.sky, builder.sky_sprites()),
    };
    for &pane in screen::panes(view.players) {
        if pane != builder.pane {
            (builder.pane, builder.optics.viewport) = (pane, pane.viewport(builder.optics.viewport));
        }
        builder.begin_pane();
        builder.sky(sky, sprites, view.size.aspect());
        builder.draw(view.content, &rdram)?;
    }
    builder.divide_screen();
    let frame = builder.finish(rdram, view.size)?;
    Ok(Frame { scene: frame.scene.run_on(course.executable.as_ref()), ..frame })
}

/// The course's memory with its scrolling textures where they are at a tick.
fn memory_at(course: &Course, tick: u64) -> Rdram {
    let mut rdram = course.rdram.clone();
    for tile in &course.moving_tiles {
        rdram.write(course.bases.resolve(tile.command), &motion::tile_origin(&tile.scroll, tick).to_be_bytes());
    }
    rdram
}

/// The lists that a step calls in a view to which it applies.
fn calls(
    course: &Course,
    pass: Pass,
    step: &Step,
    view: TableEntry,
) -> impl Iterator<Item = (SegmentedAddr, Reason)> + use<> {
    let reason = match step {
        Step { views: Some(_), .. } => Reason::ForView(pass),
        _ if step.depends_on_position() => Reason::ForPosition(pass),
        _ => Reason::Fixed(pass),
    };
    let table = step.master.as_ref().and_then(|table| course.tables.get(&table.address?));
    let master = table.zip(view).map(|(table, (row, column))| table.entry(row, column));
    let master = master.map(|master| (master.list, Reason::Master(pass, master)));
    step.called().map(|list| (list, reason)).into_iter().chain(master)
}

/// A row and a column of the section tables. An arena has none.
type TableEntry = Option<(u8, Direction)>;

struct Builder<'a> {
    course: &'a Course,
    viewpoint: Viewpoint,
    optics: Optics,
    followers: Followers,
    tick: u64,
    players: Players,
    /// The part of the screen that is being drawn.
    pane: Pane,
    list: ListBuilder,
    roots: Vec<Root>,
    /// Whether the camera has no floor, or is at a wall. Any number of steps may ask.
    is_outside: OnceCell<bool>,
    whereabouts: Whereabouts,
    /// Whether steps go by their views for mirror mode.
    is_mirrored: bool,
    /// Whether each model of the actors is drawn once, at the origin, in place of those that the camera sees.
    shows_samples: bool,
    /// Whether each of those is drawn after itself too, as it meets the state that the actor before it has left.
    repeats_samples: bool,
    /// Each command that loads the matrix of a step.
    matrices: Vec<(PhysicalAddr, ModelView)>,
    /// Where the commands for each key of the description begin.
    keys: Vec<(PhysicalAddr, &'static str)>,
}

/// How the steps that ask where the camera and the kart are get their answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Whereabouts {
    OfTheCamera,
    /// Both are within the track, and above every height.
    Usual,
    /// The camera is outside the track, and both are below every height.
    Opposite,
    /// Every condition holds.
    Anywhere,
}

impl<'a> Builder<'a> {
    fn new(course: &'a Course, viewpoint: Viewpoint, optics: Optics, players: Players) -> Self {
        let mut list = ListBuilder::new(screen::microcode(players));
        list.set_segments(&course.bases);
        Self {
            course,
            viewpoint,
            optics,
            followers: Followers::default(),
            tick: 0,
            players,
            pane: screen::WHOLE_SCREEN,
            list,
            roots: Vec::new(),
            is_outside: OnceCell::new(),
            whereabouts: if viewpoint.map.is_some() { Whereabouts::Usual } else { Whereabouts::OfTheCamera },
            is_mirrored: course.mirror,
            shows_samples: false,
            repeats_samples: false,
            matrices: Vec::new(),
            keys: Vec::new(),
        }
    }

    fn finish(self, rdram: Rdram, size: Size) -> Result<Frame, ViewError> {
        let Self { course, viewpoint, list, roots, .. } = self;
        let lens = Lens { eye: viewpoint.eye, depth_range: viewpoint.depth_range, window: viewpoint.map };
        let roots = Arc::new(Roots(roots));
        let scene = (list.finish(rdram, lens).map_err(|_| ViewError::TooMuchToDraw)?)
            .with_size(size)
            .with_name(course.name())
            .with_labels(roots.clone())
            .with_symbols(course.source().cloned())
            .with_surfaces(Arc::new(course.clone()))
            .with_notes(course.notes());
        Ok(Frame { scene, viewpoint, roots })
    }

    /// All but the sky.
    fn draw(&mut self, content: Content, rdram: &Rdram) -> Result<(), ViewError> {
        let course = self.course;
        let outlines = || Outlines::new(rdram, &course.bases);
        if let Content::List(list) = content {
            self.lights();
            return Replay::new(self, outlines()).one_list(list);
        }
        for pass in Pass::ALL {
            self.keys.push((self.list.next_address(), pass.key()));
            match content {
                Content::Whole => Replay::new(self, outlines()).whole_pass(pass)?,
                _ => self.pass(pass),
            }
            self.keys.push((self.list.next_address(), "spawns"));
            match pass {
                Pass::Opaque => {
                    self.actors();
                    self.keys.push((self.list.next_address(), "props"));
                    self.props();
                }
                Pass::Translucent => self.item_boxes(),
            }
        }
        Ok(())
    }

    fn eye(&self) -> Vec3 {
        self.viewpoint.eye.into()
    }

    fn is_map(&self) -> bool {
        self.viewpoint.map.is_some()
    }

    fn call(&mut self, list: SegmentedAddr, reason: Reason) {
        if !self.leaves_out(list) {
            self.roots.push(Root { command: self.list.call(list), list, reason });
        }
    }

    fn leaves_out(&self, model: SegmentedAddr) -> bool {
        self.course.is_as_first_released && self.course.scenery.stand_ins.contains(&model)
    }

    fn open_pass(&mut self, pass: Pass) {
        self.list.extend(state::reset());
        self.list.replace_modes(TRACK_MODES);
        if pass == Pass::Opaque {
            self.scissor_to_pane();
            // Quirk, from `render_player_one_1p_screen` and its kin: lighting is on
            // for the whole and the half screen, and not for a quarter.
            if matches!(self.players, Players::One | Players::Two) {
                self.list.set(GeometryMode::LIGHTING);
            }
            // A split screen is left with the mode of `reset`, which has no depth test.
            if self.players == Players::One {
                self.list.push(RenderMode::AA_ZB_OPA_SURF);
            }
        }
        self.list.push(Command::PerspectiveNormalize { scale: self.optics.scale });
        self.list.projection(&self.optics.matrices_in(self.course.region));
        self.list.model_view(Mat4::IDENTITY);
    }

    fn pass(&mut self, pass: Pass) {
        self.open_pass(pass);
        let (course, view) = (self.course, self.table_entry());
        for step in course.track.pass(pass) {
            if self.applies(step, view) {
                if let Some(words) = step.cmd {
                    self.list.word(words.0);
                }
                if let Some(matrix) = step.matrix {
                    self.place(matrix);
                }
                for (list, reason) in calls(course, pass, step, view) {
                    self.call(list, reason);
                }
            }
        }
    }

    /// A map's actors inherit the state of the first view, so that they look the same however it is fitted or turned.
    fn table_entry(&self) -> TableEntry {
        if self.is_map() {
            return (self.course.sections() > 0).then_some((1, Direction::North));
        }
        self.viewpoint.section.map(|(section, _)| (section, self.viewpoint.direction))
    }

    fn is_among(&self, views: &Views) -> bool {
        self.table_entry().is_some_and(|(section, direction)| views.contains(section, direction))
    }

    fn applies(&self, step: &Step, view: TableEntry) -> bool {
        step.is_for(view, self.is_mirrored) && self.has_players(step.players) && self.is_in_position_for(step)
    }

    fn has_players(&self, condition: Option<Span>) -> bool {
        Span::admits(condition, self.players.count())
    }

    fn is_in_position_for(&self, step: &Step) -> bool {
        let (mesh, eye) = (&self.course.mesh, self.eye());
        let probe = || mesh.floor(eye, CAMERA_RADIUS).is_none() || mesh.is_at_wall(eye);
        match self.whereabouts {
            Whereabouts::OfTheCamera => {
                step.camera_below.is_none_or(|height| eye.y < height)
                    && step.kart_above.is_none_or(|height| self.viewpoint.kart_height > height)
                    && (!step.camera_outside || *self.is_outside.get_or_init(probe))
            }
            Whereabouts::Usual => step.camera_below.is_none() && !step.camera_outside,
            Whereabouts::Opposite => step.kart_above.is_none(),
            Whereabouts::Anywhere => true,
        }
    }

    fn place(&mut self, matrix: ModelView) {
        self.matrices.push((self.list.next_address(), matrix));
        let raised = |height| Mat4::from_translation(Vec3::Y * height);
        self.list.model_view(match matrix {
            ModelView::Identity => Mat4::IDENTITY,
            ModelView::Tide(lowest) if self.course.is_as_first_released => raised(motion::even_tide(lowest, self.tick)),
            ModelView::Tide(lowest) => raised(motion::tide(lowest, self.tick)),
            ModelView::UnderCamera(height) if self.is_map() => raised(height) * self.followers.stretch,
            ModelView::UnderCamera(height) => Mat4::from_translation(self.eye().with_y(height)),
            ModelView::Placed { pos, rotation, scale } => return self.place_object(pos, rotation, scale),
        });
    }
}
