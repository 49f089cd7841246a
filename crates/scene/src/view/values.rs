//! The values that a user can give for a picture, and for the state that its lists start from. Each is spelt as on
//! the command line.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)*
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text.to_ascii_lowercase().as_str() {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(format!("`{text}` is not one of {}", [$($text),*].join(", "))),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $text,)* })
            }
        }
    };
}

keywords! {
    /// The RDP's cycle type.
    Cycles {
        /// `G_CYC_1CYCLE`.
        One = "1",
        /// `G_CYC_2CYCLE`.
        Two = "2",
    }
}

keywords! {
    /// On or off.
    Switch {
        /// On.
        On = "on",
        /// Off.
        Off = "off",
    }
}

keywords! {
    /// A render mode that games set for a whole layer of their scene.
    Layer {
        /// `G_RM_AA_ZB_OPA_SURF`.
        Opaque = "opaque",
        /// `G_RM_AA_ZB_TEX_EDGE`.
        CutOut = "cutout",
        /// `G_RM_AA_ZB_XLU_SURF`.
        Translucent = "translucent",
    }
}

keywords! {
    /// The faces that are not drawn.
    Cull {
        /// `G_CULL_BACK`.
        Back = "back",
        /// `G_CULL_FRONT`.
        Front = "front",
        /// Neither.
        None = "none",
    }
}

keywords! {
    /// How many players share the screen.
    Players {
        /// One, who has all of it.
        One = "1",
        /// Two.
        Two = "2",
        /// Three.
        Three = "3",
        /// Four.
        Four = "4",
    }
}

impl Players {
    /// From the fewest to the most.
    pub const ALL: [Self; 4] = [Self::One, Self::Two, Self::Three, Self::Four];

    /// Their number.
    pub fn count(self) -> u8 {
        self as u8 + 1
    }
}

/// Red, green and blue: `RRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Color(pub [u8; 3]);

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map_err(|_| format!("`{text}` is not a colour; write it as RRGGBB"))
    }
}

impl FromStr for Color {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6 && !digits.starts_with('+'));
        let [_, rgb @ ..] = number.ok_or("a colour is six hexadecimal digits, as in 87CEEB")?.to_be_bytes();
        Ok(Self(rgb))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "{red:02X}{green:02X}{blue:02X}")
    }
}

/// The distances of the near and far planes: `NEAR,FAR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DepthRange(pub(crate) [u32; 2]);

impl FromStr for DepthRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FARTHEST: u32 = 1_000_000;
        let numbers =
            text.split_once(',').and_then(|(near, far)| near.trim().parse().ok().zip(far.trim().parse().ok()));
        let valid = numbers.filter(|&(near, far)| 0 < near && near < far && far <= FARTHEST);
        valid.map(|range| Self(range.into())).ok_or("write two rising whole numbers from 1 to 1000000, as in 10,12000")
    }
}

impl fmt::Display for DepthRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0[0], self.0[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_color_has_six_digits_and_no_sign() {
        assert_eq!("#87ceEB".parse(), Ok(Color([0x87, 0xCE, 0xEB])));
        assert!(["+FFFFF", "FFFFF", "##FFFFFF"].iter().all(|text| text.parse::<Color>().is_err()));
    }
}
