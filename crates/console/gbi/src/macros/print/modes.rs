//! Modes by name: flags and fields joined by `|`.

use crate::combiner::{Cycle, Input};
use crate::field::{Names, name_of};
use crate::other_mode::{self as mode, BLENDER_BITS, BlendColor, BlendFactor, Blender, SecondBlendFactor};
use crate::rdp::{ImageFormat, TexelSize};
use crate::{Field, GeometryMode, Microcode, ModeHalf, OtherMode};

use super::argument::{Argument, Style, Text};
use crate::macros::combiner;
use crate::macros::constants::{OTHER_MODES, geometry_modes};
use crate::macros::render_modes::{CYCLE_SUFFIXES, FLAG_BITS, FLAGS, modes_in};

/// All of a half by name. The flags of a render mode are left to its name, if it has one.
pub(super) fn whole_half(half: ModeHalf, bits: u32) -> Argument {
    Style::Modes(half, if half == ModeHalf::Low { !FLAG_BITS } else { u32::MAX }).of(bits)
}

/// The terms of an expression that ORs them together.
struct Terms<'a> {
    start: usize,
    text: &'a mut String,
}

impl<'a> Terms<'a> {
    fn new(text: &'a mut String) -> Self {
        Self { start: text.len(), text }
    }

    /// Where to write the next term.
    fn next(&mut self) -> &mut String {
        if self.text.len() > self.start {
            self.text.push_str(" | ");
        }
        self.text
    }

    /// Adds the bits that have no name.
    fn finish(mut self, rest: u32) {
        if rest != 0 {
            self.next().hexadecimal(rest, 8);
        } else if self.text.len() == self.start {
            self.text.push('0');
        }
    }
}

pub(super) fn write_geometry_mode(microcode: Microcode, bits: u32, text: &mut String) {
    write_flags("G_", geometry_modes(microcode), bits, text);
}

pub(super) fn write_flags(
    prefix: &str,
    names: impl Iterator<Item = (&'static str, u32)>,
    mut bits: u32,
    text: &mut String,
) {
    let mut terms = Terms::new(text);
    for (name, flags) in names {
        if flags != 0 && bits & flags == flags {
            terms.next().extend([prefix, name]);
            bits &= !flags;
        }
    }
    terms.finish(bits);
}

/// The fields of one half of the other modes, counted within it, with their names and those of their values.
pub(super) fn fields_of(half: ModeHalf) -> impl Iterator<Item = (Field, &'static str, Names)> {
    let in_half = OTHER_MODES.iter().filter(move |&&(field, ..)| ModeHalf::of(field).0 == half);
    in_half.map(|&(field, name, values)| (ModeHalf::of(field).1, name, values))
}

/// Names every field that is not zero, and those that `wanted` touches. If that is just the blender of one cycle, the
/// other's is left out.
pub(super) fn write_other_modes(half: ModeHalf, bits: u32, wanted: u32, text: &mut String) {
    let mut terms = Terms::new(text);
    let render_modes = if half == ModeHalf::Low { modes_in(bits) } else { [None; 2] };
    let mut rest = render_modes.iter().flatten().fold(bits, |rest, (_, named)| rest & !named);
    for (field, _, values) in fields_of(half).filter(|(field, ..)| *field != mode::RENDER_MODE) {
        if field.is_set((rest | wanted).into()) {
            match name_of(values, field.get(bits.into())) {
                Some(name) => terms.next().push_str(name),
                None => terms.next().hexadecimal(bits & field.mask() as u32, 8),
            }
            rest &= !field.mask() as u32;
        }
    }
    if half == ModeHalf::Low {
        let flags = FLAGS.iter().fold(0, |all, (field, _)| all | field.mask() as u32);
        if (rest | wanted) & flags != 0 {
            for name in FLAGS.iter().filter_map(|&(field, names)| name_of(names, field.get(bits.into()))) {
                terms.next().push_str(name);
            }
        }
        let cycles = if BLENDER_BITS.contains(&wanted) { wanted } else { wanted | bits };
        for cycle in (0..2).filter(|&cycle| cycles & BLENDER_BITS[cycle] != 0) {
            match render_modes[cycle] {
                Some((name, _)) => terms.next().extend([name, CYCLE_SUFFIXES[cycle]]),
                None => write_blender(bits, cycle, terms.next()),
            }
        }
        rest &= !(flags | BLENDER_BITS[0] | BLENDER_BITS[1]);
    }
    terms.finish(rest);
}

fn write_blender(bits: u32, cycle: usize, text: &mut String) {
    let Blender { p, a, m, b } = OtherMode(bits.into()).blender(cycle);
    let [p, m] = [p, m].map(|color| BlendColor::NAMES[color as usize].0);
    let (a, b) = (BlendFactor::NAMES[a as usize].0, SecondBlendFactor::NAMES[b as usize].0);
    text.extend([["GBL_c1(", "GBL_c2("][cycle], p, ", ", a, ", ", m, ", ", b, ")"]);
}

/// Geometry-mode flags, such as `G_ZBUFFER | G_SHADE`.
pub fn geometry_mode_text(flags: GeometryMode) -> String {
    let (mut text, microcode) = (String::new(), Microcode::default());
    write_geometry_mode(microcode, microcode.geometry_bits(flags), &mut text);
    text
}

/// The render mode in an other-mode word, such as `G_RM_FOG_SHADE_A, G_RM_AA_ZB_OPA_SURF2`.
pub fn render_mode_text(other_mode: OtherMode) -> String {
    let mut text = String::new();
    for (cycle, before) in ["", ", "].into_iter().enumerate() {
        text.push_str(before);
        write_other_modes(
            ModeHalf::Low,
            (other_mode.0 & mode::RENDER_MODE.mask()) as u32,
            BLENDER_BITS[cycle],
            &mut text,
        );
    }
    text
}

/// The value of one `G_MDSFT_` field in an other-mode word, such as `G_CYC_2CYCLE` or `G_TF_BILERP`.
pub fn other_mode_text(other_mode: OtherMode, field: Field) -> String {
    if field == mode::RENDER_MODE {
        return render_mode_text(other_mode);
    }
    let (mut text, (half, in_half)) = (String::new(), ModeHalf::of(field));
    write_other_modes(half, in_half.put(other_mode.get(field)) as u32, in_half.mask() as u32, &mut text);
    text
}

/// One cycle of a `G_SETCOMBINE`: its `G_CC_` name if it has one, and otherwise its eight inputs.
pub fn combiner_text(cycle: Cycle) -> String {
    combiner::mode_name(cycle).unwrap_or_else(|| cycle.inputs().map(Input::name).join(", "))
}

/// A texel format's usual short name, such as `RGBA16` or `CI4`.
pub fn texel_format_text(format: ImageFormat, size: TexelSize) -> String {
    let bits = 4 << size as u32;
    match name_of(ImageFormat::NAMES, format as u32) {
        Some(name) => format!("{}{bits}", name.trim_start_matches("G_IM_FMT_")),
        None => format!("FORMAT{}_{bits}", format as u32),
    }
}
