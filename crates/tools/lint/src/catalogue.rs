//! Every lint, with its name and its severity.

use std::fmt;

use serde::Serialize;

/// What a finding does on a console.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It hangs or crashes, overwrites memory, or breaks a build.
    Error,
    /// It draws something else than was meant, always or now and then.
    Warning,
    /// It draws the right thing, more slowly than it could.
    Waste,
}

impl Severity {
    /// The gravest first.
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Waste];

    /// Such as `warning`.
    pub fn name(self) -> &'static str {
        ["error", "warning", "waste"][self as usize]
    }

    /// The severity with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|severity| severity.name() == name)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

macro_rules! lints {
    ($($variant:ident $name:literal $severity:ident $summary:literal;)*) => {
        /// A kind of finding. Its name is stable.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub enum Lint {
            $(#[doc = $summary] #[serde(rename = $name)] $variant,)*
        }

        impl Lint {
            /// Every lint, the gravest first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            const ROWS: &[(&str, Severity, &str)] = &[$(($name, Severity::$severity, $summary)),*];
        }
    };
}

lints! {
    Unpackable "unpackable" Error "A checkout's build drops, changes or rejects a command or a vertex";
    MovedList "moved-list" Error "The game's code names a list or a texture by an address that it no longer has";
    MovedVertices "moved-vertices" Error "A list of a checkout loads from an address that its vertices no longer have";
    StaleSize "stale-size" Error "A checkout states too small a size for a track's vertices, lists, path or texture";
    UnlistedTexture "unlisted-texture" Error "A checkout's build lacks a texture in its table";
    BadAddress "bad-address" Error "A command reads memory that the input does not supply, or draws outside RDRAM";
    BadCommand "bad-command" Error "A word is no command of the microcode, or has an operand that corrupts the RSP";
    RunawayList "runaway-list" Error "A list has no end, or branches in a circle";
    StackOverflow "stack-overflow" Error "Calls or matrices overflow a stack that the microcode does not guard";
    VertexRange "vertex-range" Error "A vertex slot lies outside the microcode's buffer";
    LoadHang "load-hang" Error "A texture or palette load hangs the RDP";
    ModeHang "mode-hang" Error "Fill or copy mode with settings that hang the RDP";
    ColorImage "color-image" Error "Drawing with no colour image, or with one of 4 bits";
    AfterFullSync "after-full-sync" Error "The RDP gets more work after `G_RDPFULLSYNC`";
    SectionWithoutRow "section-without-row" Error "A floor is in a section that the tables lack";
    ChangedCode "changed-code" Warning "A function of the game that gfxlens stands in for has been edited";
    MisalignedAddress "misaligned-address" Warning "An address is not aligned as the hardware needs it";
    UnsetSegment "unset-segment" Warning "An address is in a segment that has no base";
    CallDepth "call-depth" Warning "A call is skipped, because calls nest too deep";
    MatrixStack "matrix-stack" Warning "A push or a pop does nothing: the stack is full, empty or the projection's";
    UnloadedVertex "unloaded-vertex" Warning "A vertex slot is used that nothing has loaded";
    IgnoredCommand "ignored-command" Warning "The microcode passes over a command, or gfxlens cannot follow it";
    TmemOverflow "tmem-overflow" Warning "A load does not fit in texture memory";
    OverwrittenTexels "overwritten-texels" Warning "A load has replaced a part of a texture that is then drawn";
    LoadPastArray "load-past-array" Warning "A load reads past the end of its array";
    LoadStride "load-stride" Warning "A block's rows are not loaded as its tile reads them";
    PaletteMismatch "palette-mismatch" Warning "A texture and the palette or the palette mode do not go together";
    CombinerInput "combiner-input" Warning "The combiner reads an input that the cycle type lacks";
    PreviousPixel "previous-pixel" Warning "The combiner or the blender reads a value of the previous pixel";
    MissingAttribute "missing-attribute" Warning
        "The modes read shade, texels or depth that the primitive does not have";
    PrimitiveMode "primitive-mode" Warning "A primitive is drawn in a mode that is not made for it";
    FogMode "fog-mode" Warning "`G_FOG` without a render mode for fog, or the reverse";
    ScissorRange "scissor-range" Warning "The scissor is wider than the colour image";
    MissingPipeSync "missing-pipe-sync" Warning "A mode or a colour changes while a primitive may be using it";
    MissingTileSync "missing-tile-sync" Warning "A tile changes while a primitive may be using it";
    MissingLoadSync "missing-load-sync" Warning "A load overwrites texels while a primitive may be using them";
    UnsetState "unset-state" Warning "State is used that the frame has not set";
    StateLeak "state-leak" Warning "A list leaves a mode or a matrix of its own to what comes after it";
    RedundantLoad "redundant-load" Waste "A load brings what texture memory already holds, in every view";
    UnusedLoad "unused-load" Waste "A load is overwritten before anything is drawn, in every view";
}

impl Lint {
    /// Such as `missing-pipe-sync`.
    pub fn name(self) -> &'static str {
        Self::ROWS[self as usize].0
    }

    /// Its effect on a console.
    pub fn severity(self) -> Severity {
        Self::ROWS[self as usize].1
    }

    /// What it finds, in one line.
    pub fn summary(self) -> &'static str {
        Self::ROWS[self as usize].2
    }

    /// Whether it is about a whole track, and no command of a frame.
    pub fn is_about_a_track(self) -> bool {
        use Lint::{ChangedCode, MovedList, MovedVertices, SectionWithoutRow, StaleSize, UnlistedTexture, Unpackable};
        matches!(
            self,
            Unpackable | MovedList | MovedVertices | StaleSize | UnlistedTexture | SectionWithoutRow | ChangedCode
        )
    }

    /// The lint with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|lint| lint.name() == name)
    }
}

impl fmt::Display for Lint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
