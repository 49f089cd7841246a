//! Puts a model's lists on a stage.

use std::collections::HashSet;
use std::sync::Arc;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::{Command, Matrix};
use gfxlens_scene::contents::{Arrangement, Fact, Spot, Topic};
use gfxlens_scene::stage::{DEPTH_IMAGE, MAX_PARTS, Part, StageError};
use gfxlens_scene::text::counted;
use gfxlens_scene::text::some_of;
use gfxlens_scene::{Camera, Contents, Error, Executable, Level, Lists, Notes, Scene, Stage, Symbols, UCODE, ViewSpec};

use crate::keys::{self, BIND, Binding, SETUP};
use crate::{List, Source};

/// The most lists without a caller that are tried, whether they draw or not.
const MAX_UNCALLED: usize = 20_000;
/// The bytes behind a segment that is bound to `empty` or `identity`.
const FILLER_BYTES: usize = 0x4000;
/// From the depth image to the fillers, which lie between that and the model.
const FILLER_OFFSET: u32 = 0x4_0000;
/// A note names this many lists, and counts the rest.
const MAX_NAMED: usize = 8;
/// The four sides are seen from above.
const FROM_BELOW: Camera = Camera::Orbit { yaw: 35.0, pitch: Some(-55.0) };

/// Compiled C files, such as Fast64's or splat's. Clones share them.
#[derive(Clone, Debug)]
pub struct Model {
    source: Arc<Source>,
    /// What draws it in place of the interpreter.
    executable: Option<Executable>,
}

impl Model {
    pub(crate) fn new(source: Source, executable: Option<Executable>) -> Self {
        Self { source: Arc::new(source), executable }
    }

    /// Its lists and symbols.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Builds a frame that sets a camera and a starting state, and calls the view's lists.
    ///
    /// Named lists run in order, each in the state that the one before left. By default the lists that nothing calls are
    /// drawn, each from a fresh state, and opaque before translucent.
    pub fn scene(&self, view: &ViewSpec) -> Result<Scene, Error> {
        let mut stage = self.stage()?;
        let parts = self.drawing_parts(&mut stage, &view.lists)?;
        self.frame(stage, &parts, &parts, view)
    }

    /// What is drawn when no list is named, in order.
    pub fn parts(&self) -> Result<Vec<Part>, Error> {
        self.drawing_parts(&mut self.stage()?, &Lists::Usual)
    }

    /// The camera is fitted to `subject`.
    fn frame(&self, stage: Stage, subject: &[Part], parts: &[Part], view: &ViewSpec) -> Result<Scene, Error> {
        let mut notes = self.notes();
        let lists = parts.iter().flat_map(|part| &part.lists);
        let names: Vec<_> = lists.filter_map(|&list| Some(self.source.locate(list)?.symbol)).collect();
        if names.len() > 1 && !matches!(view.lists, Lists::Named(_)) {
            notes.add(format!("drawing {}; --list picks among them", some_of(&names, MAX_NAMED)));
        }
        if let Some(place) = parts.iter().find_map(|part| self.source.locate(part.lost_in_fog?)) {
            notes.add(format!(
                "{place} has a fog render mode after G_FOG was cleared, so it is all fog colour, as on a console"
            ));
        }
        let scene = stage.frame_around(subject, parts, view)?.with_symbols(Some(self.source.clone()));
        Ok(scene.with_notes(notes).run_on(self.executable.as_ref()))
    }

