//! The line of text with which a microcode's data names it.

use std::cmp::Reverse;

use super::{Dialect, NearPlane, Pipeline};
use crate::Microcode;

/// Goes before a release such as `2.0D, 04-01-96`.
const FAST3D: &str = "RSP SW Version: ";
/// Goes before a name, perhaps the kind of output, and a release: `F3DEX.NoN   fifo 2.08`.
const LATER: &str = "RSP Gfx ucode ";
/// Starts a name such as `F3DEX3_BrW_NOC_B`, which has no release after it.
const F3DEX3: &str = "F3DEX3_";
const MAX_LEN: usize = 48;
/// The first release of F3DEX2 that has the slopes of 2.08.
const LATE_SLOPES: &str = "2.07";

/// What a microcode says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    /// Its name and release, such as `F3DEX.NoN fifo 2.08`.
    pub text: String,
    /// What interprets its lists, if anything does.
    pub microcode: Option<Microcode>,
}

impl Version {
    /// How such a line may begin.
    pub const OPENINGS: [&str; 2] = ["RSP ", F3DEX3];

    /// Reads the first such line in a microcode's data.
    pub fn find(data: &[u8]) -> Option<Self> {
        (0..data.len()).find_map(|at| Self::read(&data[at..]))
    }

    /// Whether `memory` starts as such a line does.
    #[inline]
    pub fn starts(memory: &[u8]) -> bool {
        [FAST3D, LATER, F3DEX3].iter().any(|opening| memory.starts_with(opening.as_bytes()))
    }

    /// Reads the line at the start of `memory`.
    pub fn read(memory: &[u8]) -> Option<Self> {
        if !Self::starts(memory) {
            return None;
        }
        let printable = memory.iter().take(MAX_LEN).take_while(|byte| matches!(byte, b' '..=b'~'));
        let line: String = printable.map(|&byte| char::from(byte)).collect();
        let mut words: Vec<_> = match line.strip_prefix(FAST3D) {
            Some(rest) => vec!["Fast3D", rest.split([',', ' ']).next()?],
            None if line.starts_with(F3DEX3) => vec![line.split(' ').next()?],
            None => line.strip_prefix(LATER)?.split_whitespace().collect(),
        };
        if let Some(release) = words.iter().position(|word| word.starts_with(|first: char| first.is_ascii_digit())) {
            words.truncate(release + 1);
        }
        Some(Self { text: words.join(" "), microcode: identify(words.first()?, words.last()?) })
    }

    /// How this build differs from the one that is interpreted, if it does.
    pub fn caveat(&self) -> Option<&'static str> {
        let microcode = self.microcode?;
        let (row, release) = (microcode.row(), self.text.rsplit(' ').next()?);
        if row.dialect != Dialect::Plain {
            return microcode.caveat();
        }
        if self.text.contains(".Rej") {
            return Some(
                "has more than 32 vertex slots and drops what it would have to clip; gfxlens has 32, and clips",
            );
        }
        match (self.text.contains(".NoN"), row.near_plane) {
            (true, NearPlane::OfProjection) => {
                Some("does not clip at the near plane, and gfxlens does, so what is closest to the camera may be cut")
            }
            (false, NearPlane::AtEye) => {
                Some("clips at the near plane, and gfxlens does not, so what is closest to the camera may be drawn")
            }
            _ if row.pipeline == Pipeline::F3dex2 && release < LATE_SLOPES && !row.has_early_slopes => {
                Some("sets up triangles otherwise than F3DEX2 2.08, as which it is drawn, so edges may be a pixel off")
            }
            _ if release != row.exact_release => {
                Some("is not the release that gfxlens interprets but near it, so some pixels may differ")
            }
            _ => None,
        }
    }
}

/// The first of the rows that name most of `build`.
fn identify(build: &str, release: &str) -> Option<Microcode> {
    let covers =
        |name: &str| build.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '_']));
    let of_release = Microcode::ALL.into_iter().filter(|microcode| microcode.row().releases.contains(&release));
    let names = of_release.flat_map(|microcode| microcode.row().builds.iter().map(move |name| (microcode, name)));
    let (microcode, _) = names.filter(|(_, name)| covers(name)).min_by_key(|(_, name)| Reverse(name.len()))?;
    Some(microcode)
}
