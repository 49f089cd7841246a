//! Collects the commands that one macro makes. The macros whose commands depend on the microcode are here.

use crate::field::Value;
use crate::memory::{Segment, SegmentedAddr};
use crate::microcode::Dialect;
pub(super) use crate::microcode::Family;
use crate::tables::{f3dex2, fast3d};
use crate::{Command, Field, GeometryMode, LookAtAxis, Microcode, ModeHalf, VertexAttribute, rdp};

use super::CommandMacro;
use super::constants::{MATRIX_LOAD_FLAG, other_mode_opcode};

pub(super) const AMBIENT_SIZE: i64 = crate::Light::AMBIENT_SIZE as i64;
const LIGHT_SIZE: i64 = crate::Light::SIZE as i64;

impl Family {
    pub(super) fn of(microcode: Microcode) -> Self {
        microcode.row().family
    }

    pub(super) fn projection_flag(self) -> u32 {
        if self == Self::F3dex2 { 4 } else { 1 }
    }

    pub(super) fn move_word(self, target: u32, offset: u32, value: u32) -> u64 {
        let opcode: u64 = if self == Self::F3dex2 { 0xDB } else { 0xBC };
        opcode << 56 | self.move_word_target().put(target) | self.move_word_offset().put(offset) | u64::from(value)
    }

    pub(super) fn move_word_offset(self) -> Field {
        if self == Self::F3dex2 { f3dex2::OFFSET } else { fast3d::OFFSET }
    }

    /// Where `G_MOVEWORD` says what it writes to.
    pub(super) fn move_word_target(self) -> Field {
        if self == Self::F3dex2 { f3dex2::TARGET } else { fast3d::TARGET }
    }

    /// Where `gsSPMatrix` writes its flags. F3DEX2 stores the one that pushes inverted.
    pub(super) fn matrix_flags(self) -> Field {
        Field { shift: if self == Self::F3dex2 { 32 } else { 48 }, width: 8 }
    }

    /// Where `gsSPTexture` writes `on`, of which the microcode reads the lowest bit.
    pub(super) fn texture_switch(self) -> Field {
        if self == Self::F3dex2 { Field { shift: 33, width: 7 } } else { Field { shift: 32, width: 8 } }
    }

    pub(super) fn push_flag(self) -> u32 {
        if self == Self::F3dex2 { 1 } else { 4 }
    }
}

/// The fields of F3DEX2's `G_DMA_IO`. The interpreter does not model it, so the command tables leave it whole.
pub(super) mod dma {
    use crate::Field;

    pub(crate) const OPCODE: u64 = 0xD6;
    pub(crate) const WRITES: Field = Field { shift: 55, width: 1 };
    /// In units of `DMEM_UNIT` bytes.
    pub(crate) const DMEM: Field = Field { shift: 45, width: 10 };
    pub(crate) const DMEM_UNIT: u32 = 8;
    pub(crate) const SIZE_LESS_ONE: Field = Field { shift: 32, width: 12 };
}

/// One command.
#[derive(Clone, Copy, Debug)]
pub struct Encoded {
    /// The command.
    pub word: u64,
    /// Whether the low half is the macro's address argument, plus a constant.
    pub holds_address: bool,
}

/// The result of one macro.
pub struct List {
    microcode: Microcode,
    commands: Vec<Encoded>,
    /// Why the macro has no encoding, if so.
    failure: Option<String>,
}

pub(super) fn at(address: i64) -> SegmentedAddr {
    SegmentedAddr(address as u32)
}

impl List {
    /// An empty list for a microcode.
    pub fn new(microcode: Microcode) -> Self {
        Self { microcode, commands: Vec::new(), failure: None }
    }

    /// Replaces the commands with those of a macro, or says why the microcode has none for it. Each argument is within
    /// the range of an `int`.
    pub fn expand(&mut self, command: &CommandMacro, arguments: &[i64]) -> Result<(), String> {
        self.commands.clear();
        if command.dialect.is_some_and(|dialect| dialect != self.microcode.row().dialect) {
            return Err(format!("{} has no such macro", self.microcode));
        }
        (command.encode)(self, &mut arguments.iter());
        self.failure.take().map_or(Ok(()), Err)
    }

