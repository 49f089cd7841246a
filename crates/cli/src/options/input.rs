//! The input, and what it is opened with.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gfxlens::model_options::{Binding, Colour, Cull, Cycles, Define, DepthRange, Layer, Switch};
use gfxlens::{DumpOptions, Input, Microcode, ModelOptions, SegmentedAddr, Settings, WordOrder};
use gfxlens_golden::Source;

use super::{ViewOptions, ensure_spared};

pub(crate) const OPENING: &str = "Opening the input";
const DUMP: &str = "Memory image or save state";
const MODEL: &str = "Model in C";

#[derive(Args)]
// clap leaves the group of a struct with a flattened part empty, and would then take an `Option` of it for absent.
#[group(args = ["input"])]
pub(crate) struct InputOptions {
    /// `demo`, a ROM, a checkout of the decompilation, a course.toml, a packed image, a model in C, a memory image or a
    /// save state
    #[arg(value_name = "INPUT", index = 1)]
    pub(crate) input: PathBuf,
    /// Further C files of a model
    #[arg(value_name = "MORE.c", index = 2)]
    pub(crate) more: Vec<PathBuf>,
    /// Takes the textures and shared models that source lacks from this ROM
    #[arg(long, value_name = "FILE", help_heading = OPENING)]
    pub(crate) rom: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) loading: LoadOptions,
}

#[derive(Args, Default, PartialEq)]
pub(crate) struct LoadOptions {
    /// Loads the track by this level script, in text or binary
    #[arg(long, value_name = "FILE", help_heading = OPENING)]
    script: Option<PathBuf>,
    /// Loads the courses of the script table at this ROM offset
    #[arg(long, value_name = "OFFSET", value_parser = rom_offset, conflicts_with = "script", help_heading = OPENING)]
    script_table: Option<u32>,
    /// Takes the scripts' item ids from the table at this ROM offset
    #[arg(long, value_name = "OFFSET", value_parser = rom_offset, help_heading = OPENING)]
    item_table: Option<u32>,
    /// Skips a script's unknown routines and item ids, with a note
    #[arg(long, help_heading = OPENING)]
    skip_unknown: bool,
    /// The microcode of a memory image or a model [default: what its content shows, or else f3dex-0.95 for memory]
    #[arg(long, value_name = "NAME", value_parser = microcodes(), ignore_case = true, help_heading = OPENING)]
    pub(crate) ucode: Option<Microcode>,

    /// The graphics task to draw, by the address of its header or its list [default: the complete one]
    #[arg(long, value_name = "ADDR", help_heading = DUMP)]
    task: Option<SegmentedAddr>,
    /// The colour image to show, if the frame draws to several [default: a task's main one; with --entry, the last]
    #[arg(long, value_name = "ADDR", help_heading = DUMP)]
    image: Option<SegmentedAddr>,
    /// The order of the bytes in each 32-bit word [default: what the content shows, or else big]
    #[arg(long, value_name = "big|little", help_heading = DUMP)]
    word_order: Option<WordOrder>,

    /// A further C file; for `diff`, one that both sides share
    #[arg(long, value_name = "FILE", help_heading = MODEL)]
    with: Vec<PathBuf>,
    /// Where #include looks, and where it may read
    #[arg(short = 'I', long, value_name = "DIR", help_heading = MODEL)]
    include: Vec<PathBuf>,
    /// Defines a macro
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", help_heading = MODEL)]
    define: Vec<Define>,
    /// Runs this list of the model after the starting state, to change that
    #[arg(long, value_name = "SYMBOL", help_heading = MODEL)]
    setup: Vec<String>,
    /// Sets a segment that the game would set: to a symbol, to `empty` lists or to `identity` matrices
    #[arg(long, value_name = "N=SYMBOL", help_heading = MODEL)]
    bind: Vec<Binding>,
    /// The cycle type to start from [default: inferred]
    #[arg(long, value_name = "1|2", help_heading = MODEL)]
    cycles: Option<Cycles>,
    /// Whether vertices hold normals, until a list says so [default: inferred]
    #[arg(long, value_name = "on|off", help_heading = MODEL)]
    lighting: Option<Switch>,
    /// The render mode to start from [default: inferred]
    #[arg(long, value_name = "opaque|cutout|translucent", help_heading = MODEL)]
    layer: Option<Layer>,
    /// The faces to cull, until a list says so [default: back]
    #[arg(long, value_name = "back|front|none", help_heading = MODEL)]
    cull: Option<Cull>,
    /// The colour behind the model [default: 485060]
    #[arg(long, value_name = "RRGGBB", help_heading = MODEL)]
    backdrop: Option<Colour>,
    /// The distances of the near and far planes [default: to suit the model]
    #[arg(long, value_name = "NEAR,FAR", help_heading = MODEL)]
    clip: Option<DepthRange>,
}

fn rom_offset(text: &str) -> Result<u32, &'static str> {
    text.parse()
        .map(|SegmentedAddr(offset)| offset)
        .map_err(|_| "write the offset in hexadecimal, as 0xC00000 or C00000")
}

fn microcodes() -> impl TypedValueParser<Value = Microcode> {
    PossibleValuesParser::new(Microcode::ALL.map(Microcode::name)).try_map(|name| name.parse::<Microcode>())
}

impl LoadOptions {
    /// An input that is opened with these options.
    pub(crate) fn source(&self, path: &Path, rom: Option<&PathBuf>) -> Source {
        let Self { script_table, item_table, skip_unknown, ucode, task, image, word_order, .. } = *self;
        let Self { cycles, lighting, layer, cull, backdrop, clip, .. } = *self;
        let model = ModelOptions {
            sources: self.with.clone(),
            include_folders: self.include.clone(),
            defines: self.define.clone(),
            setup: self.setup.clone(),
            bindings: self.bind.clone(),
            cycles,
            lighting,
            layer,
            cull,
            backdrop,
            clip,
        };
        let settings = Settings { microcode: ucode, dump: DumpOptions { word_order, task, image }, model };
        let (path, rom, script) = (path.to_owned(), rom.cloned(), self.script.clone());
        Source { path, rom, script, script_table, item_table, skip_unknown, settings }
    }
}

impl InputOptions {
    pub(crate) fn open(&self) -> Result<Input, gfxlens::Error> {
        let mut source = self.loading.source(&self.input, self.rom.as_ref());
        source.settings.model.sources.splice(..0, self.more.iter().cloned());
        source.open()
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
        let LoadOptions { script, with, .. } = &self.loading;
        self.rom.iter().chain(script).chain(with).chain(&self.more).chain([&self.input])
    }
}
