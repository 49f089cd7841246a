//! The modes and registers, each with the command that set it.

use std::collections::BTreeMap;

use gfxlens_gbi::combiner::Source;
use gfxlens_gbi::memory::{PhysicalAddr, SegmentTable, SegmentedAddr};
use gfxlens_gbi::{Combiner, Command, Field, GeometryMode, OtherMode, other_mode, rdp};

use super::{Cause, Primitive, Sampled, TextureLoad, TextureUnit};

/// A value, and the command that set it.
#[derive(Clone, Copy, Debug)]
pub struct Set<T> {
    /// The value.
    pub value: T,
    /// The command.
    pub by: Cause,
}

/// The RDP's registers that one command sets as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named after its command")]
pub enum Register {
    Combiner,
    PrimitiveColor,
    EnvironmentColor,
    FogColor,
    BlendColor,
    FillColor,
    PrimitiveDepth,
    Convert,
    KeyRed,
    KeyGreenBlue,
    Scissor,
    ColorImage,
    DepthImage,
}

impl Register {
    const COUNT: usize = Self::DepthImage as usize + 1;

    /// The register that a command sets.
    pub fn of(command: &rdp::Command) -> Option<Self> {
        use rdp::Command::*;
        Some(match command {
            SetCombine { .. } => Self::Combiner,
            SetPrimitiveColor { .. } => Self::PrimitiveColor,
            SetEnvironmentColor { .. } => Self::EnvironmentColor,
            SetFogColor { .. } => Self::FogColor,
            SetBlendColor { .. } => Self::BlendColor,
            SetFillColor { .. } => Self::FillColor,
            SetPrimitiveDepth { .. } => Self::PrimitiveDepth,
            SetConvert { .. } => Self::Convert,
            SetKeyRed { .. } => Self::KeyRed,
            SetKeyGreenBlue { .. } => Self::KeyGreenBlue,
            SetScissor { .. } => Self::Scissor,
            SetColorImage { .. } => Self::ColorImage,
            SetDepthImage { .. } => Self::DepthImage,
            _ => return None,
        })
    }
}

/// The parts of the RSP's state that one command sets as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is named after its command")]
pub enum RspSetting {
    Modelview,
    Projection,
    ForcedMatrix,
    Viewport,
    PerspectiveNormalize,
    ClipRatio,
    Texture,
    Fog,
    LightCount,
    Light(u8),
    LightColor(u16),
    LookAt,
}

impl RspSetting {
    fn of(command: Command) -> Option<Self> {
        Some(match command {
            Command::Matrix { projection: true, .. } => Self::Projection,
            Command::Matrix { .. } | Command::PopMatrix { .. } => Self::Modelview,
            Command::ForceMatrix { .. } | Command::ForceMatrixQuarter { .. } => Self::ForcedMatrix,
            Command::Viewport { .. } => Self::Viewport,
            Command::PerspectiveNormalize { .. } => Self::PerspectiveNormalize,
            Command::ClipRatio { .. } => Self::ClipRatio,
            Command::Texture { .. } => Self::Texture,
            Command::Fog { .. } => Self::Fog,
            Command::LightCount { .. } => Self::LightCount,
            Command::Light { index, .. } => Self::Light(index),
            Command::LightColor { index, .. } => Self::LightColor(index),
            Command::LookAt { .. } | Command::LookAtPair { .. } => Self::LookAt,
            _ => return None,
        })
    }
}

/// What the frame has set so far.
#[derive(Debug)]
pub struct State {
    /// The RDP's other modes.
    pub other_mode: OtherMode,
    /// The combiner, once it has been set.
    pub combiner: Option<Combiner>,
    /// The RSP's geometry mode.
    pub geometry_mode: GeometryMode,
    /// The segments' bases.
    pub segments: SegmentTable,
    /// The tiles and texture memory.
    pub textures: TextureUnit,
    /// Grows whenever something is set or loaded.
    pub(super) version: u32,
    mode_setters: [Option<Cause>; 64],
    geometry_setters: [Option<Cause>; 32],
    registers: [Option<Set<rdp::Command>>; Register::COUNT],
    rsp_settings: BTreeMap<RspSetting, Set<Command>>,
}

impl State {
    pub(super) fn new(segments: SegmentTable) -> Self {
        Self {
            segments,
            rsp_settings: BTreeMap::new(),
            other_mode: OtherMode::default(),
            combiner: None,
            geometry_mode: GeometryMode::NONE,
            textures: TextureUnit::default(),
            version: 0,
            mode_setters: [None; 64],
            geometry_setters: [None; 32],
            registers: [None; Register::COUNT],
        }
    }

    pub(super) fn follow_rsp(&mut self, cause: Cause, command: Command, geometry_mode: GeometryMode) {
        if let Some(setting) = RspSetting::of(command) {
            self.rsp_settings.insert(setting, Set { value: command, by: cause });
        }
        if let Command::Lights { first, count, .. } = command {
            for index in first..=first.saturating_add(count) {
                self.rsp_settings.insert(RspSetting::Light(index), Set { value: command, by: cause });
            }
        }
        let named = match command {
            Command::SetRelativeSegment { segment, base } => return self.segments.set_relative(segment, base),
            Command::SetSegment { segment, base } => return self.segments.set(segment, base),
            Command::GeometryMode { clear, set } => clear | set,
            Command::Texture { .. } => GeometryMode::TEXTURE_ENABLE,
            _ => return,
        };
        mark(&mut self.geometry_setters, named.0.into(), cause);
        self.geometry_mode = geometry_mode;
        self.version += 1;
    }