    /// The commands of the last macro.
    pub fn commands(&self) -> &[Encoded] {
        &self.commands
    }

    pub(super) fn microcode(&self) -> Microcode {
        self.microcode
    }

    pub(super) fn is_f3dex3(&self) -> bool {
        self.microcode.row().dialect == Dialect::F3dex3
    }

    pub(super) fn put_word(&mut self, word: u64, holds_address: bool) {
        self.commands.push(Encoded { word, holds_address });
    }

    pub(super) fn family(&self) -> Family {
        Family::of(self.microcode)
    }

    pub(super) fn fail(&mut self, reason: impl ToString) {
        self.failure.get_or_insert_with(|| reason.to_string());
    }

    fn encode(&mut self, command: Command, holds_address: bool) {
        let word = match command {
            // The no-op is the one RDP command whose opcode depends on the microcode.
            Command::Rdp(command) if command != rdp::Command::NoOp => Ok(command.encode()),
            _ => self.microcode.encode(&command),
        };
        match word {
            Ok(word) => self.commands.push(Encoded { word, holds_address }),
            Err(reason) => self.fail(reason),
        }
    }

    pub(super) fn put(&mut self, command: impl Into<Command>) {
        self.encode(command.into(), false);
    }

    /// Adds a command that holds the macro's address argument.
    pub(super) fn refer(&mut self, command: impl Into<Command>) {
        self.encode(command.into(), true);
    }

    /// Sets bits that the SDK's macro writes and that the microcode does not read.
    pub(super) fn also(&mut self, bits: u64) {
        if let Some(command) = self.commands.last_mut() {
            command.word |= bits;
        }
    }

    pub(super) fn matrix(&mut self, address: i64, flags: i64) {
        let has = |flag: u32| flags & i64::from(flag) != 0;
        let (projection, push) = (has(self.family().projection_flag()), has(self.family().push_flag()));
        self.refer(Command::Matrix { address: at(address), projection, load: has(MATRIX_LOAD_FLAG), push });
    }

    pub(super) fn pop_matrix(&mut self, stack: i64) {
        self.put(Command::PopMatrix { count: 1 });
        if self.family() != Family::F3dex2 {
            self.also((stack as u32).into());
        }
    }

    pub(super) fn move_word(&mut self, target: i64, offset: i64, value: i64) {
        // F3DEX3 has taken the offset's top bits for a flag.
        let offset = if self.is_f3dex3() { offset & 0xFFF } else { offset };
        self.put_word(self.family().move_word(target as u32, offset as u32, value as u32), false);
    }

    pub(super) fn segment(&mut self, segment: Segment, base: u32) {
        self.refer(if self.is_f3dex3() {
            Command::SetRelativeSegment { segment, base }
        } else {
            Command::SetSegment { segment, base }
        });
    }

    pub(super) fn line(&mut self, ends: [i64; 2], width: i64, flat: i64) {
        let is_fast3d = self.family() == Family::Fast3d;
        self.put(Command::Line { slots: starting_at(ends, if is_fast3d { 0 } else { flat }), width: width as u8 });
        if is_fast3d {
            self.also(u64::from(flat as u8) << 24);
        }
    }

    pub(super) fn load_microcode(&mut self, text: i64, data: i64, data_size: i64) {
        self.put(Command::RdpHalf1 { value: data as u32 });
        self.refer(Command::LoadMicrocode { text: text as u32, data_size: data_size as u32 });
    }

    pub(super) fn dma(&mut self, writes: bool, dmem: i64, address: i64, size: i64) {
        if self.family() != Family::F3dex2 {
            return self.fail(format!("{} has no G_DMA_IO", self.microcode.name()));
        }
        let word = dma::OPCODE << 56
            | dma::WRITES.put(writes.into())
            | dma::DMEM.put(dmem as u32 / dma::DMEM_UNIT)
            | dma::SIZE_LESS_ONE.put((size as u32).wrapping_sub(1))
            | u64::from(address as u32);
        self.commands.push(Encoded { word, holds_address: true });
    }

