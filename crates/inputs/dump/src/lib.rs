//! Dumps of a running console's memory: raw RDRAM and emulators' save states.
//!
//! [`Dump::read`] takes the file apart and puts RDRAM in the console's byte order. [`Dump::tasks`] finds the graphics
//! tasks that the program left in it, and [`choose`] picks the one that holds a whole frame.
//! A [`MemoryImage`] makes scenes of it.

mod choice;
mod container;
mod header;
mod image;
pub mod input;
mod own_microcode;
mod picture;
mod task;
mod word_order;

use gfxlens_gbi::memory::{PhysicalAddr, RDRAM_SIZE, Rdram, SegmentedAddr};

pub use choice::{Choice, ChoiceError, Merit, choose};
pub use container::{Format, Unsupported, VideoRegisters, is_save_state};
pub use gfxlens_gbi::microcode::Version;
pub use image::MemoryImage;
pub use own_microcode::Overrides;
pub use picture::main_target;
pub use task::{Condition, Task};
pub use word_order::WordOrder;

use crate::container::Unpacked;
use crate::header::Header;

/// Why a file cannot be read as a dump, or a dump cannot be drawn.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(
        "this is no ROM, source or save state, and its {0} bytes are more than a memory image can have ({RDRAM_SIZE})"
    )]
    TooLarge(usize),
    #[error("this is {format}, but it is cut short or damaged ({cause}); save or copy it again")]
    Damaged { format: Format, cause: std::io::Error },
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
    #[error(
        "this memory image makes sense in both word orders; say which it has with --word-order big or --word-order little"
    )]
    AmbiguousOrder,
    #[error("{0} has its own word order; leave --word-order out")]
    NeedlessOrder(Format),
    #[error("the frame draws to no colour image at {wanted}; it draws to {found}")]
    NoSuchImage { wanted: PhysicalAddr, found: String },
    #[error("the entry {entry} lies past the end of this memory image, which has {len:#X} bytes; check the address")]
    EntryPastEnd { entry: SegmentedAddr, len: usize },
}

/// A console's memory at one moment.
#[derive(Clone, Debug)]
pub struct Dump {
    /// What held it.
    pub format: Format,
    /// The order that the file has, if it was given or something in the file shows it. Otherwise it counts as big.
    pub word_order: Option<WordOrder>,
    /// RDRAM, big-endian, and zero past the end of the dump.
    pub rdram: Rdram,
    /// The bytes of RDRAM in the dump.
    pub len: usize,
    /// What the VI was showing, if this is a save state and the VI was on.
    pub video: Option<VideoRegisters>,
    headers: Vec<Header>,
    /// The list of the graphics task whose header the RSP holds.
    list_in_rsp: Option<PhysicalAddr>,
}

impl Dump {
    /// Reads a save state, or else takes the file for RDRAM from address 0. `order` overrides what its content shows.
    pub fn read(file: Vec<u8>, order: Option<WordOrder>) -> Result<Self, Error> {
        let Unpacked { format, mut rdram, video, task_in_rsp } = container::unpack(file)?;
        let word_order = match (format, order) {
            (Format::Raw, None) => word_order::detect(&mut rdram)?,
            (Format::Raw, given) => given,
            (_, Some(WordOrder::Big)) => return Err(Error::NeedlessOrder(format)),
            _ => Some(WordOrder::Little),
        };
        if let Some(order) = word_order {
            order.convert(&mut rdram);
        }
        let list_in_rsp = task_in_rsp.and_then(|words| header::list_of(&words));
        let (len, headers) = (rdram.len(), header::find(&rdram));
        Ok(Self { format, word_order, rdram: Rdram::from_image(rdram), len, video, headers, list_in_rsp })
    }

    /// The same file read in the other word order, if it is all of a console's RDRAM and nothing shows its order.
    fn in_other_order(&self) -> Option<Self> {
        let is_open = self.word_order.is_none() && [RDRAM_SIZE / 2, RDRAM_SIZE].contains(&self.len);
        if is_open { Self::read(self.rdram.to_image(), Some(WordOrder::Little)).ok() } else { None }
    }
}
