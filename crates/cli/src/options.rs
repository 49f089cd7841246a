//! Options that several commands share, so that they mean the same everywhere.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use gfxlens::{
    Camera, Content, Course, Direction, Input, MapCamera, Microcode, Parallel, Projection, Renderer, Scene,
    SegmentedAddr, Size, View,
};
use gfxlens_golden::Source;

use crate::print;

#[derive(Args)]
// clap leaves the group of a struct with a flattened part empty, and would then take an `Option` of it for absent.
#[group(args = ["input"])]
pub(crate) struct InputOptions {
    /// `demo`, a ROM, a checkout of the decompilation, a course.toml, a packed image or a memory image
    #[arg(value_name = "INPUT")]
    pub(crate) input: PathBuf,
    /// Takes the textures and shared models that source lacks from this ROM
    #[arg(long, value_name = "FILE")]
    pub(crate) rom: Option<PathBuf>,
    #[command(flatten)]
    scripts: ScriptOptions,
}

#[derive(Args, Default, PartialEq)]
pub(crate) struct ScriptOptions {
    /// Loads the track by this level script, in text or binary
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Loads the courses of the script table at this ROM offset
    #[arg(long, value_name = "OFFSET", value_parser = rom_offset, conflicts_with = "script")]
    script_table: Option<u32>,
    /// Takes the scripts' item ids from the table at this ROM offset
    #[arg(long, value_name = "OFFSET", value_parser = rom_offset)]
    item_table: Option<u32>,
    /// Skips a script's unknown routines and item ids, with a note
    #[arg(long)]
    skip_unknown: bool,
}

fn rom_offset(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .map(|SegmentedAddr(offset)| offset)
        .map_err(|_| "write the offset in hexadecimal, as 0xC00000 or C00000")
}

impl ScriptOptions {
    /// An input that is loaded by these scripts.
    pub(crate) fn source(&self, path: &Path, rom: Option<&PathBuf>) -> Source {
        let Self { ref script, script_table, item_table, skip_unknown } = *self;
        let (path, rom, script) = (path.to_owned(), rom.cloned(), script.clone());
        Source { path, rom, script, script_table, item_table, skip_unknown }
    }
}

impl InputOptions {
    pub(crate) fn open(&self) -> Result<Input, gfxlens::Error> {
        self.scripts.source(&self.input, self.rom.as_ref()).open()
    }

    /// Refuses an output that would replace an input.
    pub(crate) fn ensure_spared(&self, view: &ViewOptions, output: &Path) -> anyhow::Result<()> {
        self.ensure_spared_with(view.rdp.as_ref(), output)
    }

    /// The same for a command that takes no view, or has another input.
    pub(crate) fn ensure_spared_with(&self, other: Option<&PathBuf>, output: &Path) -> anyhow::Result<()> {
        ensure_spared(self.files().chain(other), output)
    }

    /// The files that the options name.
    fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.rom.iter().chain(&self.scripts.script).chain([&self.input])
    }
}

/// Refuses a name that promises another format than the one written. The first extension is the usual one.
pub(crate) fn ensure_extension(output: &Path, extensions: &[&str]) -> anyhow::Result<()> {
    let fits = output.extension().is_none_or(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)));
    let usual = extensions[0];
    ensure!(fits, "the output is {}, so {} should end in .{usual}", usual.to_uppercase(), output.display());
    Ok(())
}

/// No command writes these, and a course may read any of them without the options naming it.
const SOURCE_EXTENSIONS: [&str; 3] = ["c", "h", "toml"];
/// The same goes for a texture, whose name has its format before the extension: `road.rgba16.png`.
const TEXTURE_FORMATS: [&str; 9] = ["rgba32", "rgba16", "ia16", "ia8", "ia4", "i8", "i4", "ci8", "ci4"];

/// Refuses an output that would replace one of these files, or any source file.
pub(crate) fn ensure_spared<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, output: &Path) -> anyhow::Result<()> {
    ensure!(output != Path::new("-"), "`-` does not stand for standard output; give a file's name");
    let is_output = |input: &PathBuf| output.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    ensure!(!inputs.into_iter().any(is_output), "{} is an input; write to another file", output.display());
    let ends_in = |name: &Path, endings: &[&str]| {
        name.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
    };
    let is_texture = ends_in(output, &["png"]) && ends_in(&output.with_extension(""), &TEXTURE_FORMATS);
    let replaces_source = output.is_file() && (ends_in(output, &SOURCE_EXTENSIONS) || is_texture);
    ensure!(!replaces_source, "{} is a source file; write to another file", output.display());
    Ok(())
}

/// The options that place a camera.
pub(crate) const CAMERA_OPTIONS: [&str; 6] = ["camera", "rotate", "section", "facing", "eye", "look_at"];
const COURSE_OPTIONS: [&str; 11] =
    ["camera", "rotate", "whole", "list", "track", "section", "facing", "eye", "look_at", "mirror", "tick"];