    pub(super) fn force_matrix(&mut self, address: i64) {
        if self.is_f3dex3() {
            return self.put(Command::NoOp);
        }
        if self.family() == Family::F3dex2 {
            self.refer(Command::ForceMatrix { address: at(address) });
            return self.put(Command::KeepCombinedMatrix { keep: true });
        }
        for quarter in 0..4 {
            self.refer(Command::ForceMatrixQuarter { quarter, address: at(address + 16 * i64::from(quarter)) });
        }
    }

    pub(super) fn triangle(&mut self, corners: [i64; 3], flat: i64) {
        match self.family() {
            Family::Fast3d => self.put(Command::Triangle { slots: starting_at(corners, 0), flat_corner: flat as u8 }),
            _ => self.put(Command::triangle(starting_at(corners, flat))),
        }
    }

    pub(super) fn triangles(&mut self, triangles: [([i64; 3], i64); 2]) {
        if self.family() == Family::Fast3d {
            for (corners, flat) in triangles {
                self.triangle(corners, flat);
            }
            return;
        }
        let [first, second] = triangles.map(|(corners, flat)| starting_at(corners, flat));
        self.put(Command::TrianglePair { first, second });
    }

    /// Whether the microcode picks a quad's diagonal itself.
    pub(super) fn has_true_quads(&self) -> bool {
        self.microcode.has(Command::Quad { slots: [0; 4] })
    }

    pub(super) fn quadrangle(&mut self, corners: [i64; 4], flat: i64) {
        if self.has_true_quads() {
            return self.put(Command::Quad { slots: starting_at(corners, 0) });
        }
        let [a, b, c, d] = starting_at(corners, flat).map(i64::from);
        self.triangles([([a, b, c], 0), ([a, c, d], 0)]);
        if let (Family::F3dex2, Some(pair)) = (self.family(), self.commands.last_mut()) {
            // F3DEX2 has an opcode for it, one above that of two triangles, which does the same.
            pair.word |= 1 << 56;
        }
    }

    pub(super) fn cull(&mut self, first: i64, last: i64) {
        let wraps = self.microcode.row().cull_macro_wraps;
        let (first, last) = if wraps { (first & 15, ((last + 1) & 15) - 1) } else { (first, last) };
        self.put(Command::CullList { first: first as u16, last: last as u16 });
    }

    pub(super) fn modify_vertex(&mut self, slot: i64, offset: i64, value: i64) {
        match VertexAttribute::from_bits(offset) {
            VertexAttribute::Other => self.fail("the second argument must be one of the G_MWO_POINT_ offsets"),
            attribute => self.put(Command::ModifyVertex { slot: slot as u16, attribute, value: value as u32 }),
        }
    }

    pub(super) fn branch_if_near(&mut self, address: i64, slot: i64, limit: i64) {
        let (slot, limit) = (slot as u16, limit as u32);
        self.refer(Command::RdpHalf1 { value: address as u32 });
        let tests_w = self.microcode.has(Command::BranchIfW { slot: 0, w: 0 });
        self.put(if tests_w {
            Command::BranchIfW { slot, w: limit }
        } else {
            Command::BranchIfDepth { slot, depth: limit }
        });
    }

    pub(super) fn clip_ratio(&mut self, ratio: i64) {
        if self.is_f3dex3() {
            return self.put(Command::NoOp);
        }
        for (side, ratio) in (0..).zip([ratio, ratio, -ratio, -ratio]) {
            self.put(Command::ClipRatio { side, ratio: ratio as i16 });
        }
    }

    /// Takes flags in the microcode's own positions. Only F3DEX2 clears and sets in one command.
    pub(super) fn geometry_mode(&mut self, clear: Option<i64>, set: Option<i64>) {
        if self.family() != Family::F3dex2 {
            if let Some(bits) = clear {
                self.put(Command::clear_geometry_mode(GeometryMode(bits as u32)));
            }
            // Setting no flag means the same as clearing none, so the opcode is taken from setting all.
            let opcode = self.microcode.encode(&Command::set_geometry_mode(GeometryMode(u32::MAX)));
            let opcode = opcode.expect("every microcode sets flags") >> 32 << 32;
            let words = set.map(|bits| Encoded { word: opcode | u64::from(bits as u32), holds_address: false });
            return self.commands.extend(words);
        }
        let flags = |bits: i64| GeometryMode::from_f3dex2(bits as u32);
        self.put(Command::GeometryMode { clear: flags(clear.unwrap_or(0) & 0xFF_FFFF), set: flags(set.unwrap_or(0)) });
    }

