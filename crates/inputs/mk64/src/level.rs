//! A course as any level: from the views that all inputs share to those of a track.

use gfxlens_scene::view::LIST;
use gfxlens_scene::{Camera, Contents, Direction, Error, Level, Lists, Notes, Scene, Size, Symbols, Title, ViewSpec};

use crate::build_report::BuildReport;
use crate::camera::{Content, View, ViewError};
use crate::course::Course;
use crate::frame::Frame;
use crate::rom::Region;

/// How many views stand along the driving line of a track that has no sections.
const VIEWS_ALONG_THE_LINE: u8 = 8;

impl Course {
    /// Whether the game that its checkout builds would run it as its source reads.
    pub fn build_report(&self) -> &BuildReport {
        &self.build
    }

    /// Builds the frame that the game would draw for a view.
    pub fn scene(&self, view: &View) -> Result<Scene, Error> {
        Ok(self.frame(view)?.scene)
    }

    /// The frame of a view, for its lists. A section with nowhere to stand, as when its floor's list is broken, still has
    /// its master lists, so it is seen from the start.
    pub fn frame_to_read(&self, view: &View) -> Result<Frame, ViewError> {
        match (self.frame(view), view.camera) {
            (Err(ViewError::EmptySection { .. }), Camera::Section { section, facing }) => {
                let start = self.viewpoint(Camera::Start { facing: facing.or(Some(Direction::North)) })?;
                let camera = Camera::Free { eye: start.eye, look_at: start.look_at, section: Some(section) };
                self.frame(&View { camera, ..*view })
            }
            (frame, _) => frame,
        }
    }

    /// The size that suits a view: the console's, or for a map its own shape with 2048 pixels on the longer side.
    pub fn natural_size(&self, camera: Camera, content: Content) -> Result<Size, Error> {
        let Camera::Map(camera) = camera else { return Ok(Size::CONSOLE) };
        Ok(self.map_window(camera, content)?.natural_size())
    }

    /// Finds the lists that a view names.
    pub fn content(&self, lists: &Lists) -> Result<Content, Error> {
        match lists {
            Lists::Named(names) if names.len() == 1 => Ok(Content::List(self.address_of(&names[0])?)),
            Lists::Named(_) => Err(Error::Usage(format!("a track takes one {LIST}; only a model runs several"))),
            Lists::Whole => Ok(Content::Whole),
            _ => Ok(Content::AsTheGame),
        }
    }

    fn view(&self, spec: &ViewSpec) -> Result<View, Error> {
        let (camera, content) = (spec.camera, self.content(&spec.lists)?);
        let size = spec.size.map_or_else(|| self.natural_size(camera, content), Ok)?;
        Ok(View { camera, content, tick: spec.tick, size, players: spec.players() })
    }
}

impl Level for Course {
    fn scene(&self, view: &ViewSpec) -> Result<Scene, Error> {
        let Frame { scene, viewpoint, .. } = self.frame(&self.view(view)?)?;
        let Camera::Free { .. } = view.camera else { return Ok(scene) };
        let mut notes = scene.notes().clone();
        notes.add(format!("the view is {viewpoint}"));
        Ok(scene.with_notes(notes))
    }

    fn scene_to_read(&self, view: &ViewSpec) -> Result<Scene, Error> {
        Ok(self.frame_to_read(&self.view(view)?)?.scene)
    }

    /// The camera is that of the earlier course.
    fn scene_in_pair(&self, spec: &ViewSpec, [earlier, _]: [&dyn Level; 2]) -> Result<Scene, Error> {
        let mut view = self.view(spec)?;
        let mut aim = self.aim(&view)?;
        if let Some(guide) = earlier.downcast::<Self>().filter(|guide| !std::ptr::eq(*guide, self))
            && let Ok(its_view) = guide.view(spec)
            && let Ok(its_aim) = guide.aim(&its_view)
        {
            (aim, view.size) = (aim.moved_to(its_aim), its_view.size);
        }
        Ok(self.frame_from(aim, &view)?.scene)
    }

    fn scene_of_version_1(&self, view: &ViewSpec) -> Result<Option<Scene>, Error> {
        let mut former = self.clone();
        (former.is_as_first_released, former.region) = (true, Region::America);
        let scene = Level::scene(&former, view)?;
        let mut rdram = scene.rdram().clone();
        for texture in self.source().map(|symbols| symbols.textures()).unwrap_or_default() {
            let at = self.bases.resolve(texture.place.address);
            let mut texels = rdram.read_or_zero(at, texture.mark.len()).into_owned();
            texture.flip_mark(&mut texels);
            rdram.write(at, &texels);
        }
        Ok(Some(scene.with_rdram(rdram)))
    }

    fn contents(&self, spec: &ViewSpec, _: &Scene) -> Result<Contents, Error> {
        let (content, players) = (self.content(&spec.lists)?, spec.players());
        Ok(self.contents_of(&View { camera: spec.camera, content, players, ..View::default() })?)
    }

    fn rest(&self) -> Result<Contents, Error> {
        let mut contents = self.other_contents()?;
        contents.facts.extend(self.build.facts());
        Ok(contents)
    }

    fn further_cameras(&self) -> Vec<(String, Camera)> {
        let Some(drive) = self.drive(0).filter(|_| self.sections() == 0) else { return Vec::new() };
        let stop = |number: u8| {
            let share = (f32::from(number) - 0.5) / f32::from(VIEWS_ALONG_THE_LINE);
            (format!("line-{number}"), drive.camera_at(share * drive.length()))
        };
        (1..=VIEWS_ALONG_THE_LINE).map(stop).collect()
    }

    fn every_camera(&self) -> Vec<Camera> {
        Self::every_camera(self)
    }

    fn view_name(&self, folder: &str, view: &ViewSpec) -> String {
        format!("{folder}/{}", view.camera.name())
    }

    fn title(&self) -> Option<Title> {
        Some(self.track.title())
    }

    fn symbols(&self) -> Option<&dyn Symbols> {
        self.source().map(|symbols| &**symbols)
    }

    fn notes(&self) -> Notes {
        Self::notes(self)
    }
}
