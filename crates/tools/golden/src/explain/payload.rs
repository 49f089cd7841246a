//! The bytes that a command reads from memory.

use std::ops::Range;

use gfxlens::{PhysicalAddr, Recording, Scene, SegmentedAddr};
use gfxlens_gbi::{Command, Light, Matrix, Vertex, Viewport};
use gfxlens_scene::recording::{State, TextureLoad};

/// Four times texture memory. A broken load can read megabytes, and its rows after this many bytes are passed over.
const MAX_PAYLOAD_BYTES: usize = 16 << 10;

/// What a command points to.
pub(super) struct Payload {
    /// As the command has it.
    pub(super) address: SegmentedAddr,
    /// The same in RDRAM.
    pub(super) start: u32,
    /// The stretches of RDRAM that are read.
    pub(super) rows: Vec<Range<u32>>,
}

impl Payload {
    /// For a command of the RSP that reads a structure.
    pub(super) fn of_command(command: Command, state: &State) -> Option<Self> {
        let len = match command {
            Command::Vertices { count, .. } => usize::from(count) * Vertex::SIZE,
            Command::Matrix { .. } | Command::ForceMatrix { .. } => Matrix::SIZE,
            Command::ForceMatrixQuarter { .. } => Matrix::SIZE / 4,
            Command::Viewport { .. } => Viewport::SIZE,
            Command::Light { .. } | Command::LookAt { .. } => Light::SIZE,
            Command::Lights { count, .. } => usize::from(count) * Light::SIZE + Light::AMBIENT_SIZE,
            Command::LookAtPair { .. } => Light::LOOK_AT_PAIR_SIZE,
            _ => return None,
        };
        let address = command.address()?;
        let start = state.start_of_dma(address).get();
        Some(Self { address, start, rows: Vec::from([Range { start, end: start + len as u32 }]) })
    }

    pub(super) fn of_texels(load: &TextureLoad) -> Self {
        let (mut rows, mut bytes) = (Vec::new(), 0);
        for row in load.load.rows() {
            if bytes >= MAX_PAYLOAD_BYTES {
                break;
            }
            bytes += row.len();
            rows.push(row);
        }
        Self { address: load.address(), start: PhysicalAddr::new(load.image.value.address.0).get(), rows }
    }

    pub(super) fn bytes(&self, recording: &Recording) -> Vec<u8> {
        let mut bytes = Vec::new();
        for row in &self.rows {
            let start = PhysicalAddr::new(row.start);
            bytes.extend_from_slice(&recording.scene.rdram().read_or_zero(start, row.len()));
        }
        bytes
    }

    /// The address of one of the [bytes](Self::bytes).
    pub(super) fn address_of(&self, index: usize) -> SegmentedAddr {
        let physical = self.rows.iter().cloned().flatten().nth(index).unwrap_or(self.start);
        self.address.plus(physical.wrapping_sub(self.start))
    }
}

pub(super) fn is_stand_in(scene: &Scene, texels: SegmentedAddr) -> bool {
    scene.symbols().and_then(|symbols| symbols.texture_at(texels)).is_some_and(|asset| asset.is_stand_in)
}
