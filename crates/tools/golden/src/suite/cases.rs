//! Opens the inputs, and gathers the views of all entries, each once and within the limits.

use std::collections::HashSet;
use std::collections::hash_map::{Entry as Slot, HashMap};
use std::path::Path;
use std::sync::Arc;

use gfxlens::{Files, Input, InputSpec, Level, Lists, Notes, RenderOptions, Size, Title, ViewSet, ViewSpec};
use gfxlens_scene::view::{CAMERA, LIST, WHOLE};
use rayon::prelude::*;

use super::case::{Case, Content, Role};
use super::coverage::Coverage;
use super::names::{Filters, RestNames, suffix};
use super::{Entry, Store, Subject, in_suite_terms};
use crate::Error;
use crate::base_rom::without_base_rom;
use crate::stored_name::StoredName;

/// Counted as they are written, so a view that two lines cover counts twice.
const MAX_VIEWS: usize = 50_000;
const MAX_TRACKS: usize = 1024;
/// All inputs are in memory at once.
const MAX_INPUT_MIB: u64 = 4096;

/// The views of some entries.
pub(crate) struct Cases {
    /// The rests come last.
    pub(crate) cases: Vec<Case>,
    pub(crate) notes: Notes,
    filters: Filters,
    coverage: Coverage,
}

/// A level to load: its input, its names, and whether it is mirrored.
type Wanted<'a> = (&'a InputSpec, Title, bool);
type Loaded = Result<Arc<dyn Level>, gfxlens::Error>;

impl Cases {
    /// `file` is where the entries were written, if a suite's file has them.
    pub(crate) fn of(entries: &[Entry], filters: &[String], file: Option<&Path>, files: &Files) -> Result<Self, Error> {
        let (notes, coverage) = Default::default();
        let cases = Self { cases: Vec::new(), notes, filters: Filters::new(filters), coverage };
        let mut gatherer = Gatherer {
            file,
            inputs: HashMap::new(),
            known: HashMap::new(),
            rests: RestNames::default(),
            written: 0,
            found: cases,
        };
        gatherer.check_size(entries)?;
        let wanted = entries.iter().map(|entry| gatherer.open(entry, files)).collect::<Result<Vec<_>, _>>()?;
        let levels = gatherer.load(entries, &wanted)?;
        for (entry, wanted) in entries.iter().zip(&wanted) {
            match &entry.subject {
                Subject::Scene(scene) => {
                    let name = entry.name.clone().unwrap_or_default();
                    gatherer.add(entry, name.clone(), &name, Role::View, Content::Scene(scene.clone()))?;
                }
                Subject::Views(_, views) => {
                    for level in wanted {
                        gatherer.add_views(entry, views, level, &levels[level])?;
                    }
                }
            }
        }

        let mut found = gatherer.found;
        // Whether a filter would match a view of a broken track cannot be known.
        found.cases.retain(|case| case.is_broken() || found.filters.accept(&case.name));
        for filter in filters {
            let alone = Filters::new(std::slice::from_ref(filter));
            if !found.cases.iter().any(|case| case.is_broken() || alone.accept(&case.name)) {
                return Err(Error::NoMatch(filter.clone()));
            }
        }
        found.cases.sort_by_key(|case| case.role == Role::Rest);
        Ok(found)
    }

    /// Whether a golden that no view uses is of one that the entries and the filters ask for, and the input has lost.
    pub(crate) fn has_lost(&self, golden: &StoredName) -> bool {
        self.coverage.would_cover(golden) && self.filters.accept(&golden.to_string())
    }
}

struct Gatherer<'a> {
    file: Option<&'a Path>,
    inputs: HashMap<&'a InputSpec, Input>,
    /// The index of each case, and the entry that it came from.
    known: HashMap<StoredName, (usize, &'a Entry)>,
    rests: RestNames<'a>,
    written: usize,
    found: Cases,
}

impl<'a> Gatherer<'a> {
    fn blame(&self, entry: &Entry, problem: impl ToString) -> Error {
        match self.file {
            Some(file) => Error::in_file(file, entry.line, in_suite_terms(&problem.to_string())),
            None => Error::InView(problem.to_string()),
        }
    }

