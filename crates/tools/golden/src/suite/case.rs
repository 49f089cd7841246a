//! One view of a suite, ready to draw and to read.

use std::sync::Arc;

use gfxlens::{Level, RenderOptions, Renderer, RgbaImage, Scene, Size, ViewSpec};

use super::{Compare, Store};
use crate::Error;
use crate::inventory::Inventory;
use crate::stored_name::StoredName;

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) key: StoredName,
    /// Names the address space, so that the same address in two tracks is not taken for one list.
    pub(crate) scope: String,
    pub(crate) role: Role,
    pub(crate) store: Store,
    pub(crate) compare: Compare,
    /// For planning. A frame in memory may turn out to have another.
    pub(crate) size: Size,
    pub(crate) options: RenderOptions,
    pub(super) content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    View,
    /// It is from one of a level's further cameras, which goldens of version 1 lack.
    FurtherView,
    /// It has no picture, and stands for what a level has beyond its views. An outcome lists it only if it differs.
    Rest,
}

pub(super) enum Content {
    /// With its frame, if that has been built.
    View(Arc<dyn Level>, ViewSpec, Option<Box<Scene>>),
    Rest(Arc<dyn Level>),
    Scene(Box<Scene>),
    /// Stands for all the views of a track that does not load.
    Broken(String),
}

impl Case {
    pub(crate) fn level(&self) -> Option<&dyn Level> {
        match &self.content {
            Content::View(level, ..) | Content::Rest(level) => Some(&**level),
            Content::Scene(_) | Content::Broken(_) => None,
        }
    }

    pub(crate) fn view(&self) -> Option<&ViewSpec> {
        if let Content::View(_, view, _) = &self.content { Some(view) } else { None }
    }

    pub(crate) fn is_broken(&self) -> bool {
        matches!(self.content, Content::Broken(_))
    }

    /// Its frame, unless it is [the rest](Role::Rest).
    pub(crate) fn scene(&self) -> Result<Option<Scene>, Error> {
        match &self.content {
            Content::View(_, _, Some(scene)) | Content::Scene(scene) => Ok(Some(Scene::clone(scene))),
            Content::View(level, view, None) => Ok(Some(level.scene(view)?)),
            Content::Rest(_) => Ok(None),
            Content::Broken(message) => Err(Error::InView(message.clone())),
        }
    }

    /// Its frame as version 1 of a hash file has it, if that is another.
    pub(crate) fn scene_of_version_1(&self) -> Result<Option<Scene>, Error> {
        let Content::View(level, view, _) = &self.content else { return Ok(None) };
        Ok(level.scene_of_version_1(view)?)
    }

    pub(crate) fn draw(&self, renderer: &Renderer, scene: &Scene) -> Result<RgbaImage, Error> {
        match renderer.render(scene, self.options) {
            Ok(rendering) => Ok(rendering.image),
            Err(cause @ gfxlens::Error::Runaway(_)) => Err(Error::Runaway { view: self.name.clone(), cause }),
            Err(error) => Err(error.into()),
        }
    }

    /// `scene` is [its frame](Self::scene).
    pub(crate) fn inventory(&self, scene: Option<&Scene>) -> Result<Inventory, Error> {
        let contents = match (&self.content, scene) {
            (Content::View(level, view, _), Some(scene)) => level.contents(view, scene)?,
            (_, Some(scene)) => scene.clone().into(),
            (Content::Rest(level), None) => level.rest()?,
            (_, None) => return Err(Error::InView(format!("{} has no frame", self.name))),
        };
        let inventory = Inventory::of(contents);
        // Only the start of such a run is known, and an edit could hide behind that.
        if self.compare == Compare::All && inventory.recording.run.is_runaway() {
            let Err(cause) = inventory.recording.diagnostics(false) else { return Ok(inventory) };
            let view = format!("{}, with nothing culled (--pixels-only leaves that out)", self.name);
            return Err(Error::Runaway { view, cause });
        }
        Ok(inventory)
    }
}
