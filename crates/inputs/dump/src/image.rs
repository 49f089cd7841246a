//! The three ways to draw from a dump: its graphics task, a list in it, or ready RDP commands.

use gfxlens_files::Files;
use gfxlens_gbi::Microcode;
use gfxlens_gbi::memory::{PhysicalAddr, SegmentedAddr};
use gfxlens_gbi::rdp::decode_stream;
use gfxlens_rsp as rsp;
use gfxlens_scene::text::some_of;
use gfxlens_scene::{Camera, Error, Executable, Key, Level, Notes, Options, Scene, UCODE, ViewSpec, targets};

use crate::input::{ENTRY, IMAGE, RDP, TASK};
use crate::{Choice, ChoiceError, Condition, Dump, Format, Merit, Overrides, Task, choose, main_target};

/// The most images that a message lists.
const MAX_LISTED: usize = 16;

/// RDRAM from address 0, raw or out of a save state. Everything past its end is zero.
#[derive(Clone, Debug)]
pub struct MemoryImage {
    pub(crate) dump: Dump,
    pub(crate) options: Options,
    pub(crate) overrides: Overrides,
    pub(crate) files: Files,
}

impl MemoryImage {
    /// Takes up to 8 MiB of RDRAM in either word order, or a save state.
    pub fn new(bytes: Vec<u8>) -> Result<Self, Error> {
        let dump = Dump::read(bytes, None).map_err(Error::input)?;
        Ok(Self { dump, options: Options::default(), overrides: Overrides::default(), files: Files::default() })
    }

    /// The memory, and what came with it.
    pub fn dump(&self) -> &Dump {
        &self.dump
    }

    /// Whether it may as well be bare commands or other data: nothing shows or says that it is a console's memory.
    pub fn is_bare(&self) -> bool {
        self.dump.format == Format::Raw && self.dump.word_order.is_none() && self.options.asked().all(|it| *it == UCODE)
    }

    /// Its graphics tasks.
    pub fn tasks(&self) -> Vec<Task> {
        self.dump.tasks_with(&self.overrides)
    }