    pub(super) fn follow_rdp(
        &mut self,
        cause: Cause,
        command: rdp::Command,
        load: Option<TextureLoad>,
        named_modes: u64,
    ) {
        self.version += 1;
        self.textures.set(cause, command, load);
        if let Some(register) = Register::of(&command) {
            self.registers[register as usize] = Some(Set { value: command, by: cause });
        }
        match command {
            rdp::Command::SetOtherMode { mode } => {
                let changed =
                    if self.mode_setters.iter().any(Option::is_some) { self.other_mode.0 ^ mode.0 } else { 0 };
                mark(&mut self.mode_setters, named_modes | changed, cause);
                self.other_mode = mode;
            }
            rdp::Command::SetCombine { mode } => self.combiner = Some(mode),
            _ => {}
        }
    }

    /// Where the RSP starts to read a structure. It reads whole blocks of 8 bytes.
    pub fn start_of_dma(&self, address: SegmentedAddr) -> PhysicalAddr {
        PhysicalAddr::new(self.segments.resolve(address).get() & !7)
    }

    /// The last command for a register.
    pub fn register(&self, register: Register) -> Option<Set<rdp::Command>> {
        self.registers[register as usize]
    }

    /// The value of a register that holds a colour.
    pub fn color(&self, register: Register) -> Option<[u8; 4]> {
        use rdp::Command::{SetBlendColor, SetEnvironmentColor, SetFogColor, SetPrimitiveColor};
        match self.register(register)?.value {
            SetPrimitiveColor { color, .. }
            | SetEnvironmentColor { color }
            | SetFogColor { color }
            | SetBlendColor { color } => Some(color),
            _ => None,
        }
    }

    /// The colour image and the scissor, once both have been set.
    pub fn image_and_scissor(&self) -> Option<(rdp::Image, rdp::Rectangle)> {
        use rdp::Command::{SetColorImage, SetScissor};
        match (self.register(Register::ColorImage)?.value, self.register(Register::Scissor)?.value) {
            (SetColorImage { image }, SetScissor { bounds, .. }) => Some((image, bounds)),
            _ => None,
        }
    }

    /// The last command that set a register.
    pub fn register_setter(&self, register: Register) -> Option<Cause> {
        self.register(register).map(|set| set.by)
    }

    /// The last command for a setting of the RSP.
    pub fn rsp_setting(&self, setting: RspSetting) -> Option<Set<Command>> {
        self.rsp_settings.get(&setting).copied()
    }

    /// The load that last wrote the start of a tile's palette, if the other modes turn palettes on.
    pub fn palette_of(&self, sampled: &Sampled) -> Option<&TextureLoad> {
        self.textures.owner(sampled.palette().start).filter(|_| self.has(other_mode::PALETTE))
    }

    /// Whether any command has set any part of a field of the other modes.
    pub(crate) fn has_set(&self, field: Field) -> bool {
        self.mode_setters[field.shift.into()..][..field.width.into()].iter().any(Option::is_some)
    }

    /// Whether any bit of a field of the other modes is on.
    pub fn has(&self, field: Field) -> bool {
        self.other_mode.has(field)
    }

    /// The last command that set a field of the other modes.
    pub fn mode_setter(&self, field: Field) -> Option<Cause> {
        self.mode_setters[usize::from(field.shift)]
    }

    /// The last command that set or cleared one geometry flag. `G_TEXTURE` counts for `TEXTURE_ENABLE`.
    pub fn geometry_setter(&self, flag: GeometryMode) -> Option<Cause> {
        *self.geometry_setters.get(flag.0.trailing_zeros() as usize)?
    }

    /// Whether a source can change a pixel through the combiner's setting for cycle 0 or 1.
    pub fn cycle_reads(&self, cycle: usize, source: Source) -> bool {
        self.combiner.is_some_and(|combiner| combiner.cycle_reads(self.other_mode, cycle, source))
    }

    /// Whether a source can change a pixel through the combiner.
    pub fn reads(&self, source: Source) -> bool {
        self.combiner.is_some_and(|combiner| combiner.reads(self.other_mode, source))
    }

    /// The tiles whose texels reach a primitive's pixels.
    pub fn tiles_sampled(&self, primitive: Primitive) -> impl Iterator<Item = u8> + use<> {
        let (first, levels) = primitive.texture.unwrap_or_default();
        let [reads_first, reads_second] = self.combiner.unwrap_or_default().texels_read(self.other_mode);
        let steps = if primitive.texture.is_none() || !(reads_first || reads_second) {
            0..0
        } else if self.has(other_mode::TEXTURE_LOD) {
            0..levels + 1 + u8::from(self.has(other_mode::DETAIL))
        } else {
            u8::from(!reads_first)..1 + u8::from(reads_second)
        };
        steps.map(move |step| (first + step) % TextureUnit::TILES as u8)
    }
}

fn mark(setters: &mut [Option<Cause>], mut bits: u64, cause: Cause) {
    while bits != 0 {
        setters[bits.trailing_zeros() as usize] = Some(cause);
        bits &= bits - 1;
    }
}
