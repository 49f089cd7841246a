//! Keeps a checkout's base ROM from deciding a verdict. Git ignores that file, so one copy of a checkout has it and the
//! next does not.

use std::path::PathBuf;

use gfxlens::{InputSpec, Notes, Options};
use gfxlens_mk64::input::{CHECKOUT, NO_BASE_ROM, ROM, base_rom_note, base_rom_of};

/// Whether the input is a checkout, and its options leave open which ROM it takes.
fn may_take_a_base_rom(input: &InputSpec) -> bool {
    !input.options.has(&ROM) && !input.options.is_on(&NO_BASE_ROM) && input.kind().is_ok_and(|it| it.id == CHECKOUT.id)
}

/// The base ROM that the input would use.
fn base_rom(input: &InputSpec) -> Option<PathBuf> {
    base_rom_of(&input.path).filter(|_| may_take_a_base_rom(input))
}

/// The input as a suite opens it.
pub(crate) fn without_base_rom(input: &InputSpec, notes: &mut Notes) -> Result<InputSpec, gfxlens::Error> {
    let mut options = Options::default();
    if let Some(path) = base_rom(input) {
        options.add(&NO_BASE_ROM, "true")?;
        notes.add(format!(
            "A suite does not use {}, so that it gives the same pictures where that is absent, unless {ROM} names it.",
            path.display()
        ));
    }
    Ok(input.clone().with_options(&options))
}

/// The two sides of a comparison. Each is opened as in a suite, so its base ROM has to be named. A checkout that has none
/// takes the other's.
pub(crate) fn sharing_base_roms(inputs: [&InputSpec; 2], notes: &mut Notes) -> Result<[InputSpec; 2], gfxlens::Error> {
    let (mut shared, roms) = (inputs.map(InputSpec::clone), inputs.map(base_rom));
    for (side, input) in shared.iter_mut().enumerate() {
        if let Some(path) = roms[side].as_ref().or(roms[1 - side].as_ref())
            && may_take_a_base_rom(input)
        {
            input.options.add(&ROM, path)?;
            notes.add(base_rom_note(path));
        }
    }
    Ok(shared)
}