    /// Of those, the one that is whole, or the one that the options name.
    pub fn choose<'a>(&self, tasks: &'a [Task]) -> Result<Choice<'a>, ChoiceError> {
        choose(tasks, self.address(&TASK))
    }

    /// The frame of the [chosen](Self::choose) task.
    pub fn frame(&self) -> Result<Scene, Error> {
        let tasks = self.tasks();
        let Choice { task, merit } = self.choose(&tasks).map_err(Error::input)?;
        let scene = self.dump.scene(SegmentedAddr(task.list.get()), task.microcode, task.executable.as_ref());
        let mut scene = scene.ok_or_else(|| Error::input(ChoiceError::UnknownMicrocode(format!("\n  {task}"))))?;

        let mut notes = Notes::default();
        let is_plain = matches!(merit, Merit::Only | Merit::Named);
        let reason = if is_plain { String::new() } else { format!(", {merit}; --task picks another") };
        let how = match scene.emulation() {
            None => format!("as {}", task.microcode.unwrap_or_default()),
            Some(_) if self.overrides.executable.is_some() => "on the given microcode".to_owned(),
            Some(_) => "on its own microcode".to_owned(),
        };
        notes.add(format!("drawing the list at {} {how}{reason}", task.list));
        notes.merge(scene.notes());
        if !matches!(task.condition, Condition::Complete | Condition::Faulty(_)) {
            notes.add(format!("the picture may be wrong, because of the task at {task}"));
        }

        if !self.options.has(&IMAGE)
            && let Some(main) = main_target(&targets(&scene.run(None, true).stream), self.dump.video)
        {
            scene = scene.showing(main.address);
        }
        self.as_shown(scene.with_notes(notes))
    }

    /// The microcode of a list: as the options say, or else as the task with that list or all the tasks say, or else
    /// the default.
    pub fn microcode_of(&self, entry: SegmentedAddr) -> Microcode {
        let own = self.dump.version_of(PhysicalAddr::new(entry.0)).and_then(|version| version.microcode);
        self.overrides.microcode_or(own).unwrap_or_default()
    }

    /// The frame that the interpreter makes of a complete display list. All segments start at zero, so `entry` is a
    /// physical address.
    pub fn list(&self, entry: SegmentedAddr, microcode: Microcode) -> Result<Scene, Error> {
        self.list_on(entry, microcode, None)
    }

    fn list_on(
        &self,
        entry: SegmentedAddr,
        microcode: Microcode,
        executable: Option<Executable>,
    ) -> Result<Scene, Error> {
        // Zeroes do nothing, so such a list would run on round the address space and into whichever list comes first.
        if entry.offset() as usize >= self.dump.len {
            return Err(Error::input(crate::Error::EntryPastEnd { entry, len: self.dump.len }));
        }
        let task = rsp::Task { microcode, ..rsp::Task::new(entry) };
        let draws = |dump: &Dump| {
            let run = rsp::run(&dump.rdram, &task);
            run.error().is_none() && !targets(&run.stream).is_empty()
        };
        // Where nothing else shows the word order, the list itself does.
        let reversed = self.dump.in_other_order().filter(|reversed| !draws(&self.dump) && draws(reversed));
        let scene = reversed.as_ref().unwrap_or(&self.dump).scene(entry, Some(microcode), executable.as_ref());
        self.as_shown(scene.ok_or_else(|| Error::input(ChoiceError::NoTask))?)
    }

    /// The frame that RDP commands draw. They are big-endian 64-bit words.
    pub fn commands(&self, commands: &[u8]) -> Result<Scene, Error> {
        self.as_shown(Scene::of_commands(self.dump.rdram.clone(), decode_stream(commands)?))
    }

    fn address(&self, key: &Key) -> Option<PhysicalAddr> {
        self.options.get(key).map(|SegmentedAddr(address)| PhysicalAddr::new(address))
    }

    /// The scene as the state's VI would show it.
    fn with_video(&self, scene: Scene) -> Scene {
        let Some(video) = self.dump.video else { return scene };
        let mut notes = scene.notes().clone();
        if video.has_gamma_dither {
            notes.add("the state's VI has gamma dither on, which is random noise and is never drawn");
        }
        scene.with_video_filters(video.filters).with_notes(notes)
    }

    fn as_shown(&self, scene: Scene) -> Result<Scene, Error> {
        let scene = self.with_video(scene);
        let Some(wanted) = self.address(&IMAGE) else { return Ok(scene) };
        let drawn: Vec<_> = targets(&scene.run(None, true).stream).iter().map(|target| target.address).collect();
        if !drawn.contains(&wanted) {
            let found = if drawn.is_empty() { "none".to_owned() } else { some_of(&drawn, MAX_LISTED) };
            return Err(Error::input(crate::Error::NoSuchImage { wanted, found }));
        }
        Ok(scene.showing(wanted))
    }
}

impl Level for MemoryImage {
    fn scene(&self, view: &ViewSpec) -> Result<Scene, Error> {
        let scene = match (view.options.get::<SegmentedAddr>(&ENTRY), view.options.path(&RDP)) {
            (Some(entry), _) => {
                let executable = self.dump.executable_of(PhysicalAddr::new(entry.0), &self.overrides);
                self.list_on(entry, self.microcode_of(entry), executable)?
            }
            (None, Some(commands)) => self.commands(&self.files.read(&commands)?)?,
            (None, None) => self.frame()?,
        };
        Ok(match view.size {
            Some(size) => scene.with_size(size),
            None => scene,
        })
    }

    fn every_camera(&self) -> Vec<Camera> {
        vec![Camera::default()]
    }

    fn view_name(&self, folder: &str, view: &ViewSpec) -> String {
        match (view.options.has(&ENTRY), view.options.path(&RDP)) {
            (true, _) => folder.to_owned(),
            (false, Some(commands)) => commands.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            (false, None) => format!("{folder}/frame"),
        }
    }
}