#[derive(Args)]
#[command(next_help_heading = "View")]
pub(crate) struct ViewOptions {
    /// By id or name: 10, 0x0A, toads-turnpike [default: the first]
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
    /// [default: along the driving line]
    #[arg(long, value_name = "n|e|s|w", conflicts_with = "eye")]
    facing: Option<Direction>,
    /// A free camera; the floor below it picks the section, unless --section does
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "look_at")]
    eye: Option<[f32; 3]>,
    /// What the free camera looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "eye")]
    look_at: Option<[f32; 3]>,
    /// Draws all that any section and direction draws, once, in place of one master list
    #[arg(long)]
    pub(crate) whole: bool,
    /// Draws this list alone, framed to fit unless --section or --eye places the camera
    #[arg(long, value_name = "ADDR|SYMBOL", conflicts_with = "whole")]
    pub(crate) list: Option<String>,
    /// Mirror mode
    #[arg(long)]
    pub(crate) mirror: bool,
    /// The time for water and turning actors, at 60 ticks a second
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) tick: u64,
    /// For a memory image: runs the complete display list at this address
    #[arg(long, value_name = "ADDR", conflicts_with_all = COURSE_OPTIONS)]
    pub(crate) entry: Option<SegmentedAddr>,
    /// The microcode that --entry's list is written for [default: f3dex-0.95]
    #[arg(long, value_name = "NAME", requires = "entry", value_parser = microcodes(), ignore_case = true)]
    pub(crate) ucode: Option<Microcode>,
    /// For a memory image: runs the RDP commands in this file
    #[arg(long, value_name = "FILE", conflicts_with = "entry", conflicts_with_all = COURSE_OPTIONS)]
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

fn microcodes() -> impl TypedValueParser<Value = Microcode> {
    PossibleValuesParser::new(Microcode::ALL.map(Microcode::name)).try_map(|name| name.parse::<Microcode>())
}

fn point(text: &str) -> Result<[f32; 3], &'static str> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("a point is three numbers with commas between: 120,35.5,-800")
}

/// Reads a symbol of the course, or else an address.
pub(crate) fn address(course: Option<&Course>, text: &str) -> anyhow::Result<SegmentedAddr> {
    gfxlens::layers::address(course, text).map_err(anyhow::Error::msg)
}

/// The scene that the options chose.
pub(crate) struct Chosen {
    pub(crate) scene: Scene,
    /// Unless the input is a memory image.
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
        let content = match &self.list {
            Some(list) => Content::List(address(Some(course), list)?),
            None if self.whole => Content::Whole,
            None => Content::AsTheGame,
        };
        let camera = self.checked_camera()?;
        let size = size.map_or_else(|| course.natural_size(camera, content), Ok)?;
        Ok(View { camera, content, tick: self.tick, size })
    }

    /// Whether nothing is given but the track and mirror mode.
    pub(crate) fn names_only_a_track(&self) -> bool {
        let picks_lists = self.whole || self.list.is_some() || self.entry.is_some() || self.rdp.is_some();
        !picks_lists && self.tick == 0 && self.camera() == View::default().camera
    }

    /// What sets the view apart from others with its camera, for a file's name: `-whole-mirror-tick30`.
    pub(crate) fn name_suffix(&self) -> String {
        let plain = |list: &String| list.replace(|character: char| !character.is_ascii_alphanumeric(), "_");
        let parts = [
            self.list.as_ref().map(plain),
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
        self.track.is_some() || self.section.is_some() || self.list.is_some() || self.whole || self.mirror
    }

    pub(crate) fn course(&self, input: &Input) -> Result<Course, gfxlens::Error> {
        input.game()?.course(self.track.as_deref(), self.mirror)
    }

    /// Builds the scene, and tells the user what they could not know of it.
    pub(crate) fn choose(&self, input: &Input, size: Option<Size>) -> anyhow::Result<Chosen> {
        let scene = match (self.entry, &self.rdp, input) {
            (Some(entry), ..) => input.memory()?.list(entry, self.ucode.unwrap_or_default())?,
            (_, Some(commands), _) => input.memory()?.commands_in(commands)?,
            (None, None, Input::Memory(_)) => {
                bail!("{}; say what to run in it with --entry ADDR or --rdp FILE", gfxlens::Error::NotAGame)
            }
            (None, None, Input::Game(_)) => {
                let course = self.course(input)?;
                let scene = course.scene(&self.view(&course, size)?)?;
                print::notices(std::slice::from_ref(&course));
                if let (Some(_), Some(viewpoint)) = (self.eye, scene.viewpoint()) {
                    print::remark("note", format_args!("the view is {viewpoint}"));
                }
                return Ok(Chosen { scene, course: Some(course) });
            }
        };
        Ok(Chosen { scene: size.into_iter().fold(scene, Scene::with_size), course: None })
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Device {
    /// Whichever is faster for the job
    Auto,
    /// wgpu, on a graphics card or a software driver
    Gpu,
    /// SIMD lanes; needs no driver
    Cpu,
}

#[derive(Args)]
pub(crate) struct DeviceOptions {
    /// What draws the pixels; all give the same bytes
    #[arg(long, value_enum, default_value_t = Device::Auto)]
    device: Device,
}

impl DeviceOptions {
    /// Starts the device for a job of this many pixels in all.
    pub(crate) fn renderer(&self, pixels: u64) -> Result<Renderer, gfxlens::Error> {
        match self.device {
            Device::Auto => Ok(Renderer::for_job(pixels)),
            Device::Gpu => Renderer::gpu(),
            Device::Cpu => Ok(Renderer::cpu()),
        }
    }
}
