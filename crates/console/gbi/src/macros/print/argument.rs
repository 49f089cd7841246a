//! The ways in which an argument is written.

use crate::memory::SegmentedAddr;
use crate::{Microcode, ModeHalf};

use super::{Pointee, modes};
use crate::field::{Names, name_of};
use crate::macros::constants;
use crate::macros::dialects::SNAKE_LAST;
use crate::macros::list::Family;

#[derive(Clone, Copy)]
pub(super) enum Style {
    Decimal,
    /// With at least this many digits.
    Hexadecimal(u8),
    /// A fixed-point number's bits: like `Hexadecimal`, but with a sign, and a plain `0`.
    Fixed(u8),
    Address(Pointee),
    /// By its name if it has one, and otherwise in decimal.
    Named(Names),
    /// As this prefix and a number up to the given one, and otherwise in decimal.
    Numbered(&'static str, u8),
    /// As this text.
    Spelled(&'static str),
    /// As the names of its bits.
    Flags(Names),
    /// A slot, and `G_SNAKE_LAST` if it has that.
    SnakeSlot,
    Wrapping,
    MatrixFlags,
    MatrixOffset,
    LightColorOffset,
    GeometryMode,
    /// The position of a field of the other modes.
    ModeShift(ModeHalf),
    /// Other modes. The fields that the mask touches are named even if they are zero.
    Modes(ModeHalf, u32),
}

/// An argument's value, as C's `int` holds it, and how it is written.
#[derive(Clone, Copy)]
pub(super) struct Argument {
    pub(super) value: i32,
    pub(super) style: Style,
}

impl Style {
    pub(super) fn of(self, value: impl Into<i64>) -> Argument {
        Argument { value: value.into() as i32, style: self }
    }
}

pub(super) fn decimal(value: impl Into<i64>) -> Argument {
    Style::Decimal.of(value)
}

pub(super) fn word(value: u32) -> Argument {
    Style::Hexadecimal(8).of(value)
}

pub(super) fn fixed(value: impl Into<i64>) -> Argument {
    Style::Fixed(4).of(value)
}

pub(super) fn named(names: Names, value: impl Into<i64>) -> Argument {
    Style::Named(names).of(value)
}

pub(super) fn pointer(address: SegmentedAddr, pointee: Pointee) -> Argument {
    Style::Address(pointee).of(address.0)
}

/// Appends numbers. `core::fmt` would take most of a disassembly's time.
pub(super) trait Text {
    fn decimal(&mut self, value: i32);
    fn hexadecimal(&mut self, value: u32, least_digits: u8);
}

impl Text for String {
    fn decimal(&mut self, value: i32) {
        let digit = |digit: i32| char::from(b'0' + digit as u8);
        match value {
            0..10 => self.push(digit(value)),
            10..100 => {
                self.push(digit(value / 10));
                self.push(digit(value % 10));
            }
            _ => self.push_str(itoa::Buffer::new().format(value)),
        }
    }

    fn hexadecimal(&mut self, value: u32, least_digits: u8) {
        let digits = (8 - value.leading_zeros() / 4).max(least_digits.into());
        self.push_str("0x");
        self.extend(
            (0..digits).rev().map(|digit| char::from(b"0123456789ABCDEF"[(value >> (4 * digit)) as usize & 15])),
        );
    }
}

impl Argument {
    pub(super) fn write(self, microcode: Microcode, text: &mut String) {
        let (value, bits) = (self.value, self.value as u32);
        match self.style {
            Style::Hexadecimal(digits) => text.hexadecimal(bits, digits),
            Style::Fixed(digits) if value != 0 => {
                text.push_str(if value < 0 { "-" } else { "" });
                text.hexadecimal(value.unsigned_abs(), digits);
            }
            Style::Address(pointee) => {
                text.push_str(if matches!(pointee, Pointee::Lights(_)) { "*(Lightsn *)" } else { "" });
                text.hexadecimal(bits, 8);
            }
            Style::Named(names) => match name_of(names, bits) {
                Some(name) => text.push_str(name),
                None => text.decimal(value),
            },
            Style::Numbered(prefix, last) if (1..=last.into()).contains(&value) => {
                text.push_str(prefix);
                text.decimal(value);
            }
            Style::Decimal | Style::Fixed(_) | Style::Numbered(..) => text.decimal(value),
            Style::Spelled(name) => text.push_str(name),
            Style::Flags(names) => modes::write_flags("", names.iter().copied(), bits, text),
            Style::SnakeSlot => {
                text.decimal(value & !SNAKE_LAST);
                text.push_str(if value & SNAKE_LAST != 0 { " | G_SNAKE_LAST" } else { "" });
            }
            Style::Wrapping => {
                named(constants::MIRRORING, value & 1).write(microcode, text);
                text.push_str(" | ");
                named(constants::CLAMPING, value & 2).write(microcode, text);
            }
            Style::MatrixFlags => {
                let flags = constants::matrix_flags(Family::of(microcode));
                let [push, load, stack] = flags.map(|(flag, names)| names[usize::from(bits & flag != 0)]);
                text.extend([push, " | ", load, " | ", stack]);
                let unread = bits & crate::macros::commands::UNREAD_MATRIX_FLAGS;
                for flag in (0..u8::BITS).map(|bit| 1 << bit).filter(|flag| unread & flag != 0) {
                    text.push_str(" | ");
                    text.hexadecimal(flag, 2);
                }
            }
            Style::MatrixOffset => match constants::matrix_offset_name(bits) {
                Some(name) => text.push_str(&name),
                None => text.hexadecimal(bits, 4),
            },
            Style::LightColorOffset => match constants::light_color_offsets(microcode).find(|known| known.1 == bits) {
                Some((name, _)) => text.push_str(&name),
                None => text.hexadecimal(bits, 4),
            },
            Style::GeometryMode => modes::write_geometry_mode(microcode, bits, text),
            Style::ModeShift(half) => match modes::fields_of(half).find(|(field, ..)| field.shift == value as u8) {
                Some((_, name, _)) => text.extend(["G_MDSFT_", name]),
                None => text.decimal(value),
            },
            Style::Modes(half, wanted) => modes::write_other_modes(half, bits, wanted, text),
        }
    }
}
