//! Adds what the input knows to the bare addresses of a run.

use std::fmt;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::rdp::{self, Item, encode_stream};
use gfxlens_rdp::{Fault, FaultKind};
use gfxlens_rsp::{Origin, Problem, Run};

use crate::{Diagnostic, Error, Scene, Severity, Site, SourceLine, address_of};

impl Scene {
    /// The symbol, file and line behind an address, if the input is source.
    pub fn source_line(&self, address: SegmentedAddr) -> Option<SourceLine> {
        self.symbols.as_ref()?.locate(address)
    }

    /// What the source calls the texture at an address.
    pub fn texture_symbol(&self, address: SegmentedAddr) -> Option<String> {
        match self.symbols.as_ref()?.texture_at(address) {
            Some(asset) if !asset.name.is_empty() => Some(asset.name.clone()),
            _ => Some(self.source_line(address)?.symbol),
        }
    }

    /// The address of a symbol, if the input is source, or else the address that the text spells: `07003508`.
    pub fn address_of(&self, place: &str) -> Result<SegmentedAddr, Error> {
        address_of(place, self.symbols.as_deref().as_slice(), self.name())
    }

    /// Why a call is made, if it is one of the frame's own list.
    pub fn label(&self, call: Origin) -> Option<&dyn fmt::Display> {
        self.labels.as_ref()?.label(call.at.physical)
    }

    /// Whether a command is one of a list that [gfxlens built](Self::is_built).
    pub fn is_own(&self, command: Origin) -> bool {
        self.is_built() && command.visit.index() == 0
    }

    /// A command of a run, with its source line.
    pub fn site(&self, run: &Run, origin: Origin) -> Site {
        Site {
            address: origin.at.segmented,
            list: run.list_of(origin),
            source: self.source_line(origin.at.segmented),
            reason: self.label(origin).map(ToString::to_string),
        }
    }

    /// A command of a run, and then the calls that led to it.
    pub fn calls(&self, run: &Run, origin: Origin) -> Vec<Site> {
        std::iter::once(origin).chain(run.calls.callers(origin)).map(|origin| self.site(run, origin)).collect()
    }

    /// What the interpreter found wrong in a run, and any failure of the frame's microcode. It fails as [`Diagnostic::check`] does.
    pub fn diagnostics(&self, run: &Run, keep_going: bool) -> Result<Vec<Diagnostic>, Error> {
        let mut diagnostics = Vec::new();
        for diagnostic in &run.diagnostics {
            let (message, origin) = match diagnostic.problem {
                Problem::Unsupplied { .. } if let Some(explained) = self.explain(diagnostic.culprit(run)) => explained,
                _ => (diagnostic.to_string(), diagnostic.origin),
            };
            let (kind, severity) = (diagnostic.problem.into(), diagnostic.severity().into());
            diagnostics.push(Diagnostic { kind, severity, message, calls: self.calls(run, origin) });
        }
        diagnostics.extend(self.emulation_failure());
        Diagnostic::check(&diagnostics, keep_going)?;
        Ok(diagnostics)
    }

    /// It is laid at the last command that the microcode started.
    fn emulation_failure(&self) -> Option<Diagnostic> {
        let emulation = self.emulation()?;
        let failure = emulation.failure.as_ref()?;
        let (message, calls) = match emulation.commands.last() {
            Some(&last) => (format!("{}: {failure}", last.at), self.calls(&emulation.run, last)),
            None => (failure.to_string(), Vec::new()),
        };
        Some(Diagnostic { kind: failure.kind(), severity: Severity::Error, message, calls })
    }

    /// What the RDP found wrong with a command of a run.
    pub fn diagnostic_of_fault(&self, run: &Run, Fault { item, kind }: Fault) -> Diagnostic {
        let error = |message, calls| Diagnostic { kind: kind.into(), severity: Severity::Error, message, calls };
        let Some(&origin) = run.origins.get(item) else {
            let offset = encode_stream(&run.stream[..item]).len();
            return error(format!("the RDP command at byte {offset:#X}: {kind}"), Vec::new());
        };
        if let FaultKind::TextureUnsupplied(_) = kind
            && let Some(pointer) = run.stream[..item].iter().rposition(sets_texture_image)
            && let Some((message, origin)) = self.explain(run.origins[pointer])
        {
            return error(message, self.calls(run, origin));
        }
        error(format!("{}: {kind}", origin.at), self.calls(run, origin))
    }

    /// In a model, what a command lacks is the game's or another file's, and the source can say which.
    pub fn explain_missing(&self, command: Origin) -> Option<String> {
        self.symbols.as_ref()?.explain_missing(command.at.segmented)
    }

    /// The same as a diagnostic's message, with the command that it is about.
    fn explain(&self, command: Origin) -> Option<(String, Origin)> {
        let explanation = self.explain_missing(command)?;
        Some((format!("{}: {explanation}", command.at.segmented), command))
    }
}

fn sets_texture_image(item: &Item) -> bool {
    matches!(item.command(), Some(rdp::Command::SetTextureImage { .. }))
}
