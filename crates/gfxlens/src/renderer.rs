//! From a scene to a picture, on the device of the caller's choice.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use gfxlens_rdp::{Drawn, Picture};
use gfxlens_render::{Adapter, Cpu, Device, DeviceError, FARTHEST_DEPTH, Level, Survey, Video, open_gpu};
use gfxlens_rsp::Run;
use image::{ImageBuffer, Luma};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{Authors, Diagnostic, Error, RenderOptions, Rendering, Scene, Size};

/// A smaller job is done before threads would have started.
const THREADS_REPAY_FROM_PIXELS: u64 = 1 << 17;
/// A smaller job does not win back the time that a driver takes to start and compile. See `docs/performance.md`.
const GPU_REPAYS_FROM_PIXELS: u64 = 300_000_000;
/// The CPU sets up spans for both devices, so with more threads or wider vectors it is faster alone at any size.
const GPU_REPAYS_UP_TO_THREADS: usize = 2;
const GPU_REPAYS_UP_TO_LANES: usize = 4;
/// A thread waits while its view is on the GPU. This many more keep the cores busy, and share submissions.
const GPU_VIEWS_IN_FLIGHT: usize = 8;
/// The pictures being drawn at one time have at most about this many pixels, at some 16 bytes each.
const PIXELS_IN_FLIGHT: u64 = 1 << 25;

/// The last depth that each pixel was given, in 18 bits. Less is nearer.
pub type DepthBuffer = ImageBuffer<Luma<u32>, Vec<u32>>;

/// Draws scenes. Every device gives the same bytes.
#[derive(Clone)]
pub struct Renderer(Backend);

#[derive(Clone)]
enum Backend {
    Cpu(Cpu),
    /// With threads of its own, if they could be started.
    Gpu(Arc<dyn Device>, Option<Arc<ThreadPool>>),
}

impl Renderer {
    /// The CPU, with its widest SIMD instructions and rayon's threads. It needs no driver, and starts at once.
    pub fn cpu() -> Self {
        Self(Backend::Cpu(Cpu::default()))
    }

    /// The CPU at a SIMD level, on rayon's threads or on the caller's alone.
    pub fn cpu_with(level: Level, uses_threads: bool) -> Self {
        Self(Backend::Cpu(Cpu::new(level, uses_threads)))
    }

    /// wgpu, on the fastest adapter, which may be a software one.
    pub fn gpu() -> Result<Self, Error> {
        Ok(Self::on_gpu(open_gpu(Adapter::Any).map_err(Error::device)?))
    }