    fn past_limit(&self, entry: &Entry, limit: impl ToString, unit: &str) -> Error {
        self.blame(entry, format!("this goes past a suite's limit of {} {unit}; split it", limit.to_string()))
    }

    fn check_size(&self, entries: &[Entry]) -> Result<(), Error> {
        let (mut opened, mut bytes) = (HashSet::new(), 0_u64);
        for entry in entries {
            let Some((input, views)) = entry.views() else { continue };
            let mut paths: Vec<_> = views.common.options.all_paths().collect();
            if opened.insert(input) {
                paths.extend(input.named_paths());
            }
            bytes += paths.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum::<u64>();
            if bytes > MAX_INPUT_MIB << 20 {
                return Err(self.past_limit(entry, MAX_INPUT_MIB, "MiB of input files"));
            }
        }
        Ok(())
    }

    /// Opens an entry's input, and gives the levels that the filters may want.
    fn open(&mut self, entry: &'a Entry, files: &Files) -> Result<Vec<Wanted<'a>>, Error> {
        let Some((spec, views)) = entry.views() else { return Ok(Vec::new()) };
        if !self.inputs.contains_key(spec) {
            let input = without_base_rom(spec, &mut self.found.notes).and_then(|spec| spec.open(files));
            let input = input.map_err(|error| self.blame(entry, error))?;
            self.inputs.insert(spec, input);
        }
        let (input, mut views) = (&self.inputs[spec], views.clone());
        // Version 1 of a suite lets a model have `whole`, which shows only in the names of its goldens.
        if self.file.is_some() && input.kind().takes(&LIST) {
            views.common.options = views.common.options.filtered(|key| *key != WHOLE);
        }
        let mut wanted = Vec::new();
        for title in input.titles(&views).map_err(|error| self.blame(entry, error))? {
            let (folder, filters) = (entry.folder(input, &title), &self.found.filters);
            let may_match = entry.own_name().map_or(filters.may_accept_in(&folder), |name| filters.accept(name));
            if has_rest(input, &views) {
                self.rests.add(spec, &title, &folder);
            }
            if may_match || !input.has_tracks() {
                wanted.push((spec, title, views.mirror));
            }
            self.found.coverage.add_track(&folder);
        }
        Ok(wanted)
    }

    /// Loads each level once, on rayon's threads.
    fn load<'w>(
        &self,
        entries: &[Entry],
        wanted: &'w [Vec<Wanted<'a>>],
    ) -> Result<HashMap<&'w Wanted<'a>, Loaded>, Error> {
        let mut tracks = HashSet::new();
        for (entry, wanted) in entries.iter().zip(wanted) {
            tracks.extend(wanted.iter().filter(|(input, ..)| self.inputs[input].has_tracks()));
            if tracks.len() > MAX_TRACKS {
                return Err(self.past_limit(entry, MAX_TRACKS, "tracks"));
            }
        }
        let (inputs, distinct) = (&self.inputs, Vec::from_iter(wanted.iter().flatten().collect::<HashSet<_>>()));
        let load = |level @ (input, title, mirror): &'w Wanted<'a>| (level, inputs[input].load(title, *mirror));
        Ok(distinct.into_par_iter().with_max_len(1).map(load).collect())
    }

    fn add_views(&mut self, entry: &'a Entry, set: &ViewSet, wanted: &Wanted, level: &Loaded) -> Result<(), Error> {
        let (spec, title, _) = wanted;
        let input = &self.inputs[spec];
        let (folder, suffix, has_tracks) = (entry.folder(input, title), suffix(input, set), input.has_tracks());
        let named = |usual: String| entry.own_name().map_or_else(|| usual + &suffix, str::to_owned);
        let scope = format!("{} {}", spec.path.display(), title.id);
        let level = match level {
            Ok(level) => level,
            Err(error) => {
                return self.add(entry, named(folder), &scope, Role::View, Content::Broken(error.to_string()));
            }
        };
        self.found.notes.merge(&level.notes());
        let views = set.views_of(&**level);
        let is_named_alone = !has_tracks && entry.name.is_some() && views.len() == 1;
        let name_of =
            |view: &ViewSpec| named(if is_named_alone { folder.clone() } else { level.view_name(&folder, view) });
        let has_rest = has_rest(input, set);
        let mut views: Vec<_> = views.into_iter().map(|view| (name_of(&view), Role::View, view)).collect();
        let has_named_lists = matches!(set.common.lists, Lists::Named(_));
        if set.has_every_camera() && !(has_tracks && has_named_lists) {
            for (name, camera) in level.further_cameras() {
                views.push((
                    named(format!("{folder}/{name}")),
                    Role::FurtherView,
                    ViewSpec { camera, ..set.common.clone() },
                ));
            }
        }
        for (name, role, view) in views {
            // A track's frames are many, and are built as they are drawn. What else fails is the fault of the line.
            let scene =
                (!has_tracks).then(|| level.scene(&view)).transpose().map_err(|error| self.blame(entry, error))?;
            self.add(entry, name, &scope, role, Content::View(level.clone(), view, scene.map(Box::new)))?;
        }
        if has_rest {
            let name = self.rests.name(spec, title, set.mirror);
            self.add(entry, name, &scope, Role::Rest, Content::Rest(level.clone()))?;
        }
        Ok(())
    }

    fn case(&self, entry: &Entry, name: String, scope: &str, role: Role, content: Content) -> Result<Case, Error> {
        let key = StoredName::of_name(&name).map_err(|problem| self.blame(entry, problem))?;
        let size = match &content {
            Content::View(_, _, Some(scene)) | Content::Scene(scene) => scene.size(),
            Content::View(level, view, None) => view.picture_size(&**level).ok(),
            Content::Rest(_) | Content::Broken(_) => None,
        };
        let (size, options) = (size.unwrap_or(Size::CONSOLE), entry.views().map(|(_, set)| set.into()));
        let (scope, options): (_, RenderOptions) = (scope.to_owned(), options.unwrap_or_default());
        let store = if role == Role::Rest { Store::Hashes } else { entry.store };
        Ok(Case { name, key, scope, role, store, compare: entry.compare, size, options, content })
    }

    fn add(&mut self, entry: &'a Entry, name: String, scope: &str, role: Role, content: Content) -> Result<(), Error> {
        self.written += usize::from(role != Role::Rest);
        if self.written > MAX_VIEWS {
            return Err(self.past_limit(entry, MAX_VIEWS, "views"));
        }
        let case = self.case(entry, name, scope, role, content)?;
        match (&case.content, entry.views()) {
            (Content::View(_, _, Some(scene)) | Content::Scene(scene), _) => self.found.notes.merge(scene.notes()),
            (Content::View(_, _, None), Some((_, set))) => self.found.coverage.add_view(&case.key, set),
            _ => {}
        }
        let (index, other) = match self.known.entry(case.key.clone()) {
            Slot::Occupied(slot) => *slot.get(),
            Slot::Vacant(slot) => {
                slot.insert((self.found.cases.len(), entry));
                self.found.cases.push(case);
                return Ok(());
            }
        };
        let first = &mut self.found.cases[index];
        (first.store, first.compare) = (first.store.max(case.store), first.compare.max(case.compare));
        let are_rests = first.role == Role::Rest && case.role == Role::Rest;
        // A save state's name does not show `vi = "off"`, though its picture does.
        let is_of_a_state =
            matches!(&case.content, Content::View(_, _, Some(scene)) if scene.video_filters().is_some());
        let has_other_video = is_of_a_state && first.options.video != case.options.video;
        let is_the_same = first.name == case.name && entry.names_views_like(other) && !has_other_video;
        if !case.is_broken() && !are_rests && !is_the_same {
            let problem = collision(&case.name, &first.name, other.line);
            return Err(self.blame(entry, problem));
        }
        Ok(())
    }
}

/// A frame that is found in memory is all that there is, and whoever names lists asks for no more.
fn has_rest(input: &Input, views: &ViewSet) -> bool {
    input.kind().takes(&CAMERA) && !matches!(views.common.lists, Lists::Named(_))
}

fn collision(name: &str, other: &str, line: usize) -> String {
    let place = if line == 0 { String::new() } else { format!(" on line {line}") };
    let reason = if name == other { "" } else { ", on a file system that ignores case" };
    format!("the view `{name}` would share its golden with `{other}`{place}{reason}; give one of them another `name`")
}