    fn stage(&self) -> Result<Stage, Error> {
        let Source { options, microcode, rdram, .. } = &*self.source;
        let mut stage = Stage::new(*microcode);
        stage.rdram = rdram.clone();
        stage.overrides = keys::overrides(options);
        stage.setup = self.lists_named(&options.all(&SETUP))?;
        for Binding { segment, target } in options.all(&BIND) {
            let mut filler = |index: u32, unit: &[u8]| {
                let start = DEPTH_IMAGE.plus(FILLER_OFFSET + index * FILLER_BYTES as u32);
                stage.rdram.write(start, &unit.repeat(FILLER_BYTES / unit.len()));
                start.get()
            };
            let base = match (self.source.find(&target), target.as_str()) {
                (Some(object), _) => object.address.0,
                (None, "empty") => filler(0, &microcode.encode(&Command::End).unwrap_or_default().to_be_bytes()),
                (None, "identity") => filler(1, &Matrix::IDENTITY.encode()),
                (None, _) => return Err(self.source.no_such(&target, None).into()),
            };
            stage.segments.set(segment, base);
        }
        Ok(stage)
    }

    fn lists_named(&self, names: &[String]) -> Result<Vec<SegmentedAddr>, crate::Error> {
        names.iter().map(|name| self.source.list_named(name)).collect()
    }

    /// Fails unless one of them draws.
    fn drawing_parts(&self, stage: &mut Stage, lists: &Lists) -> Result<Vec<Part>, Error> {
        let parts = self.parts_of(stage, lists)?;
        if parts.iter().any(|part| part.draws) {
            return Ok(parts);
        }
        let subject = match lists {
            Lists::Named(names) if names.len() == 1 => format!("`{}` draws", names[0]),
            Lists::Named(_) => "these lists draw".to_owned(),
            _ => "the lists that nothing calls draw".to_owned(),
        };
        Err(crate::Error::NothingDrawn(subject).into())
    }

    fn parts_of(&self, stage: &mut Stage, lists: &Lists) -> Result<Vec<Part>, Error> {
        if let Lists::Named(names) = lists {
            return Ok(vec![stage.survey(self.lists_named(names)?)?]);
        }
        self.parts_among(stage, self.source.uncalled().filter(|list| !list.is_override()))
    }

    fn parts_among<'a>(&self, stage: &mut Stage, lists: impl Iterator<Item = &'a List>) -> Result<Vec<Part>, Error> {
        let (mut parts, mut material) = (Vec::new(), None);
        for (index, list) in lists.enumerate() {
            if index == MAX_UNCALLED || parts.len() > MAX_PARTS {
                return Err(StageError::TooManyParts.into());
            }
            match (stage.survey(vec![list.address])?, material) {
                (Part { draws: false, .. }, _) => material = self.source.is_material(list).then_some(list.address),
                // Games keep a material in a list of its own, and call it before the triangles that follow it.
                (Part { lacks_material: true, .. }, Some(material)) => {
                    let part = stage.survey(vec![material, list.address])?;
                    if part.draws {
                        parts.push(part);
                    }
                }
                (part, _) => parts.push(part),
            }
        }
        parts.sort_by_key(|part| part.order);
        Ok(parts)
    }

    /// Each material that no part begins with, on the smallest mesh that has none of its own.
    fn parts_with_spare_materials(&self, stage: &mut Stage) -> Result<Vec<Part>, Error> {
        // Too many lists for a usual view can still be tested by name.
        let usual = self.parts_of(&mut self.stage()?, &Lists::Usual).unwrap_or_default();
        // The choice must not depend on the lists' names, or on their order.
        let size_and_corners = |part: &&Part| -> (usize, Vec<_>) {
            let corners = part.triangles.as_flattened().iter().map(|it| it.to_array().map(f32::to_bits));
            (part.triangles.len(), corners.collect())
        };
        let bare = usual.iter().filter(|part| part.lacks_material || part.lists.len() > 1);
        let Some(&mesh) = bare.min_by_key(size_and_corners).and_then(|part| part.lists.last()) else {
            return Ok(Vec::new());
        };
        let used: HashSet<_> = usual.iter().flat_map(|part| &part.lists).collect();
        let spare = self.source.uncalled().filter(|list| !list.is_override() && !used.contains(&list.address));
        let materials = spare.filter(|list| self.source.is_material(list)).take(MAX_PARTS);
        materials.map(|material| stage.survey(vec![material.address, mesh])).collect()
    }
}

