//! Renders N64 display lists to images, with the console's pixels and the same bytes on every machine.
//!
//! The pixel code is very slow unless it is optimised, so put `opt-level = 3` under `[profile.dev.package."*"]` in your
//! `Cargo.toml`. The feature `gpu`, which is on by default, brings in wgpu for [`Renderer::gpu`].
//!
//! # Render a section
//!
//! Open an [`Input`], choose what to draw as a [`Scene`], and give that to a [`Renderer`]. [`Input::open`] takes a ROM or
//! a checkout of the decompilation in the demo's place.
//!
//! ```
//! use gfxlens::{Direction::North, Input, Renderer, View};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let course = Input::open("demo")?.course("demo")?;
//! let scene = course.scene(&View::section(3).facing(North))?;
//! Renderer::cpu().render(&scene, Default::default())?.save("section-3.png")?;
//! # assert_eq!(image::image_dimensions("section-3.png")?, (320, 240));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A model in C and a dump of a running game need no more:
//!
//! ```no_run
//! use gfxlens::{Input, ModelView};
//!
//! let ship = Input::open("ship/model.inc.c")?.model()?.scene(&ModelView::default())?;
//! let frame = Input::open("game.st0")?.memory()?.frame()?;
//! # Ok::<(), gfxlens::Error>(())
//! ```
//!
//! # Render any input with the command line's options
//!
//! [`options`] spells them as a suite does. An input is one [`Level`] or many, and a level gives the scene of any view.
//!
//! ```
//! use gfxlens::{Files, InputSpec, Renderer, ViewSet};
//!
//! let options = gfxlens::options([("section", "1-2"), ("facing", "all"), ("size", "64x48")])?;
//! let (input, views) = (InputSpec::new("demo").with_options(&options), ViewSet::resolve(&options)?);
//! for level in input.open(&Files::default())?.levels(&views, false)?.levels {
//!     for view in views.views_of(&*level) {
//!         let depths = Renderer::cpu().depth_buffer(&level.scene(&view)?)?;
//!         assert!(depths[(32, 47)].0 < depths[(32, 0)].0, "the road is nearer than the sky");
//!     }
//! }
//! # Ok::<(), gfxlens::Error>(())
//! ```
//!
//! # Render your own list from memory
//!
//! A [`MemoryImage`] is RDRAM from address 0, with the list and all that it reads.
//!
//! ```
//! use gfxlens::{MemoryImage, Microcode, RenderOptions, Renderer, SegmentedAddr};
//!
//! let list: [u64; 6] = [
//!     0xFF10_0007_0010_0000, // a 16-bit colour image, 8 wide
//!     0xED00_0000_0002_0020, // an 8x8 scissor
//!     0xBA00_1402_0030_0000, // fill mode
//!     0xF700_0000_F801_F801, // red
//!     0xF601_C01C_0000_0000, // a rectangle
//!     0xB800_0000_0000_0000,
//! ];
//! let memory = MemoryImage::new(list.iter().flat_map(|word| word.to_be_bytes()).collect())?;
//! let scene = memory.list(SegmentedAddr(0), Microcode::F3dex095)?;
//! let rendering = Renderer::cpu().render(&scene, RenderOptions::default())?;
//! assert!(rendering.image.pixels().all(|pixel| pixel.0 == [255, 0, 0, 255]));
//! # Ok::<(), gfxlens::Error>(())
//! ```
//!
//! A [`Stage`] takes segments in place of all memory. It can also frame a list that counts on its caller for a camera.
//!
//! ```
//! use gfxlens::{Microcode, Renderer, Segment, SegmentedAddr, Stage, ViewSpec};
//!
//! let vertex = |x: u8, y: u8| [0, x, 0, y, 0, 0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 255];
//! let vertices = [vertex(0, 0), vertex(90, 0), vertex(45, 90)];
//! let list: [u64; 3] = [0x0100_3006_0400_0000, 0x0500_0204_0000_0000, 0xDF00_0000_0000_0000];
//! let scene = Stage::new(Microcode::F3dex2)
//!     .with_segment(Segment::new(4), vertices.as_flattened())?
//!     .with_segment(Segment::new(6), list.map(u64::to_be_bytes).as_flattened())?
//!     .frame(&[SegmentedAddr(0x0600_0000)], &ViewSpec::default())?;
//! let [red, green, ..] = Renderer::cpu().render(&scene, Default::default())?.image[(160, 120)].0;
//! assert!(red > 240 && green == 0);
//! # Ok::<(), gfxlens::Error>(())
//! ```
//!
//! # Walk a call tree
//!
//! This needs the crate `gfxlens-inspect` as well.
//!
//! ```
//! use gfxlens::{Input, RenderOptions, Renderer, View};
//! use gfxlens_inspect::Inspection;
//!
//! let scene = Input::demo()?.game()?.course(None, false)?.scene(&View::default())?;
//! let tree = Inspection::new(&Renderer::cpu(), &scene, RenderOptions::default())?.tree()?;
//! for (depth, node) in tree.walk() {
//!     println!("{:depth$}{}: {} triangles, {} pixels", "", node.list, node.totals.triangles, node.totals.pixels);
//! }
//! assert_eq!(tree.totals.pixels, 320 * 240);
//! assert!(tree.walk().any(|(depth, node)| depth > 1 && node.totals.triangles > 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Assert a golden
//!
//! This needs the crate `gfxlens-golden` as well. `GFXLENS_UPDATE=1 cargo test` stores the picture, and from then on the
//! assertion fails, with the list that is responsible, if a pixel changes.
//!
//! ```
//! use gfxlens::{Input, View};
//! use gfxlens_golden::Suite;
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let scene = Input::demo()?.game()?.course(None, false)?.scene(&View::default())?;
//! let suite = Suite::new("course", "tests/goldens").with_scene("start", scene);
//! # let update = gfxlens_golden::Options { update: true, ..Default::default() };
//! # suite.plan(&[])?.run(&gfxlens::Renderer::cpu(), update)?;
//! suite.assert();
//! # assert!(std::fs::exists("tests/goldens/start.png")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod info;
mod input;
mod kinds;
mod png;
mod renderer;
mod rendering;
pub mod script;
mod spec;

pub use gfxlens_dump::{MemoryImage, WordOrder};
pub use gfxlens_files::Files;
pub use gfxlens_gbi::memory::{PhysicalAddr, Segment, SegmentedAddr};
pub use gfxlens_gbi::{Microcode, VideoFilters};
pub use gfxlens_mk64::{Content, Course, FrameCosts, Game, MasterListCosts, View, Viewpoint};
pub use gfxlens_model::Model;
pub use gfxlens_render::{Level as SimdLevel, RgbaImage, Video};
pub use gfxlens_rsp::Costs;
pub use gfxlens_scene::view::{Choice, MapCamera, Parallel, Projection};
pub use gfxlens_scene::{
    Camera, Commands, Diagnostic, DiagnosticKind, Direction, Emulation, EmulationError, Error, Executable, Foreign,
    Form, Key, Kind, Level, Lists, Notes, Options, Recording, Scene, Severity, Site, Size, SizeError, SourceLine,
    Stage, Title, ViewSet, ViewSpec,
};

pub use input::{Input, LoadedLevels, OpenOptions};
pub use kinds::{keys, kinds};
pub use png::encode_png;
pub use renderer::{DepthBuffer, Renderer};
pub use rendering::{Authors, RenderOptions, Rendering, write_png};
pub use spec::{InputSpec, options};

/// What to draw of a [`Model`]: by default all of it, framed to fit.
pub type ModelView = ViewSpec;
