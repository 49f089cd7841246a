//! `gfxlens disasm`

use clap::Args;
use gfxlens::{Input, layers};
use gfxlens_disasm::{Listing, Style};

use crate::options::{CAMERA_OPTIONS, InputOptions, ViewOptions};
use crate::{Status, print};

const EXAMPLES: &str = "\
With no view, it prints every list of the track. A binary file that is no ROM or dump is read as bare commands,
unless --entry says where a frame starts in it.

Examples:
  gfxlens disasm demo --section 3 --facing n
  gfxlens export demo --segment 7 -o lists.bin
  gfxlens disasm lists.bin --ucode f3dex-0.95
  gfxlens disasm path/to/mk64 --track luigi-raceway --list d_course_luigi_raceway_dl_0
  gfxlens disasm mk64.z64 --track 10 > turnpike.c";

/// Prints display lists as gbi.h macros that compile to the same bytes
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Disasm {
    #[command(flatten)]
    input: InputOptions,
    /// Prints addresses as numbers, even where the source has symbols
    #[arg(long)]
    numbers: bool,
    /// Puts each macro's address and first word in a comment
    #[arg(long)]
    words: bool,
    /// Prints an array of lists, each macro with its address and its words
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    view: Selection,
}

/// The view options, as this command means them.
#[derive(Args)]
#[command(mut_arg("list", |list| list.help("Prints this list, and all that it calls")))]
#[command(mut_arg("list", |list| list.conflicts_with_all(CAMERA_OPTIONS).conflicts_with("tick")))]
struct Selection {
    #[command(flatten)]
    options: ViewOptions,
}

impl Disasm {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (listing, style) = (self.listing()?, Style { numbers: self.numbers, words: self.words });
        if self.json {
            print::json(&listing.to_macros(style))?;
        } else {
            print::line(listing.as_c(style))?;
        }
        Ok(Status::Success)
    }

    fn listing(&self) -> anyhow::Result<Listing> {
        let (input, view) = (self.input.open()?, &self.view.options);
        let names_a_start = view.entry.is_some() || view.rdp.is_some();
        Ok(match input {
            Input::Memory(ref memory) if memory.is_bare() && !names_a_start => {
                anyhow::ensure!(view.is_empty(), gfxlens::Error::NotAGame);
                Listing::of_bytes(&layers::read_file(&self.input.input)?, self.input.loading.ucode.unwrap_or_default())?
            }
            Input::Model(model) if !names_a_start => {
                Listing::of_scene(&model.scene_to_read(&view.model_view(None)?)?)?.without_frame()
            }
            _ if let Some(list) = view.one_list()? => {
                let course = view.course(&input)?;
                Listing::of_list(&course, course.address_of(list)?)?
            }
            _ if view.picks_a_frame(&input)? => Listing::of_scene(&view.choose(&input, None)?.scene)?,
            _ => Listing::of_course(&view.course(&input)?)?,
        })
    }
}
