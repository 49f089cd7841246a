//! Drives the chase camera along a driving line, and draws what it sees.

mod animation;
mod encoding;

use std::num::{NonZeroU8, NonZeroU16};
use std::path::{Path, PathBuf};

use gfxlens::{Content, Course, Diagnostic, Direction, Files, RenderOptions, Renderer, RgbaImage, Size, View};
use gfxlens_inspect::{Inspection, Show};
use gfxlens_mk64::Drive;
use gfxlens_scene::text::as_text;
use serde::Serialize;

use self::animation::Animation;
use self::encoding::Encoding;
use crate::Error;

/// The longest lap, in frames.
pub(crate) const MAX_FRAMES: u32 = 100_000;
const TICKS_PER_SECOND: u64 = 60;
/// Frames are drawn in batches of this many for each thread, or of about this many pixels if that is fewer.
const BATCH_PER_THREAD: usize = 8;
const BATCH_PIXELS: u64 = 1 << 25;
/// A palette is chosen from this many frames.
const PALETTE_FRAMES: u32 = 24;

/// How far apart the frames are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pace {
    /// The lap has this many.
    Frames(u32),
    /// The kart covers this many of the track's units in a second.
    Speed(f32),
}

impl Pace {
    /// A lap then takes about as long as in a race.
    pub const RACING: Self = Self::Speed(300.0);
}

/// How to drive, and what to draw.
#[derive(Clone, Copy, Debug)]
pub struct LapOptions {
    /// The driving line, from 0.
    pub line: usize,
    /// How far apart the frames are.
    pub pace: Pace,
    /// Frames in a second, of the film and of the game's time alike.
    pub rate: NonZeroU8,
    /// The time of the first frame.
    pub tick: u64,
    /// Which lists to draw.
    pub content: Content,
    /// The size of a frame, without any legend.
    pub size: Size,
    /// False colours in place of the picture.
    pub show: Option<Show>,
    /// Reduces the whole film to a palette of this many colours, or of 256 if that is fewer.
    pub colors: Option<NonZeroU16>,
    /// Skips faulty commands, in place of failing.
    pub keep_going: bool,
    /// Gives [`Frame::triangles`], which takes a second run of each frame's lists.
    pub counts_triangles: bool,
}

impl Default for LapOptions {
    fn default() -> Self {
        Self {
            line: 0,
            pace: Pace::RACING,
            rate: const { NonZeroU8::new(30).unwrap() },
            tick: 0,
            content: Content::AsTheGame,
            size: Size::CONSOLE,
            show: None,
            colors: None,
            keep_going: false,
            counts_triangles: false,
        }
    }
}

/// What one frame of a lap shows.
#[derive(Clone, Debug, Serialize)]
pub struct Frame {
    /// From 0.
    pub frame: u32,
    /// The game's time.
    pub tick: u64,
    /// How far the kart has come.
    pub distance: f32,
    /// The camera's position.
    pub eye: [f32; 3],
    /// What it looks at.
    pub look_at: [f32; 3],
    /// The section that the game picks there.
    pub section: Option<u8>,
    /// And the direction.
    #[serde(serialize_with = "as_text")]
    pub direction: Direction,
    /// The triangles that the frame's lists submit, seen or not, if they were [counted](LapOptions::counts_triangles).
    pub triangles: Option<u32>,
    /// Warnings; with [`LapOptions::keep_going`], errors too.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
}

/// A lap that is ready to be drawn.
pub struct Lap<'a> {
    course: &'a Course,
    drive: Drive<'a>,
    options: LapOptions,
    frames: u32,
}

impl<'a> Lap<'a> {
    /// Measures the line, and counts the frames.
    pub fn new(course: &'a Course, options: LapOptions) -> Result<Self, Error> {
        let (track, line) = (course.name().to_owned(), options.line);
        let Some(drive) = course.drive(line) else {
            return Err(match course.paths().len() {
                0 if course.sections() == 0 => Error::Arena(track),
                0 => gfxlens_inspect::Error::NoDrivingLine(track).into(),
                lines if line >= lines => Error::NoSuchLine { track, line, last: lines - 1 },
                _ => Error::EmptyLine { track, line },
            });
        };
        let frames = match options.pace {
            Pace::Frames(frames) => frames.into(),
            Pace::Speed(speed) if speed.is_finite() && speed > 0.0 => {
                (drive.length() / speed * f32::from(options.rate.get())).ceil() as u64
            }
            Pace::Speed(speed) => return Err(Error::Speed(speed)),
        };
        if !(1..=MAX_FRAMES.into()).contains(&frames) {
            return Err(Error::FrameCount(frames));
        }
        Ok(Self { course, drive, options, frames: frames as u32 })
    }

