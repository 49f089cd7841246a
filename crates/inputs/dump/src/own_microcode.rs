//! The microcode that a task points at.

use gfxlens_gbi::Microcode;
use gfxlens_gbi::memory::{PhysicalAddr, SegmentedAddr};
use gfxlens_rsp as rsp;
use gfxlens_scene::{Executable, Notes, Scene};

use crate::Dump;
use crate::header::Header;

/// No microcode starts with so many bytes of `NOP`.
const BLANK_TEXT: usize = 64;

/// What the user has said of the microcode.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// What the interpreter is to run lists as, in place of their own microcode.
    pub microcode: Option<Microcode>,
    /// What is to draw them in place of that.
    pub executable: Option<Executable>,
}

impl Overrides {
    /// What the interpreter is to take lists for, if they say of themselves that they are for `own`.
    pub(crate) fn microcode_or(&self, own: Option<Microcode>) -> Option<Microcode> {
        match self.executable.as_ref().and_then(Executable::version) {
            Some(version) => self.microcode.or(version.microcode),
            None => self.microcode.or(own),
        }
    }
}

impl Dump {
    /// What is to draw a list that some headers have: that which the user gave, or else the microcode in memory.
    pub(crate) fn executable(&self, headers: &[&Header], overrides: &Overrides) -> Option<Executable> {
        if overrides.executable.is_some() || overrides.microcode.is_some() {
            return overrides.executable.clone();
        }
        let has_text = |text| self.rdram.read_or_zero(text, BLANK_TEXT).iter().any(|&byte| byte != 0);
        let header = headers.iter().find(|header| header.text_at_start().is_some_and(has_text))?;
        Some(Executable::InMemory(header.words))
    }

    /// The same for any list: the microcode of its task, or else the one that all tasks have.
    pub(crate) fn executable_of(&self, list: PhysicalAddr, overrides: &Overrides) -> Option<Executable> {
        let mut headers: Vec<_> = self.headers.iter().filter(|header| header.list == list).collect();
        let mut texts = self.headers.iter().filter_map(Header::text_at_start);
        if headers.is_empty() && texts.next().is_some_and(|first| texts.all(|other| other == first)) {
            headers = self.headers.iter().collect();
        }
        self.executable(&headers, overrides)
    }

    /// The frame of a list. `None` if nothing can run it.
    pub(crate) fn scene(
        &self,
        list: SegmentedAddr,
        microcode: Option<Microcode>,
        executable: Option<&Executable>,
    ) -> Option<Scene> {
        let rdram = self.rdram.clone();
        let interpreted =
            microcode.map(|microcode| Scene::of_list(rdram.clone(), rsp::Task { microcode, ..rsp::Task::new(list) }));
        let mut notes = Notes::of(microcode.and_then(|microcode| self.caveat(PhysicalAddr::new(list.0), microcode)));
        let Some(executable) = executable else { return Some(interpreted?.with_notes(notes)) };
        let scene = match &interpreted {
            Some(interpreted) => interpreted.clone().run_on(Some(executable)),
            None => Scene::of_executable(rdram, executable, PhysicalAddr::new(list.0)),
        };
        // What starts no command and sends nothing is no microcode: a made-up dump has none, or it has been overwritten.
        let is_idle = scene.emulation().is_some_and(|it| it.commands.is_empty() && it.run.stream.is_empty());
        if !is_idle || matches!(executable, Executable::Binary(_)) {
            return Some(scene);
        }
        notes.add("the code that the task points at is no working microcode, so the interpreter draws the frame");
        Some(interpreted?.with_notes(notes))
    }

    /// How the interpreter falls short when it runs a list as `microcode`.
    fn caveat(&self, list: PhysicalAddr, microcode: Microcode) -> Option<String> {
        match self.version_of(list).filter(|version| version.microcode == Some(microcode)) {
            Some(version) => Some(format!("{} {}", version.text, version.caveat()?)),
            None => Some(format!("{microcode} {}", microcode.caveat()?)),
        }
    }
}
