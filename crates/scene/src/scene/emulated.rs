//! Scenes that a real microcode runs.

use std::sync::Arc;

use gfxlens_gbi::memory::{PhysicalAddr, Rdram};
use gfxlens_rsp::Task;

use super::{Program, Scene};
use crate::Error;
use crate::emulation::{Agreement, Emulation, Executable};

impl Scene {
    /// The frame that a list draws on a microcode which the interpreter does not know.
    pub fn of_executable(rdram: Rdram, executable: &Executable, list: PhysicalAddr) -> Self {
        Self::new(rdram, Program::Opaque).emulate(executable, list)
    }

    /// The same frame as a real microcode draws it, if one is given. That is run at once, and
    /// [`diagnostics`](Self::diagnostics) has any failure. Ready RDP commands stay as they are.
    #[must_use]
    pub fn run_on(mut self, executable: Option<&Executable>) -> Self {
        match executable.zip(self.task()) {
            Some(_) if self.is_map() => {
                self.notes.add("a map needs wider arithmetic than a microcode has, so the interpreter draws it");
                self
            }
            Some((executable, task)) => self.emulate(executable, task.segments.resolve(task.entry)),
            None => self,
        }
    }

    pub(super) fn emulate(mut self, executable: &Executable, list: PhysicalAddr) -> Self {
        let emulation = Emulation::of(&self.rdram, executable, list, self.task(), self.is_built());
        match &emulation {
            Some(emulation) => {
                for write in &emulation.writes {
                    self.rdram.write(write.at, &write.bytes);
                }
            }
            None => self.notes.add("the microcode is not run, because the lists read what the input does not supply"),
        }
        Self { emulation: emulation.map(Arc::new), ..self }.with_emulation_notes()
    }

    /// What a real microcode made of it, if one draws it.
    pub fn emulation(&self) -> Option<&Emulation> {
        self.emulation.as_deref()
    }

    /// The same frame as the interpreter runs it, if it knows the commands. It is for a tool that looks for faults in lists.
    #[must_use]
    pub fn interpreted(self) -> Self {
        match self.emulation().map(|emulation| &emulation.agreement) {
            Some(Agreement::Lacks(_) | Agreement::NotRun) => self,
            _ => Self { emulation: None, ..self },
        }
    }

    /// Why a tool that needs the interpreter's view of the lists cannot have it.
    pub fn lack_of_lists(&self) -> Error {
        if self.emulation.is_some() { Error::NotInterpreted("reading the lists") } else { Error::NoLists }
    }

    /// The emulation, unless the interpreter is to run `task` and can. A microcode only draws the frame as it is.
    pub(crate) fn emulation_for(&self, task: Option<Task>) -> Option<&Emulation> {
        let is_plain = task.is_none_or(|task| task.scale.is_none() && task.cull_lists && task.draws_triangles);
        self.emulation().filter(|emulation| is_plain || !emulation.has_interpreter())
    }

    pub(super) fn with_emulation_notes(mut self) -> Self {
        let Some(emulation) = self.emulation.clone() else { return self };
        for note in emulation.notes() {
            self.notes.add(note);
        }
        if emulation.agreement == Agreement::Differs
            && let (Ok(Some(_)), Some((_, microcode))) = (self.scale(), self.entry())
        {
            self.notes.add(format!(
                "a microcode draws at no other size, so the interpreter draws this picture as {microcode}, \
                 whose RDP commands differ from the microcode's"
            ));
        }
        self
    }
}