    fn on_gpu(device: Arc<dyn Device>) -> Self {
        let threads = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads() + GPU_VIEWS_IN_FLIGHT).build();
        Self(Backend::Gpu(device, threads.ok().map(Arc::new)))
    }

    /// The faster device for a job of this many pixels in all.
    pub fn for_job(pixels: u64) -> Self {
        if pixels < THREADS_REPAY_FROM_PIXELS {
            return Self::cpu_with(Level::best(), false);
        }
        let cpu_is_slow =
            Level::best().lanes() <= GPU_REPAYS_UP_TO_LANES && rayon::current_num_threads() <= GPU_REPAYS_UP_TO_THREADS;
        let repays = cpu_is_slow && pixels >= GPU_REPAYS_FROM_PIXELS;
        let gpu = repays.then(|| open_gpu(Adapter::Hardware).ok()).flatten();
        gpu.map_or_else(Self::cpu, Self::on_gpu)
    }

    /// The device, for tools that draw RDP commands of their own.
    pub fn device(&self) -> &dyn Device {
        match &self.0 {
            Backend::Cpu(cpu) => cpu,
            Backend::Gpu(gpu, _) => &**gpu,
        }
    }

    /// Draws one scene.
    pub fn render(&self, scene: &Scene, options: RenderOptions) -> Result<Rendering, Error> {
        let RenderOptions { video, keep_going, authors } = options;
        let recording = if authors { Some(scene.record(keep_going)?) } else { None };
        let scale = recording.as_ref().map_or_else(|| scene.scale(), |recording| Ok(recording.scale))?;
        let options = gfxlens_rdp::Options { scale, keep_going, authors };
        let (picture, diagnostics) = match &recording {
            Some(recording) => self.draw(scene, &recording.run, options)?,
            // This run is freed at once, and leaves its memory to the image.
            None => self.draw(scene, &scene.run(scale, keep_going), options)?,
        };
        // The VI is part of a game's picture. A bare memory image shows what memory holds.
        let video = video.unwrap_or(match scene.video_filters() {
            Some(filters) => Video::With(filters),
            None if scene.is_built() => Video::On,
            None => Video::Off,
        });
        let image = self.device().scan_out(&picture, video).map_err(Error::device)?;
        if let Some(recording) = recording {
            return Ok(Rendering { image, diagnostics, authors: Some(Authors { recording, picture }) });
        }
        // Nothing need wait for that.
        if self.device().uses_threads() && picture.is_slow_to_free() {
            rayon::spawn(move || drop(picture));
        }
        Ok(Rendering { image, diagnostics, authors: None })
    }

    /// Draws a run of a scene as far as its colour image, for a tool that needs the run and no recording of it.
    pub fn draw(
        &self,
        scene: &Scene,
        run: &Run,
        options: gfxlens_rdp::Options,
    ) -> Result<(Picture, Vec<Diagnostic>), Error> {
        draw_checked(scene, run, options.keep_going, || self.device().draw(&run.stream, scene.rdram(), options))
    }

    /// Draws a scene for its depths. A pixel that was given none has the greatest, 0x3FFFF.
    pub fn depth_buffer(&self, scene: &Scene) -> Result<DepthBuffer, Error> {
        let options = gfxlens_rdp::Options { scale: scene.scale()?, ..gfxlens_rdp::Options::default() };
        let run = scene.run(options.scale, false);
        let survey = || self.device().survey(&run.stream, scene.rdram(), options, Survey::Depth);
        let (notes, _) = draw_checked(scene, &run, false, survey)?;
        let depth_at = |x, y| Luma([notes.note(x as usize, y as usize).checked_sub(1).unwrap_or(FARTHEST_DEPTH)]);
        Ok(DepthBuffer::from_fn(notes.width() as u32, notes.height as u32, depth_at))
    }

    /// Calls `work` for each job on rayon's threads, and gives the results in order. `work` should draw with the
    /// renderer that it is handed. `size` is that of the pictures, and bounds how many are in memory at once.
    pub fn map<Job: Sync, T: Send>(&self, jobs: &[Job], size: Size, work: impl Fn(&Self, &Job) -> T + Sync) -> Vec<T> {
        if let Backend::Gpu(device, Some(threads)) = &self.0 {
            let work = &work;
            return threads.install(|| Self(Backend::Gpu(device.clone(), None)).map_here(jobs, size, work));
        }
        self.map_here(jobs, size, work)
    }

    fn map_here<Job: Sync, T: Send>(&self, jobs: &[Job], size: Size, work: impl Fn(&Self, &Job) -> T + Sync) -> Vec<T> {
        let at_once = (PIXELS_IN_FLIGHT / size.pixels()).max(1) as usize;
        if at_once.min(jobs.len()) < rayon::current_num_threads() {
            let groups =
                jobs.chunks(at_once).map(|jobs| jobs.par_iter().map(|job| work(self, job)).collect::<Vec<_>>());
            return groups.flatten().collect();
        }
        // With a picture for every thread, splitting each one further only costs.
        let renderer = match &self.0 {
            Backend::Cpu(cpu) => Self(Backend::Cpu(cpu.without_threads())),
            Backend::Gpu(..) => self.clone(),
        };
        jobs.par_iter().map(|job| work(&renderer, job)).collect()
    }

    /// Like [`map`](Self::map), but gives the error of the first job that fails, and starts no later one after that.
    pub fn try_map<Job: Sync, T: Send, E: Send>(
        &self,
        jobs: &[Job],
        size: Size,
        work: impl Fn(&Self, &Job) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        self.map_until(jobs, size, work, Result::is_err).into_iter().collect()
    }

    /// Like [`map`](Self::map), but the results end with the first that `is_last`, and no later job starts after that.
    /// This is how every job of many frames stops at a [runaway](Error::Runaway).
    pub fn map_until<Job: Sync, T: Send>(
        &self,
        jobs: &[Job],
        size: Size,
        work: impl Fn(&Self, &Job) -> T + Sync,
        is_last: impl Fn(&T) -> bool + Sync,
    ) -> Vec<T> {
        let last = AtomicUsize::new(usize::MAX);
        let numbered: Vec<_> = jobs.iter().enumerate().collect();
        let results = self.map(&numbered, size, |renderer, &(index, job)| {
            let result = (index < last.load(Relaxed)).then(|| work(renderer, job))?;
            if is_last(&result) {
                last.fetch_min(index, Relaxed);
            }
            Some(result)
        });
        results.into_iter().take(last.into_inner().saturating_add(1)).flatten().collect()
    }
}

/// The picture that `draw` makes of a run, and all that is wrong with the run and with its commands.
fn draw_checked(
    scene: &Scene,
    run: &Run,
    keep_going: bool,
    draw: impl FnOnce() -> Result<Drawn, DeviceError>,
) -> Result<(Picture, Vec<Diagnostic>), Error> {
    let mut diagnostics = scene.diagnostics(run, keep_going)?;
    let drawn = draw().map_err(Error::device)?;
    diagnostics.extend(drawn.faults.iter().map(|&fault| scene.diagnostic_of_fault(run, fault)));
    let picture = drawn.into_picture();
    // With nothing to show, an error says more than the lack of a picture does.
    Diagnostic::check(&diagnostics, keep_going && picture.is_some())?;
    Ok((picture.ok_or(Error::NoPicture)?, diagnostics))
}

/// The device, such as `CPU (avx2)`.
impl fmt::Display for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.device().fmt(f)
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Renderer({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_stop_at_the_first_failure() {
        let (jobs, started): (Vec<usize>, _) = ((0..100_000).collect(), AtomicUsize::new(0));
        let result = Renderer::cpu().try_map(&jobs, Size::CONSOLE, |_, &job| {
            started.fetch_add(1, Relaxed);
            if job < 3 { Ok(job) } else { Err(job) }
        });
        assert_eq!(result, Err(3));
        assert!(started.into_inner() < jobs.len() / 10);
        assert_eq!(Renderer::cpu().try_map(&jobs[..3], Size::CONSOLE, |_, &job| Ok::<_, ()>(job)), Ok(vec![0, 1, 2]));
    }
}
