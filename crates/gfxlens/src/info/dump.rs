//! What a dump holds.

use gfxlens_dump::{Task, main_target};
use serde::Serialize;

use crate::MemoryImage;

/// A summary of a memory image or a save state.
#[derive(Clone, Debug, Serialize)]
pub struct DumpInfo {
    /// What holds the memory, such as `a Mupen64Plus save state`.
    pub format: String,
    /// `big` or `little`, unless nothing shows it.
    pub word_order: Option<String>,
    /// `VI_ORIGIN`, if a save state has the VI on.
    pub video_origin: Option<String>,
    /// The filters that it then has on: `anti-aliasing`, `dither filter`, `divot filter` and `gamma`.
    pub video_filters: Option<Vec<&'static str>>,
    /// The graphics tasks.
    pub tasks: Vec<TaskInfo>,
}

/// A summary of a graphics task.
#[derive(Clone, Debug, Serialize)]
pub struct TaskInfo {
    /// The address of each `OSTask` that has its list.
    pub headers: Vec<String>,
    /// The address of the list.
    pub list: String,
    /// What its microcode calls itself.
    pub version: Option<String>,
    /// What the list is run as.
    pub microcode: Option<&'static str>,
    /// `complete`, or what is wrong with it.
    pub condition: String,
    /// The colour images that it draws to.
    pub images: Vec<ImageInfo>,
    /// Whether the RSP was given it last.
    pub is_last_started: bool,
    /// Whether the VI is showing its picture.
    pub is_on_screen: bool,
    /// Whether it is the one that is drawn.
    pub is_chosen: bool,
}

/// A colour image that a task draws to.
#[derive(Clone, Debug, Serialize)]
pub struct ImageInfo {
    /// Its address.
    pub address: String,
    /// Its width.
    pub width: u16,
    /// The height of its tallest scissor.
    pub height: u16,
    /// The triangles and rectangles that are drawn to it.
    pub primitives: usize,
    /// Whether it is the depth image too.
    pub is_depth: bool,
    /// Whether it is the task's picture.
    pub is_picture: bool,
}

impl DumpInfo {
    /// `notices` hear why no task is drawn, if none is.
    pub(super) fn of(memory: &MemoryImage, notices: &mut Vec<String>) -> Self {
        let (dump, tasks) = (memory.dump(), memory.tasks());
        let choice = memory.choose(&tasks);
        let describe = |task: &Task| {
            let picture = main_target(&task.targets, dump.video);
            let images = task.targets.iter().map(|target| ImageInfo {
                address: target.address.to_string(),
                width: target.width,
                height: target.height,
                primitives: target.primitives,
                is_depth: target.is_depth,
                is_picture: picture == Some(*target),
            });
            TaskInfo {
                headers: task.headers.iter().map(ToString::to_string).collect(),
                list: task.list.to_string(),
                version: task.version.as_ref().map(|version| version.text.clone()),
                microcode: task.microcode.map(|microcode| microcode.name()),
                condition: task.condition.to_string(),
                images: images.collect(),
                is_last_started: task.is_last_started,
                is_on_screen: task.is_on_screen,
                is_chosen: choice.as_ref().is_ok_and(|choice| std::ptr::eq(choice.task, task)),
            }
        };
        let info = DumpInfo {
            format: dump.format.to_string(),
            word_order: dump.word_order.map(|order| order.to_string()),
            video_origin: dump.video.map(|video| video.origin.to_string()),
            video_filters: dump.video.map(|video| video.filters.names()),
            tasks: tasks.iter().map(describe).collect(),
        };
        // The first line says what to do. The others list the tasks again.
        let advice = |error: String| error.lines().next().unwrap_or_default().trim_end_matches(':').to_owned();
        notices.extend(choice.err().map(|error| advice(error.to_string())));
        info
    }
}
