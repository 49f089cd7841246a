//! What to draw of an input, and from where.

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gfxlens::{
    Camera, Content, Course, Direction, Input, MapCamera, ModelCamera, ModelView, Parallel, Projection, Scene,
    SegmentedAddr, Size, View,
};

use crate::print;

/// The options that place a camera.
pub(crate) const CAMERA_OPTIONS: [&str; 7] = ["camera", "rotate", "section", "facing", "orbit", "eye", "look_at"];
const COURSE_OPTIONS: [&str; 12] =
    ["camera", "rotate", "whole", "list", "track", "section", "facing", "orbit", "eye", "look_at", "mirror", "tick"];

#[derive(Args)]
#[command(next_help_heading = "View")]
pub(crate) struct ViewOptions {
    /// By id or name: 10, 0x0A, toads-turnpike [default: the first; where whole tracks are taken, all]
    #[arg(long)]
    pub(crate) track: Option<String>,
    /// The game's camera, or a map of the whole track in a parallel projection [default: chase]
    #[arg(long, value_name = "NAME", value_parser = cameras(), ignore_case = true)]
    camera: Option<Lens>,
    /// Turns a map clockwise
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_hyphen_values = true, requires = "camera")]
    rotate: Option<f64>,
    /// The chase camera in the middle of this section, or a map fitted to it [default: at the start]
    #[arg(long, value_name = "N")]
    section: Option<u32>,
    /// The direction in which the chase camera looks [default: along the driving line; for a model, its front]
    #[arg(long, value_name = "n|e|s|w", conflicts_with = "eye")]
    facing: Option<Direction>,
    /// For a model: frames it from this many degrees round from +z towards +x, and above the level
    #[arg(long, value_name = "YAW[,PITCH]", value_parser = orbit, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["eye", "facing"])]
    pub(crate) orbit: Option<ModelCamera>,
    /// A free camera; the floor below it picks the section, unless --section does
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "look_at")]
    eye: Option<[f32; 3]>,
    /// What the free camera looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "eye")]
    look_at: Option<[f32; 3]>,
    /// Draws all that any section and direction draws, once, in place of one master list
    #[arg(long)]
    pub(crate) whole: bool,
    /// Draws this list alone, framed to fit unless --section or --eye places the camera; for a model, repeat it to
    /// run several in order [default for a model: the lists that nothing calls]
    #[arg(long, value_name = "ADDR|SYMBOL", conflicts_with = "whole", value_delimiter = ',')]
    pub(crate) list: Vec<String>,
    /// Mirror mode
    #[arg(long)]
    pub(crate) mirror: bool,
    /// The time for water and turning actors, at 60 ticks a second
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) tick: u64,
    /// For a memory image: runs the complete display list at this address [default: that of its graphics task]
    #[arg(long, value_name = "ADDR", conflicts_with = "task", conflicts_with_all = COURSE_OPTIONS)]
    pub(crate) entry: Option<SegmentedAddr>,
    /// For a memory image: runs the RDP commands in this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["entry", "task", "ucode"], conflicts_with_all = COURSE_OPTIONS)]
    pub(crate) rdp: Option<PathBuf>,
}

/// What `--camera` names.
#[derive(Clone, Copy)]
enum Lens {
    Chase,
    Parallel(Projection),
}

fn cameras() -> impl TypedValueParser<Value = Lens> {
    let names = std::iter::once("chase").chain(Projection::ALL.map(Projection::name));
    PossibleValuesParser::new(names).map(|name| name.parse().map_or(Lens::Chase, Lens::Parallel))
}

pub(crate) fn number(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("this is not a finite number")
}

fn orbit(text: &str) -> Result<ModelCamera, &'static str> {
    let (yaw, pitch) = text.split_once(',').map_or((text, None), |(yaw, pitch)| (yaw, Some(pitch)));
    let degrees = |text| number(text).map(|degrees| (degrees % 360.0) as f32);
    Ok(ModelCamera::Orbit { yaw: degrees(yaw)?, pitch: pitch.map(degrees).transpose()? })
}

fn point(text: &str) -> Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("a point is three numbers with commas between: 120,35.5,-800")
}

/// The scene that the options chose.
pub(crate) struct Chosen {
    pub(crate) scene: Scene,
    /// If the input has tracks.
    pub(crate) course: Option<Course>,
}

impl ViewOptions {
    pub(crate) fn camera(&self) -> Camera {
        if let Some(Lens::Parallel(projection)) = self.camera {
            let parallel = Parallel { projection, rotate: self.rotate.unwrap_or(0.0) };
            return Camera::Map(MapCamera { section: self.section, ..parallel.into() });
        }
        match (self.eye.zip(self.look_at), self.section) {
            (Some((eye, look_at)), section) => Camera::Free { eye, look_at, section },
            (None, Some(section)) => Camera::Section { section, facing: self.facing },
            (None, None) => Camera::Start { facing: self.facing },
        }
    }

