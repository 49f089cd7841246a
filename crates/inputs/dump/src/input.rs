//! Dumps as kinds of input, and their options.

use std::sync::Arc;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::{BINARY_KEYS, Candidate, Error, Executable, Foreign, Form, Key, Kind, Opened, Options, UCODE};

use crate::{Dump, MemoryImage, Overrides, WordOrder, is_save_state};

/// An emulator's save state.
pub static SAVE_STATE: Kind = Kind {
    id: "save-state",
    description: "a save state",
    keys: KEYS,
    recognises: |candidate| Ok(is_save_state(candidate.bytes()?)),
    open,
};

/// Raw RDRAM, for which any binary file of no known kind passes.
pub static MEMORY_IMAGE: Kind = Kind {
    id: "memory-image",
    description: "a memory image",
    keys: KEYS,
    recognises: |candidate| Ok(Foreign::of(candidate.bytes()?).is_none()),
    open,
};

static KEYS: &[&[&Key]] = &[&[&UCODE, &TASK, &IMAGE, &WORD_ORDER, &ENTRY, &RDP], BINARY_KEYS];

const fn address(name: &'static str, help: &'static str) -> Key {
    Key { form: Form::Address, ..Key::new::<SegmentedAddr>(name, "ADDR", help) }
}

pub(crate) static TASK: Key = address(
    "dump.task",
    "The graphics task to draw, by the address of its header or its list [default: the complete one]",
);
pub(crate) static IMAGE: Key = address(
    "dump.image",
    "The colour image to show, if the frame draws to several [default: a task's main one; with --entry, the last]",
);
pub(crate) static WORD_ORDER: Key = Key::new::<WordOrder>(
    "dump.word_order",
    "big|little",
    "The order of the bytes in each 32-bit word [default: what the content shows, or else big]",
);
pub(crate) static ENTRY: Key = Key {
    conflicts: &["dump.task"],
    ..address("entry", "Runs the complete display list at this address [default: that of the graphics task]").of_view()
};
pub(crate) static RDP: Key = Key {
    conflicts: &["entry", "dump.task", "ucode", "ucode_text"],
    ..Key::path("rdp", "FILE", "Runs the RDP commands in this file").of_view()
};

fn open(candidate: Candidate, options: &Options) -> Result<Opened, Error> {
    let (path, files) = (candidate.path, candidate.files.clone());
    let dump = Dump::read(candidate.into_bytes()?, options.get(&WORD_ORDER));
    let dump = dump.map_err(|cause| Error::opening(path, cause))?;
    let overrides =
        Overrides { microcode: options.get(&UCODE), executable: Executable::from_options(options, &files)? };
    Ok(Opened::One(Arc::new(MemoryImage { dump, options: options.clone(), overrides, files })))
}