impl Level for Model {
    fn scene(&self, view: &ViewSpec) -> Result<Scene, Error> {
        Self::scene(self, view)
    }

    /// A named list need not draw. It may be a material.
    fn scene_to_read(&self, view: &ViewSpec) -> Result<Scene, Error> {
        let mut stage = self.stage()?;
        let parts = match view.lists {
            Lists::Named(_) => self.parts_of(&mut stage, &view.lists)?,
            _ => self.drawing_parts(&mut stage, &view.lists)?,
        };
        self.frame(stage, &parts, &parts, view)
    }

    /// The camera takes in both models.
    fn scene_in_pair(&self, view: &ViewSpec, pair: [&dyn Level; 2]) -> Result<Scene, Error> {
        let (mut stage, mut subject) = (self.stage()?, Vec::new());
        let parts = self.drawing_parts(&mut stage, &view.lists)?;
        for model in pair.iter().filter_map(|level| level.downcast::<Self>()) {
            if Arc::ptr_eq(&model.source, &self.source) {
                subject.extend_from_slice(&parts);
            } else if let Ok(others) = model.stage().and_then(|mut stage| model.parts_of(&mut stage, &view.lists)) {
                subject.extend(others);
            }
        }
        self.frame(stage, &subject, &parts, view)
    }

    fn contents(&self, _: &ViewSpec, scene: &Scene) -> Result<Contents, Error> {
        Ok(in_loose_parts(scene.clone()))
    }

    /// What no usual view draws: the copies with other materials, lists that draw only beyond a branch by depth, and
    /// the materials that no mesh follows.
    fn rest(&self) -> Result<Contents, Error> {
        let mut stage = self.stage()?;
        let mut parts = self.parts_among(&mut stage, self.source.uncalled().filter(|list| list.is_override()))?;
        if self.source.branches_by_depth() {
            for list in self.source.uncalled().take(MAX_UNCALLED) {
                let part = stage.survey(vec![list.address])?;
                if part.branches && !part.draws {
                    parts.push(part);
                }
            }
        }
        parts.extend(self.parts_with_spare_materials(&mut stage)?);
        let mut contents = in_loose_parts(self.frame(stage, &parts, &parts, &ViewSpec::default())?);
        contents.is_outside_frame = true;
        // A list that loses its last call is drawn on its own, and may look just as it did.
        let count = self.source.lists.iter().filter(|list| !list.is_called && !list.is_aligner()).count();
        let text = format!("there are now {} that nothing calls", counted(count, "list"));
        let (settings, spots) = (vec![count as i32], vec![Spot::default()]);
        contents.facts.push(Fact { topic: Topic::Setting, text, settings, at: None, line: None, spots });
        Ok(contents)
    }

    fn further_cameras(&self) -> Vec<(String, Camera)> {
        vec![("below".to_owned(), FROM_BELOW)]
    }

    fn symbols(&self) -> Option<&dyn Symbols> {
        Some(&*self.source)
    }

    fn notes(&self) -> Notes {
        let mut notes = Notes::of(self.source.program.notes());
        let microcode = self.source.microcode;
        match (&self.executable, microcode.caveat()) {
            (None, Some(caveat)) => notes.add(format!("{microcode} {caveat}; its binary (--ucode-text) is exact")),
            (Some(binary), _) if binary.named_microcode().is_none() && !self.source.options.has(&UCODE) => {
                notes.add(format!(
                    "the microcode's data names none that gfxlens knows, so the lists are built for {microcode}; \
                     --ucode names another"
                ));
            }
            _ => {}
        }
        notes
    }
}

fn in_loose_parts(scene: Scene) -> Contents {
    let mut contents = Contents::from(scene);
    contents.arrangement = Arrangement::LooseParts;
    contents
}