    /// `data` is already in its place within the field's half.
    pub(super) fn mode(&mut self, field: Field, data: i64) {
        let (half, Field { shift, width }) = ModeHalf::of(field);
        self.put(Command::OtherMode { half, shift, width, data: data as u32 });
    }

    pub(super) fn mode_by_opcode(&mut self, opcode: i64, shift: i64, width: i64, data: i64) {
        let names_it = |&half: &ModeHalf| other_mode_opcode(self.microcode, half) == opcode as u32 & 0xFF;
        match [ModeHalf::Low, ModeHalf::High].into_iter().find(names_it) {
            Some(half) => {
                self.put(Command::OtherMode { half, shift: shift as u8, width: width as u8, data: data as u32 })
            }
            None => self.fail("the first argument must be G_SETOTHERMODE_H or G_SETOTHERMODE_L"),
        }
    }

    /// The macros count lights from 1.
    pub(super) fn light(&mut self, address: i64, number: i64) {
        self.refer(Command::Light { index: (number - 1) as u8, address: at(address) });
    }

    /// In F3DEX3 the count may hold a flag, so it is written as it stands.
    pub(super) fn light_count(&mut self, count: i64) {
        const G_MW_NUMLIGHT: i64 = 2;
        if self.is_f3dex3() {
            return self.move_word(G_MW_NUMLIGHT, 0, count * LIGHT_SIZE);
        }
        self.put(Command::LightCount { count: count as u32 });
    }

    /// Loads a `LightsN`. Its ambient light comes last in the RSP, and first in memory but for F3DEX3.
    pub(super) fn lights(&mut self, address: i64, count: i64) {
        self.light_count(count);
        if self.is_f3dex3() {
            return self.refer(Command::Lights { first: 0, count: count as u8, address: at(address) });
        }
        for index in 0..count {
            self.light(address + AMBIENT_SIZE + LIGHT_SIZE * index, index + 1);
        }
        self.light(address, count + 1);
    }

    pub(super) fn light_color(&mut self, number: i64, color: i64) {
        let color = if self.is_f3dex3() { color & !0xFF } else { color };
        for copy in [false, true] {
            self.put(Command::LightColor { index: (number - 1) as u16, copy, color: (color as u32).to_be_bytes() });
        }
    }

    /// Loads directions that follow each other in memory. F3DEX3 loads both when it is asked for X, and none for Y.
    pub(super) fn look_at(&mut self, address: i64, axes: &[LookAtAxis]) {
        match axes {
            [LookAtAxis::X, ..] if self.is_f3dex3() => self.refer(Command::LookAtPair { address: at(address) }),
            _ if self.is_f3dex3() => self.put(Command::NoOp),
            _ => {
                for (index, &axis) in (0..).zip(axes) {
                    self.refer(Command::LookAt { axis, address: at(address + index * LIGHT_SIZE) });
                }
            }
        }
    }

    pub(super) fn fog_position(&mut self, near: i64, far: i64) {
        if near == far {
            return self.fail("fog must start and end at different depths");
        }
        let [multiplier, offset] = fog_factors(near, far).map(|factor| factor as i16);
        self.put(Command::Fog { multiplier, offset });
    }
}

/// The multiplier and the offset of `gsSPFogPosition`, before it cuts them to 16 bits. `near` and `far` must differ,
/// and run from 0 at the near plane to 1000 at the far one.
pub fn fog_factors(near: i64, far: i64) -> [i64; 2] {
    [500, 500 - near].map(|distance| distance * 256 / (far - near))
}

/// Slots, rotated so that corner `first` leads.
fn starting_at<const N: usize>(corners: [i64; N], first: i64) -> [u8; N] {
    let first = usize::try_from(first).unwrap_or(N).min(N - 1);
    std::array::from_fn(|index| corners[(first + index) % N] as u8)
}