    /// How many frames it has.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Writes an animated PNG that loops, atomically. `each` hears of the frames in their order.
    pub fn write_animation(
        &self,
        renderer: &Renderer,
        files: &Files,
        path: &Path,
        mut each: impl FnMut(Frame),
    ) -> Result<(), Error> {
        files.stream(path, |file| {
            let mut animation = Animation::new(file, self.frames, self.options.rate);
            self.draw_all(renderer, |frame, png| {
                animation.push(png).map_err(gfxlens_files::Error::writing(path))?;
                each(frame);
                Ok(())
            })?;
            Ok(animation.finish().map_err(gfxlens_files::Error::writing(path))?)
        })
    }

    /// Writes each frame to its [file](Self::file_of) in a folder.
    pub fn write_frames(
        &self,
        renderer: &Renderer,
        files: &Files,
        folder: &Path,
        mut each: impl FnMut(Frame),
    ) -> Result<(), Error> {
        self.draw_all(renderer, |frame, png| {
            files.write(&Self::file_of(folder, frame.frame), png)?;
            each(frame);
            Ok(())
        })
    }

    /// Such as `00042.png` in the folder.
    pub fn file_of(folder: &Path, frame: u32) -> PathBuf {
        folder.join(format!("{frame:05}.png"))
    }

    /// Two batches are in memory at a time: this thread writes one, while rayon's draw the next.
    fn draw_all(
        &self,
        renderer: &Renderer,
        mut take: impl FnMut(Frame, &[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (size, encoding) = (self.options.size, self.encoding(renderer)?);
        let batch = (rayon::current_num_threads() * BATCH_PER_THREAD).min((BATCH_PIXELS / size.pixels()) as usize);
        let draw_from = |first: u32| {
            let indices: Vec<u32> = (first..self.frames).take(batch).collect();
            let draw = |renderer: &Renderer, &index: &u32| {
                self.draw(renderer, index).map(|(frame, image)| (frame, encoding.encode(&image)))
            };
            renderer.try_map(&indices, size, draw)
        };
        let mut drawn = draw_from(0)?;
        while let Some((last, _)) = drawn.last() {
            let (first, mut next) = (last.frame + 1, Ok(Vec::new()));
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = draw_from(first));
                for (frame, png) in drawn {
                    take(frame, &png)?;
                }
                Ok::<_, Error>(())
            })?;
            drawn = next?;
        }
        Ok(())
    }

    fn encoding(&self, renderer: &Renderer) -> Result<Encoding, Error> {
        let Some(colors) = self.options.colors else { return Ok(Encoding::TrueColor) };
        let count = PALETTE_FRAMES.min(self.frames);
        let indices: Vec<u32> = (0..count).map(|sample| sample * self.frames / count).collect();
        let samples = renderer.try_map(&indices, self.options.size, |renderer, &index| {
            self.draw(renderer, index).map(|(_, image)| encoding::sample(&image))
        });
        Ok(Encoding::with_palette(colors, &samples?.concat()))
    }

    fn draw(&self, renderer: &Renderer, frame: u32) -> Result<(Frame, RgbaImage), Error> {
        let LapOptions { rate, tick, content, size, show, keep_going, counts_triangles, .. } = self.options;
        let distance = self.drive.length() * (frame as f32 / self.frames as f32);
        let tick = tick.wrapping_add(u64::from(frame) * TICKS_PER_SECOND / u64::from(rate.get()));
        let view = View { camera: self.drive.camera_at(distance), content, tick, size, ..View::default() };
        let gfxlens_mk64::Frame { scene, viewpoint: view, .. } =
            self.course.frame(&view).map_err(gfxlens::Error::from)?;
        let options = RenderOptions { keep_going, ..RenderOptions::default() };
        let (image, diagnostics) = match show {
            Some(show) => {
                let inspection = Inspection::new(renderer, &scene, options)?;
                (inspection.show_steadily(show)?, inspection.rendering().diagnostics.clone())
            }
            None => renderer.render(&scene, options).map(|rendering| (rendering.image, rendering.diagnostics))?,
        };
        let (eye, look_at, direction) = (view.eye, view.look_at, view.direction);
        let section = view.section.map(|(section, _)| section);
        let triangles = counts_triangles.then(|| scene.run_unculled().costs.triangles);
        Ok((Frame { frame, tick, distance, eye, look_at, section, direction, triangles, diagnostics }, image))
    }
}
