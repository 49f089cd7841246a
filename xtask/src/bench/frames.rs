//! Times frames, from a display list in memory to the picture after the VI.
//!
//! Times on shared machines swing widely, so the devices take turns, each keeps its best round, and ratios come from
//! one run. Every device's pictures are checked against the first one's.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use gfxlens::layers::mk64::decomp::Checkout;
use gfxlens::layers::mk64::rom::retail_image_of;
use gfxlens::{Course, Input, RenderOptions, Renderer, Scene, SimdLevel, Size, View, encode_png};
use gfxlens_golden::{Options, Source, Store, Suite};

const ROUNDS: usize = 5;
/// A software driver takes many seconds for a round, which is steady enough without more of them.
const LONG_ROUND: Duration = Duration::from_secs(4);
/// Picture sizes, and how many of an input's views to draw at each.
const SIZES: [(u32, u32, usize); 3] = [(320, 240, 60), (1280, 960, 8), (4096, 4096, 1)];

struct Device {
    name: String,
    renderer: Renderer,
}

pub(super) fn run() -> anyhow::Result<()> {
    let threads = rayon::current_num_threads();
    let cpu = |level, uses_threads, label: &str| {
        let renderer = Renderer::cpu_with(level, uses_threads);
        Device { name: format!("{renderer}, {label}"), renderer }
    };
    let mut devices: Vec<_> = SimdLevel::available().map(|level| cpu(level, false, "1 thread")).collect();
    devices.push(cpu(SimdLevel::best(), true, &format!("{threads} threads")));
    let start = Instant::now();
    let has_gpu = Renderer::gpu().map(|renderer| devices.push(Device { name: renderer.to_string(), renderer }));
    match &has_gpu {
        Ok(()) => println!("Starting wgpu: {:.0} ms", milliseconds(start.elapsed())),
        Err(error) => println!("Without wgpu: {error}"),
    }

    let decomp = std::env::var_os("MK64_DECOMP").map(PathBuf::from);
    let mut inputs = vec![("the demo", PathBuf::from("demo"))];
    inputs.extend(decomp.clone().map(|path| ("the 20 tracks", path)));
    for (name, path) in &inputs {
        let courses = Input::open(path)?.game()?.courses(None, false)?;
        for (width, height, count) in SIZES {
            let size = Size::new(width, height)?;
            let scenes = sample(&courses, size, count)?;
            println!("\n{} of the views of {name} at {size}", scenes.len());
            compare(&devices, &scenes, has_gpu.is_ok())?;
        }
    }

    println!("\nFrom opening the input to the first PNG, within a running process");
    let rom = tempfile::NamedTempFile::new()?;
    if let Some(path) = decomp {
        std::fs::write(&rom, retail_image_of(&Checkout::containing(&path).context("MK64_DECOMP is no checkout")?, 0)?)?;
        inputs.push(("an image in the retail layout", rom.path().to_owned()));
    }
    for (name, path) in &inputs {
        println!("  {name:<48} {:>9.2} ms", milliseconds(best_of(|| first_png(path))?));
    }

    println!("\nA passing golden suite of every view, loading included, on {threads} threads");
    for (name, path) in &inputs {
        for store in [Store::Hashes, Store::Png] {
            let (views, time) = passing_suite(path, store)?;
            println!("  {:<48} {:>9.0} ms", format!("{name}, {views} views, {store:?}"), milliseconds(time));
        }
    }
    Ok(())
}

fn passing_suite(input: &Path, store: Store) -> anyhow::Result<(usize, Duration)> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("gfxlens.toml");
    Suite::init(&path, &Source { path: input.to_owned(), ..Source::default() }, None, store)?;
    let run = |update| {
        let suite = Suite::load(&path)?;
        let plan = suite.plan(&[])?;
        ensure!(plan.run(&Renderer::cpu(), Options { update, ..Options::default() })?.is_success(), "the suite failed");
        Ok(plan.names().len())
    };
    Ok((run(true)?, best_of(|| run(false))?))
}

/// About `count` views, evenly spread over all that the courses have.
fn sample(courses: &[Course], size: Size, count: usize) -> anyhow::Result<Vec<Scene>> {
    let views: Vec<_> = courses
        .iter()
        .flat_map(|course| course.every_camera().into_iter().map(move |camera| (course, camera)))
        .collect();
    // An odd step brings up all four directions.
    let picked = views.iter().step_by((views.len() / count) | 1);
    Ok(picked
        .map(|&(course, camera)| course.scene(&View { camera, size, ..View::default() }))
        .collect::<Result<_, _>>()?)
}

/// Prints each device's time for a frame. With `last_is_gpu`, also how many times as fast as that one it is.
fn compare(devices: &[Device], scenes: &[Scene], last_is_gpu: bool) -> anyhow::Result<()> {
    let draw = |device: &Device, scene: &Scene| {
        device.renderer.render(scene, RenderOptions::default()).map(|drawn| drawn.image)
    };
    let expected = scenes.iter().map(|scene| draw(&devices[0], scene)).collect::<Result<Vec<_>, _>>()?;
    let warm_up = scenes[0].clone().with_size(Size::new(16, 16)?);
    let mut best = vec![Duration::MAX; devices.len()];
    for round in 0..ROUNDS {
        for (device, best) in devices.iter().zip(&mut best).filter(|(_, best)| round == 0 || **best < LONG_ROUND) {
            // A driver may put off compiling until the first frame.
            draw(device, &warm_up)?;
            let mut time = Duration::ZERO;
            for (scene, expected) in scenes.iter().zip(&expected) {
                let start = Instant::now();
                let image = draw(device, scene)?;
                time += start.elapsed();
                ensure!(image == *expected, "{} gives other pixels than {}", device.name, devices[0].name);
            }
            *best = time.min(*best);
        }
    }
    for (device, time) in devices.iter().zip(&best) {
        let gpu = best.last().filter(|_| last_is_gpu);
        let ratio = gpu.map(|gpu| format!("{:>7.1}x wgpu", gpu.div_duration_f64(*time))).unwrap_or_default();
        println!("  {:<48} {:>9.2} ms {ratio}", device.name, milliseconds(*time) / scenes.len() as f64);
    }
    Ok(())
}

fn first_png(path: &Path) -> anyhow::Result<Vec<u8>> {
    let scene = Input::open(path)?.game()?.course(None, false)?.scene(&View::default())?;
    Ok(encode_png(&Renderer::cpu().render(&scene, RenderOptions::default())?.image))
}

fn best_of<T>(mut work: impl FnMut() -> anyhow::Result<T>) -> anyhow::Result<Duration> {
    (0..ROUNDS).try_fold(Duration::MAX, |best, _| {
        let start = Instant::now();
        std::hint::black_box(work()?);
        Ok(best.min(start.elapsed()))
    })
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
