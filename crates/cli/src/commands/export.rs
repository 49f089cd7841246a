//! `gfxlens export`

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::Args;
use gfxlens::{Camera, Commands, Lists, Renderer, Segment, Size};
use gfxlens_export::Model;
use gfxlens_files::paths::has_extension;

use super::textures;
use crate::options::{CAMERA_OPTIONS, InputArgs, Job, takes};
use crate::{Status, print};

const EXAMPLES: &str = "\
Examples:
  gfxlens export demo --section 3 -o frame.rdram
  gfxlens export demo --section 3 -o frame.rdp
  gfxlens export demo --whole -o track.glb
  gfxlens export demo --section 3 --textures textures/
  gfxlens export mk64.z64 --track 0 --segment 7 -o lists.bin";

/// Writes a frame for other tools to replay, a glTF model, one segment of a track, or the textures
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Export {
    #[command(flatten)]
    input: InputArgs<takes::Lists>,
    /// FILE.rdram for the frame's memory, FILE.rdp for its RDP commands, or FILE.glb for a model; with --segment, any
    /// name
    #[arg(short, long, value_name = "FILE", required_unless_present = "textures")]
    output: Option<PathBuf>,
    /// Writes a PNG of each texture that the view's lists draw with; with no view, the whole track's
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "segment", "keep_going"])]
    textures: Option<PathBuf>,
    /// Prints an array of the textures, with their files, formats and addresses
    #[arg(long, requires = "textures", conflicts_with = "output")]
    json: bool,
    /// Writes this segment as it is loaded, before the game's patches
    #[arg(long, value_name = "N")]
    #[arg(conflicts_with_all = CAMERA_OPTIONS, conflicts_with_all = ["tick", "entry", "rdp", "whole", "list", "keep_going"])]
    segment: Option<Segment>,
    /// Skips faulty commands and writes the rest anyway; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
}

impl Export {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        match (&self.textures, &self.output) {
            (Some(folder), _) => textures::export(&self.input.open()?, folder, self.json),
            (None, Some(output)) => self.write_file(self.input.open()?, output),
            (None, None) => bail!("say what to write with -o FILE or --textures DIR"),
        }
    }

    fn write_file(&self, mut job: Job, output: &Path) -> anyhow::Result<Status> {
        job.files.check_output(output)?;
        // Other tools replay a frame at this size, so a map must be fitted to it too.
        if let Camera::Map(_) = job.views.common.camera {
            job.views.common.size = Some(Size::CONSOLE);
        }
        let (bytes, diagnostics) = if let Some(segment) = self.segment {
            (job.course()?.segment(segment)?.to_vec(), Vec::new())
        } else if has_extension(output, &["glb"]) {
            if job.views.common.lists == Lists::Whole && !job.views.places_the_camera() {
                job.views.common.camera = Model::all_seeing_camera();
            }
            let model = Model::of(&job.scene()?, &Renderer::cpu(), self.keep_going)?;
            for note in &model.notes {
                print::note(note);
            }
            (model.glb, model.diagnostics)
        } else if has_extension(output, &["rdp"]) {
            let Commands { bytes, diagnostics, .. } = job.scene()?.commands(self.keep_going)?;
            (bytes, diagnostics)
        } else if has_extension(output, &["rdram"]) {
            let scene = job.scene()?;
            // The image has zeroes for whatever the input lacks, so no replay could tell.
            let diagnostics = scene.check(self.keep_going)?;
            if let Some((entry, microcode)) = scene.entry() {
                print::note(format_args!("the frame's list is at {entry}, for {microcode}"));
            }
            (scene.memory_image(), diagnostics)
        } else {
            let output = output.display();
            bail!("{output} should end in .rdram, .rdp or .glb, which picks what to write; or give --segment N");
        };
        job.files.write(output, &bytes)?;
        let status = print::diagnostics(&diagnostics);
        print::written(output);
        Ok(status)
    }
}
