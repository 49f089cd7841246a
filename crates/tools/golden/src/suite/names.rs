//! What a suite calls its views. Goldens go by these names, so they must never change.

use std::collections::HashMap;

use gfxlens::{Camera, Input, InputSpec, Size, Title, ViewSet};
use gfxlens_scene::view::CAMERA;
use gfxlens_scene::view::Switch;

use super::{Entry, Subject};

/// Parts of names, of which a view's must contain one. Case does not matter, and `_` is like `-`.
pub(crate) struct Filters(Vec<String>);

fn folded(text: &str) -> String {
    text.to_lowercase().replace('_', "-")
}

impl Filters {
    pub(super) fn new(parts: &[String]) -> Self {
        Self(parts.iter().map(|part| folded(part)).collect())
    }

    pub(super) fn accept(&self, name: &str) -> bool {
        let name = folded(name);
        self.0.is_empty() || self.0.iter().any(|filter| name.contains(filter))
    }

    /// A filter with a slash rules out most tracks before they are loaded.
    pub(super) fn may_accept_in(&self, folder: &str) -> bool {
        let folder = folded(folder) + "/";
        let may_match = |filter: &String| filter.rfind('/').is_none_or(|slash| folder.contains(&filter[..=slash]));
        self.0.is_empty() || self.0.iter().any(may_match)
    }
}

impl Entry {
    /// The `name`, if it names one view. Otherwise it is a folder for many.
    pub(super) fn own_name(&self) -> Option<&str> {
        self.name.as_deref().filter(|_| self.views().is_none_or(|(_, views)| views.is_single()))
    }

    /// The folder of a level's views.
    pub(super) fn folder(&self, input: &Input, title: &Title) -> String {
        match &self.name {
            Some(name) if input.has_tracks() => format!("{name}/{}", title.folder),
            Some(name) => name.clone(),
            None => title.folder.clone(),
        }
    }

    /// Whether views of the two that have the same name are the same view.
    pub(super) fn names_views_like(&self, other: &Self) -> bool {
        // Such a name holds all that there is to say of its view.
        let is_spelt_out = |entry: &Self, views: &ViewSet| entry.own_name().is_none() && !views.has_fixed_camera();
        match (&self.subject, &other.subject) {
            (Subject::Views(input, views), Subject::Views(other_input, other_views)) => {
                let own_options = |views: &ViewSet| views.common.options.filtered(|key| !is_part_of_a_name(key));
                input == other_input
                    && is_spelt_out(self, views)
                    && is_spelt_out(other, other_views)
                    && own_options(views) == own_options(other_views)
            }
            _ => false,
        }
    }
}

/// Names the [rest](super::Role::Rest) of each level, which has one however many lines cover it.
#[derive(Default)]
pub(super) struct RestNames<'a> {
    /// By their own folder in lower case: the levels, each with the folder that its first line puts it in.
    levels: HashMap<String, Vec<(&'a InputSpec, Title, String)>>,
}

impl<'a> RestNames<'a> {
    /// Every level must be added, whatever the filters are.
    pub(super) fn add(&mut self, input: &'a InputSpec, title: &Title, folder: &str) {
        let namesakes = self.levels.entry(title.folder.to_lowercase()).or_default();
        if !namesakes.iter().any(|(known, its_title, _)| (*known, its_title) == (input, title)) {
            namesakes.push((input, title.clone(), folder.to_owned()));
        }
    }

    /// Such as `royal_raceway/the-rest`. Levels of one name go by the names of their lines, and then by number.
    pub(super) fn name(&self, input: &InputSpec, title: &Title, mirror: bool) -> String {
        let namesakes = self.levels.get(&title.folder.to_lowercase()).map_or(&[][..], Vec::as_slice);
        let index = namesakes.iter().position(|(known, its_title, _)| (*known, its_title) == (input, title));
        let (folder, earlier) = match index.filter(|_| namesakes.len() > 1) {
            Some(index) => {
                let folder = &namesakes[index].2;
                (folder, namesakes[..index].iter().filter(|(.., other)| other.eq_ignore_ascii_case(folder)).count())
            }
            None => (&title.folder, 0),
        };
        let number = if earlier == 0 { String::new() } else { format!("+{}", earlier + 1) };
        format!("{folder}/the-rest{number}{}", if mirror { "+mirror" } else { "" })
    }
}

/// Whether a name shows an option. An input's own options, such as `entry`, are not among those.
fn is_part_of_a_name(key: &gfxlens::Key) -> bool {
    gfxlens_scene::view::SHARED.contains(&key)
}

/// What sets views apart from the plain ones, such as `+mirror+tick30+640x480+vi-off`.
pub(super) fn suffix(input: &Input, views: &ViewSet) -> String {
    // A frame that is found in memory has a size of its own. Only `vi = "on"` shows in its name.
    let is_built = input.kind().takes(&CAMERA);
    let has_console_size = is_built && !matches!(views.common.camera, Camera::Map(_));
    let usual_vi = if is_built { Switch::On } else { Switch::Off };

    let mut parts = views.common.peculiarities();
    parts.extend(views.common.size.filter(|&size| !has_console_size || size != Size::CONSOLE).map(|it| it.to_string()));
    parts.extend(views.vi.filter(|&vi| vi != usual_vi).map(|vi| format!("vi-{vi}")));
    parts.iter().map(|part| format!("+{part}")).collect()
}