    /// The same, if the other options suit it.
    pub(crate) fn checked_camera(&self) -> anyhow::Result<Camera> {
        let camera = self.camera();
        if let Camera::Map(_) = camera {
            ensure!(
                self.eye.is_none() && self.facing.is_none(),
                "a map takes no --eye or --facing; turn it with --rotate"
            );
        } else {
            ensure!(self.rotate.is_none(), "--rotate turns a map; turn the chase camera with --facing");
        }
        Ok(camera)
    }

    pub(crate) fn view(&self, course: &Course, size: Option<Size>) -> anyhow::Result<View> {
        ensure!(self.orbit.is_none(), gfxlens::Error::NotAModel);
        let content = match self.one_list()? {
            Some(list) => Content::List(course.address_of(list)?),
            None if self.whole => Content::Whole,
            None => Content::AsTheGame,
        };
        let camera = self.checked_camera()?;
        let size = size.map_or_else(|| course.natural_size(camera, content), Ok)?;
        Ok(View { camera, content, tick: self.tick, size })
    }

    /// The list of a track that is to be drawn alone.
    pub(crate) fn one_list(&self) -> anyhow::Result<Option<&String>> {
        ensure!(self.list.len() <= 1, "a track takes one --list; only a model takes several");
        Ok(self.list.first())
    }

    pub(crate) fn model_view(&self, size: Option<Size>) -> anyhow::Result<ModelView> {
        let needs_a_track = self.track.is_some() || self.mirror || self.tick != 0;
        ensure!(!needs_a_track, gfxlens::Error::ModelHasNoTracks);
        let camera = ModelView::camera_for(self.checked_camera()?)?;
        Ok(ModelView {
            lists: self.list.clone(),
            camera: self.orbit.unwrap_or(camera),
            size: size.unwrap_or(Size::CONSOLE),
        })
    }

    /// Whether the options pick one frame. Where they pick none, some commands take whole tracks.
    pub(crate) fn picks_a_frame(&self, input: &Input) -> anyhow::Result<bool> {
        self.checked_camera()?;
        Ok(!matches!(input, Input::Game(_)) || !self.names_only_a_track())
    }

    /// Whether nothing is given but the track and mirror mode.
    fn names_only_a_track(&self) -> bool {
        let picks_lists = self.whole || !self.list.is_empty() || self.entry.is_some() || self.rdp.is_some();
        !picks_lists && self.orbit.is_none() && self.tick == 0 && self.camera() == View::default().camera
    }

    /// What sets the view apart from others with its camera, for a file's name: `-whole-mirror-tick30`.
    pub(crate) fn name_suffix(&self) -> String {
        let plain = |list: &String| list.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        let parts = [
            self.orbit.and_then(|orbit| match orbit {
                ModelCamera::Orbit { yaw, pitch: None } => Some(format!("orbit{yaw}")),
                ModelCamera::Orbit { yaw, pitch: Some(pitch) } => Some(format!("orbit{yaw}_{pitch}")),
                _ => None,
            }),
            self.list.iter().map(plain).reduce(|all, list| format!("{all}-{list}")),
            self.whole.then(|| "whole".to_owned()),
            self.mirror.then(|| "mirror".to_owned()),
            (self.tick != 0).then(|| format!("tick{}", self.tick)),
        ];
        parts.into_iter().flatten().map(|part| format!("-{part}")).collect()
    }

    /// Whether nothing is given at all.
    pub(crate) fn is_empty(&self) -> bool {
        self.names_only_a_track() && self.track.is_none() && !self.mirror
    }

    /// Whether anything is given that has no meaning without a track.
    pub(crate) fn needs_a_track(&self) -> bool {
        self.track.is_some() || self.section.is_some() || !self.list.is_empty() || self.whole || self.mirror
    }

    pub(crate) fn course(&self, input: &Input) -> Result<Course, gfxlens::Error> {
        input.game()?.course(self.track.as_deref(), self.mirror)
    }

    /// Builds the scene, and tells the user what they could not know of it.
    pub(crate) fn choose(&self, input: &Input, size: Option<Size>) -> anyhow::Result<Chosen> {
        let scene = match (self.entry, &self.rdp, input) {
            (Some(entry), ..) => input.memory()?.list(entry, input.memory()?.microcode_of(entry))?,
            (_, Some(commands), _) => input.memory()?.commands_in(commands)?,
            (None, None, Input::Memory(memory)) => {
                ensure!(self.is_empty(), gfxlens::Error::NotAGame);
                memory.frame()?
            }
            (None, None, Input::Model(model)) => model.scene(&self.model_view(size)?)?,
            (None, None, Input::Game(_)) => {
                let course = self.course(input)?;
                let scene = course.scene(&self.view(&course, size)?)?;
                print::notices(std::slice::from_ref(&course));
                if let (Some(_), Some(viewpoint)) = (self.eye, scene.viewpoint()) {
                    print::note(format_args!("the view is {viewpoint}"));
                }
                return Ok(Chosen { scene, course: Some(course) });
            }
        };
        scene.notes().iter().for_each(print::note);
        Ok(Chosen { scene: size.into_iter().fold(scene, Scene::with_size), course: None })
    }
}
