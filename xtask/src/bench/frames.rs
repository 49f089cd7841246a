//! Times warm frames, from a display list in memory to the picture.
//!
//! Each view is drawn a few times in a row and keeps its best time, as the peers in `docs/performance.md` were timed.
//! The devices take turns on each view, so that a busy moment falls on all alike, and their pictures must agree.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use gfxlens::{Course, Input, RenderOptions, Renderer, Scene, SimdLevel, Size, Video, View};

use super::table;

/// A software driver takes so long that it draws only one view in this many.
const GPU_SHARE: usize = 6;

/// A column of the table.
struct Case {
    size: (u32, u32),
    video: Video,
    /// About how many of the input's views to draw.
    views: usize,
}

const CASES: [Case; 4] = [
    Case { size: (320, 240), video: Video::Off, views: 58 },
    Case { size: (320, 240), video: Video::On, views: 58 },
    Case { size: (1280, 960), video: Video::Off, views: 58 },
    Case { size: (4096, 4096), video: Video::Off, views: 1 },
];

struct Device {
    name: String,
    renderer: Renderer,
    is_gpu: bool,
}

pub(super) fn run() -> anyhow::Result<()> {
    let devices = devices();
    let tracks = std::env::var_os("MK64_DECOMP").map(|path| ("the 20 tracks", PathBuf::from(path)));
    for (name, path) in tracks.into_iter().chain([("the demo", "demo".into())]) {
        let courses = Input::open(path)?.game()?.courses(None, false)?;
        let columns = CASES.iter().map(|case| measure(&devices, &sample(&courses, case)?, case.video));
        let columns = columns.collect::<anyhow::Result<Vec<_>>>()?;
        let heads = CASES.iter().map(|&Case { size: (width, height), video, .. }| {
            format!("{width}x{height}{}", if video == Video::On { " with VI" } else { "" })
        });
        let heads: Vec<_> = std::iter::once("Device".to_owned()).chain(heads).collect();
        table::header(&format!("Milliseconds for a warm frame of {name}."), &heads);
        for (index, device) in devices.iter().enumerate() {
            let times = columns.iter().map(|times| format!("{:.3}", times[index].as_secs_f64() * 1e3));
            table::row(&std::iter::once(device.name.clone()).chain(times).collect::<Vec<_>>());
        }
    }
    Ok(())
}

fn devices() -> Vec<Device> {
    let cpu = |level, uses_threads, label: &str| {
        let renderer = Renderer::cpu_with(level, uses_threads);
        Device { name: format!("{renderer}, {label}"), renderer, is_gpu: false }
    };
    let mut devices: Vec<_> = SimdLevel::available().map(|level| cpu(level, false, "1 thread")).collect();
    devices.push(cpu(SimdLevel::best(), true, &format!("{} threads", rayon::current_num_threads())));
    match Renderer::gpu() {
        Ok(renderer) => devices.push(Device { name: renderer.to_string(), renderer, is_gpu: true }),
        Err(error) => println!("Without wgpu: {error}"),
    }
    devices
}

/// Views that are evenly spread over all that the courses have.
fn sample(courses: &[Course], case: &Case) -> anyhow::Result<Vec<Scene>> {
    let size = Size::new(case.size.0, case.size.1)?;
    let views: Vec<_> = courses
        .iter()
        .flat_map(|course| course.every_camera().into_iter().map(move |camera| (course, camera)))
        .collect();
    // An odd step brings up all four directions.
    let picked = views.iter().step_by((views.len() / case.views) | 1);
    Ok(picked
        .map(|&(course, camera)| course.scene(&View { camera, size, ..View::default() }))
        .collect::<Result<_, _>>()?)
}

/// Each device's mean time for a view.
fn measure(devices: &[Device], scenes: &[Scene], video: Video) -> anyhow::Result<Vec<Duration>> {
    let options = RenderOptions { video: Some(video), ..RenderOptions::default() };
    let mut times = vec![Vec::new(); devices.len()];
    for (index, scene) in scenes.iter().enumerate() {
        let expected = devices[0].renderer.render(scene, options)?.image;
        for (device, times) in devices.iter().zip(&mut times).filter(|(it, _)| !it.is_gpu || index % GPU_SHARE == 0) {
            let (time, ()) = table::best_of(|| {
                let start = Instant::now();
                let image = device.renderer.render(scene, options)?.image;
                let time = start.elapsed();
                ensure!(image == expected, "{} gives other pixels than {}", device.name, devices[0].name);
                Ok((time, ()))
            })?;
            times.push(time);
        }
    }
    Ok(times.into_iter().map(|times| times.iter().sum::<Duration>() / times.len() as u32).collect())
}
