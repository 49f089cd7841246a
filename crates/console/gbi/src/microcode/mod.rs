//! Microcodes: how each encodes a display list, and the row of data that says how it behaves.

mod encoding;
mod row;
mod rows;
mod stray;
mod version;

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

pub use self::row::{ClipOrder, CornerOrder, Dialect, Family, Loading, NearPlane, Pipeline, Row};
pub use self::rows::Microcode;
pub use self::version::Version;
use crate::memory::SegmentedAddr;
use crate::{Command, GeometryMode};

/// A command that a microcode cannot express.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{microcode} has no encoding for {command:?}: it lacks the command, or an operand is out of range")]
pub struct Unencodable {
    /// The microcode asked.
    pub microcode: Microcode,
    /// The command given.
    pub command: Command,
}

impl Microcode {
    /// The name that [`Display`](fmt::Display) writes.
    pub const fn name(self) -> &'static str {
        self.row().names[0]
    }

    /// Those for which the interpreter gives the real microcode's words.
    pub fn exact() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.into_iter().filter(|microcode| microcode.row().dialect == Dialect::Plain)
    }

    /// How the interpreter falls short of it, if it draws with it and is not exact.
    pub fn caveat(self) -> Option<&'static str> {
        let caveat = "rounds otherwise than F3DEX2, in whose arithmetic it is drawn, so some pixels may differ";
        (self.row().dialect == Dialect::F3dex3).then_some(caveat)
    }

    /// Whether it would read lists that are built for `other` as that does.
    pub fn reads_lists_of(self, other: Self) -> bool {
        let matrix = Command::Matrix { address: SegmentedAddr(0), projection: false, load: true, push: false };
        // Between them, these tell the sets of commands apart, but for whether a branch goes by depth or by w. Few lists
        // have one, and a run that then takes another way than the interpreter says so.
        let samples = [Command::triangle([0, 1, 2]), matrix, Command::PerspectiveNormalize { scale: 1 }];
        samples.iter().all(|command| self.encode(command).ok() == other.encode(command).ok())
    }

    /// Every name that [`FromStr`] reads, in alphabetical order.
    pub fn all_names() -> Vec<&'static str> {
        let mut names: Vec<_> = Self::ALL.iter().flat_map(|microcode| microcode.row().names).copied().collect();
        names.sort_unstable();
        names
    }

    /// The microcode that a game's build picks by the macros that it defines. The newest header wins, and then the
    /// longest list of macros.
    pub fn for_build(is_defined: impl Fn(&str) -> bool) -> Option<Self> {
        let named =
            Self::ALL.into_iter().filter(|microcode| microcode.row().build_macros.iter().all(|name| is_defined(name)));
        named.min_by_key(|microcode| {
            let row = microcode.row();
            Reverse((row.family, row.dialect == Dialect::F3dex3, row.build_macros.len()))
        })
    }

    /// What a word means. Bits that the microcode does not look at are dropped.
    #[inline(always)]
    pub fn decode(self, word: u64) -> Command {
        let mut command = Command::NoOp;
        self.decode_into(word, &mut command);
        command
    }

    /// The same for a hot loop, which it spares a copy.
    #[inline(always)]
    pub fn decode_into(self, word: u64, command: &mut Command) {
        if self.row().encoding.decode(word, command).is_none() {
            *command = Command::Unknown { word };
        }
    }

    /// The word that the SDK's macro makes for a command. Decoding it gives the same command back.
    pub fn encode(self, command: &Command) -> Result<u64, Unencodable> {
        let means_the_same = |word| self.decode(word) == *command;
        match *command {
            Command::Unknown { word } => Some(word).filter(|&word| means_the_same(word)),
            _ => self.row().encoding.encode(command, &means_the_same),
        }
        .ok_or(Unencodable { microcode: self, command: *command })
    }

    /// The SDK's name for a word's opcode, such as `G_VTX`; for a move, the name of its target, such as `G_MW_FOG`.
    pub fn mnemonic(self, word: u64) -> Option<&'static str> {
        self.row().encoding.decode(word, &mut Command::NoOp)
    }

    /// The number that this microcode's `gbi.h` gives to geometry-mode flags.
    pub fn geometry_bits(self, flags: GeometryMode) -> u32 {
        if self.row().family == Family::F3dex2 { flags.to_f3dex2() } else { flags.0 }
    }

    /// All the geometry-mode flags that one command can clear. F3DEX2 has 24 bits to name them.
    pub fn all_geometry_modes(self) -> GeometryMode {
        GeometryMode(if self.row().family == Family::F3dex2 { 0xFF_FFFF } else { u32::MAX })
    }

    /// Whether it can encode a command.
    pub(crate) fn has(self, command: Command) -> bool {
        self.encode(&command).is_ok()
    }
}

impl fmt::Display for Microcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Text that names no microcode.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a microcode; choose one of {names}", names = Microcode::all_names().join(", "))]
pub struct ParseMicrocodeError(String);

impl FromStr for Microcode {
    type Err = ParseMicrocodeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_called_so = |microcode: &Self| microcode.row().names.iter().any(|name| name.eq_ignore_ascii_case(text));
        let found = Self::ALL.into_iter().find(is_called_so);
        found.ok_or_else(|| ParseMicrocodeError(text.to_owned()))
    }
}
