//! `gfxlens export`

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::Args;
use gfxlens::{Input, Renderer, Scene, Segment, Size, View, write_atomically};
use gfxlens_export::Model;

use super::textures;
use crate::options::{CAMERA_OPTIONS, InputOptions, ViewOptions};
use crate::{Status, print};

/// Other tools replay a track's frame at this size, so a map must be fitted to it too.
const OWN_SIZE: Option<Size> = Some(Size::CONSOLE);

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
    input: InputOptions,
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
    #[arg(long, value_name = "N", value_parser = segment)]
    #[arg(conflicts_with_all = CAMERA_OPTIONS, conflicts_with_all = ["tick", "entry", "rdp", "whole", "list", "keep_going"])]
    segment: Option<Segment>,
    /// Skips faulty commands and writes the rest anyway; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    view: ViewOptions,
}

fn segment(text: &str) -> Result<Segment, &'static str> {
    let text = text.to_ascii_lowercase();
    let hexadecimal = || u8::from_str_radix(text.trim_start_matches("0x"), 16).ok();
    let number = text.parse().ok().or_else(hexadecimal).filter(|&number| Segment::new(number).number() == number);
    number.map(Segment::new).ok_or("a segment is 0 to 15, or 0x0 to 0xF")
}

impl Export {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        match (&self.textures, &self.output) {
            (Some(folder), _) => textures::export(&self.input, &self.view, folder, self.json),
            (None, Some(output)) => self.write_file(output),
            (None, None) => bail!("say what to write with -o FILE or --textures DIR"),
        }
    }

    fn scene_for_model(&self, input: &Input) -> anyhow::Result<Scene> {
        if !self.view.whole || self.view.camera() != View::default().camera {
            return Ok(self.view.choose(input, None)?.scene);
        }
        let course = self.view.course(input)?;
        let scene = course.scene(&View { camera: Model::all_seeing_camera(), ..self.view.view(&course, None)? })?;
        print::notices(&[course]);
        Ok(scene)
    }

    fn write_file(&self, output: &Path) -> anyhow::Result<Status> {
        self.input.ensure_spared(&self.view, output)?;
        let input = self.input.open()?;
        let has_extension = |wanted: &str| output.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted));
        let mut status = Status::Success;
        if let Some(segment) = self.segment {
            let course = self.view.course(&input)?;
            write_atomically(output, course.segment(segment)?)?;
            print::notices(&[course]);
        } else if has_extension("rdp") {
            let commands = self.view.choose(&input, OWN_SIZE)?.scene.commands(self.keep_going)?;
            write_atomically(output, &commands.bytes)?;
            status = print::diagnostics(&commands.diagnostics);
        } else if has_extension("glb") {
            let model = Model::of(&self.scene_for_model(&input)?, &Renderer::cpu(), self.keep_going)?;
            write_atomically(output, &model.glb)?;
            model.notes.iter().for_each(print::note);
            status = print::diagnostics(&model.diagnostics);
        } else if has_extension("rdram") {
            let scene = self.view.choose(&input, OWN_SIZE)?.scene;
            write_atomically(output, &scene.memory_image())?;
            if let Some((entry, microcode)) = scene.entry() {
                print::note(format_args!("the frame's list is at {entry}, for {microcode}"));
            }
        } else {
            bail!(
                "{} should end in .rdram, .rdp or .glb, which picks what to write; or give --segment N",
                output.display()
            );
        }
        print::written(output);
        Ok(status)
    }
}
