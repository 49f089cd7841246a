//! A suite's goldens on disk, and the rules that keep an update from destroying anything else.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use gfxlens::{Files, RgbaImage};
use gfxlens_files::{FolderLock, remove_abandoned};
use xxhash_rust::xxh3::xxh3_64;

use super::hashes::{self, Hashes, Png, Record};
use super::manifest::{self, Manifest};
use super::write_text;
use crate::format::{read_bytes, relative_path};
use crate::pixels::{MAX_PIXELS, PixelHash, decode_png};
use crate::stored_name::StoredName;
use crate::suite::{Case, Cases};
use crate::{Error, Orphan, Store, Suite};

/// A golden may be larger than its view if the view has changed, but only by this factor, or up to this many pixels.
const MAX_GROWTH: u64 = 4;
const ALWAYS_READ_PIXELS: u64 = 1 << 22;

pub(crate) struct Goldens<'a> {
    suite: &'a Suite,
    /// What writes them, and knows the inputs that none may replace.
    files: &'a Files,
    hashes: Hashes,
    /// Read only when something needs it. If it cannot be, it is empty, and comes with the reason.
    manifest: OnceLock<(Manifest, Option<Error>)>,
    /// The PNGs that other suites keep in this folder, with their hash files. Only known when writing.
    claimed: HashMap<StoredName, PathBuf>,
    /// Makes other writers wait.
    _lock: Option<FolderLock>,
}

/// A view's golden, set against its actual pixels.
pub(crate) enum Expected {
    /// With its line of the hash file as that should be.
    Same(Record),
    Missing,
    Different(PixelHash, Option<RgbaImage>),
}

fn file_of(suite: &Suite, extension: &str) -> PathBuf {
    suite.folder.join(format!("{}.{extension}", suite.stem))
}

/// The suite file that a hash file names, if it is still there. If not, it has been moved or given up.
fn living_owner(hashes: &Hashes, folder: &Path) -> Option<PathBuf> {
    folder.join(hashes.owner.as_ref()?).canonicalize().ok()
}

impl<'a> Goldens<'a> {
    pub(crate) fn open(suite: &'a Suite, files: &'a Files, writes: bool) -> Result<Self, Error> {
        let (folder, path) = (&suite.folder, file_of(suite, hashes::EXTENSION));
        for path in [folder, &path, &file_of(suite, manifest::EXTENSION)] {
            suite.check_path(path)?;
        }
        let lock = if writes { Some(FolderLock::acquire(folder)?) } else { None };
        let hashes = Hashes::load(&path)?;
        let own_file = suite.path.as_ref().and_then(|path| path.canonicalize().ok());
        if let Some(owner) = living_owner(&hashes, folder).filter(|owner| writes && Some(owner) != own_file.as_ref()) {
            return Err(Error::OtherSuite { path, owner });
        }
        let mut goldens =
            Self { suite, files, hashes, manifest: OnceLock::new(), claimed: HashMap::new(), _lock: lock };
        if writes {
            goldens.hashes.owner = suite.path.as_ref().map(|path| relative_path(path, folder));
            goldens.find_claims(&path)?;
            goldens.remove_leftovers();
            let (manifest, problem) = goldens.read_manifest();
            if let Some(newer @ Error::NewerFormat { .. }) = problem {
                return Err(newer);
            }
            goldens.manifest = (manifest, problem).into();
        }
        Ok(goldens)
    }

    /// An update that was killed has left temporary files, beside its text files or the PNGs that it had reserved.
    fn remove_leftovers(&self) {
        let folders: HashSet<_> = self.paths().filter_map(|path| Some(path.parent()?.to_owned())).collect();
        for folder in folders.iter().filter(|folder| self.suite.check_path(folder).is_ok()) {
            remove_abandoned(folder);
        }
    }

    /// The files that the suite keeps.
    pub(crate) fn paths(&self) -> impl Iterator<Item = PathBuf> {
        let texts = [hashes::EXTENSION, manifest::EXTENSION].map(|extension| file_of(self.suite, extension));
        self.hashes.pngs().map(|key| key.png_in(&self.suite.folder)).chain(texts)
    }

    fn find_claims(&mut self, own: &Path) -> Result<(), Error> {
        let folder = &self.suite.folder;
        let paths = fs::read_dir(folder).map_err(gfxlens_files::Error::reading(folder))?.flatten().map(|it| it.path());
        for path in paths.filter(|path| path != own && path.extension().is_some_and(|it| it == hashes::EXTENSION)) {
            // A file that cannot be read claims nothing; its PNGs are still safe, as they are not in our own.
            let Ok(other) = self.suite.check_path(&path).and_then(|()| Hashes::load(&path)) else { continue };
            if other.owner.is_none() || living_owner(&other, folder).is_some() {
                self.claimed.extend(other.pngs().map(|key| (key.clone(), path.clone())));
            }
        }
        Ok(())
    }

    fn read_manifest(&self) -> (Manifest, Option<Error>) {
        match Manifest::load(&file_of(self.suite, manifest::EXTENSION)) {
            Ok(manifest) => (manifest, None),
            Err(problem) => (Manifest::default(), Some(problem)),
        }
    }

    pub(crate) fn manifest(&self) -> &Manifest {
        &self.manifest.get_or_init(|| self.read_manifest()).0
    }

    /// Why the manifest was of no use, if it was needed.
    pub(crate) fn manifest_problem(&self) -> Option<&Error> {
        self.manifest.get()?.1.as_ref()
    }

    pub(crate) fn has_no_fingerprints(&self) -> bool {
        self.hashes.records.values().all(|record| record.fingerprint.is_none())
    }

    /// Whether a view has a picture or a hash of one.
    pub(crate) fn has(&self, case: &Case) -> bool {
        self.record(&case.key).pixels.is_some()
            || case.store == Store::Png && case.key.png_in(&self.suite.folder).exists()
    }

    pub(crate) fn record(&self, key: &StoredName) -> Record {
        self.hashes.records.get(key).copied().unwrap_or_default()
    }

    fn png_of(&self, key: &StoredName) -> Result<PathBuf, Error> {
        let path = key.png_in(&self.suite.folder);
        self.suite.check_path(&path).map(|()| path)
    }

    pub(crate) fn expect(&self, case: &Case, picture: &RgbaImage) -> Result<Expected, Error> {
        let (record, actual) = (self.record(&case.key), PixelHash::of(picture));
        if case.store == Store::Hashes {
            return Ok(match record.pixels {
                None => Expected::Missing,
                Some(pixels) if pixels == actual => Expected::Same(record),
                Some(pixels) => Expected::Different(pixels, None),
            });
        }
        let path = self.png_of(&case.key)?;
        let Some(bytes) = read_bytes(&path)? else { return Ok(Expected::Missing) };
        let matching = Record { pixels: Some(actual), png: Png::Written(xxh3_64(&bytes)), ..record };
        if record == matching {
            return Ok(Expected::Same(matching));
        }
        let max_pixels = (picture.pixels().len() as u64 * MAX_GROWTH).clamp(ALWAYS_READ_PIXELS, MAX_PIXELS);
        let image = decode_png(&path, &bytes, max_pixels)?.into_rgba8();
        let pixels = PixelHash::of(&image);
        Ok(if pixels == actual { Expected::Same(matching) } else { Expected::Different(pixels, Some(image)) })
    }

    /// Notes which PNGs an update will create before it does, so that they are still ours if it is cut off.
    pub(crate) fn reserve(&mut self, cases: &[Case]) -> Result<(), Error> {
        let mut reserved = false;
        for case in cases.iter().filter(|case| case.store == Store::Png && !case.is_broken()) {
            let is_free = self.record(&case.key).png == Png::Absent && !self.claimed.contains_key(&case.key);
            if is_free && case.key.png_in(&self.suite.folder).symlink_metadata().is_err() {
                self.hashes.records.entry(case.key.clone()).or_default().png = Png::Reserved;
                reserved = true;
            }
        }
        if reserved { self.save_hashes() } else { Ok(()) }
    }

    /// Refuses a view whose PNG another suite keeps.
    pub(crate) fn ensure_unclaimed(&self, case: &Case) -> Result<(), Error> {
        match self.claimed.get(&case.key).filter(|_| case.store == Store::Png) {
            Some(other) => Err(Error::InView(format!(
                "the suite of {} keeps a PNG of this name; \
                 give the view a `name`, or the suite its own `goldens` folder",
                other.display()
            ))),
            None => Ok(()),
        }
    }

    /// Writes a view's PNG if it keeps one, and gives its line for the hash file.
    pub(crate) fn accept(&self, case: &Case, image: &RgbaImage) -> Result<Record, Error> {
        let mut png = self.record(&case.key).png;
        if case.store == Store::Png {
            let path = self.png_of(&case.key)?;
            if png == Png::Absent {
                let problem =
                    format!("this suite did not write {}, and will not replace it; move it away", path.display());
                return Err(Error::InView(problem));
            }
            let bytes = gfxlens::encode_png(image);
            self.files.write(&path, &bytes)?;
            png = Png::Written(xxh3_64(&bytes));
        }
        Ok(Record { pixels: Some(PixelHash::of(image)), fingerprint: None, png })
    }

    /// Takes in the lines of an update, and gives up the reservations that came to nothing.
    pub(crate) fn record_all(&mut self, records: impl Iterator<Item = (StoredName, Record)>) {
        self.hashes.records.extend(records);
        self.hashes.records.retain(|key, record| {
            if record.png == Png::Reserved && !key.png_in(&self.suite.folder).exists() {
                record.png = Png::Absent;
            }
            *record != Record::default()
        });
    }

    /// The goldens of views that the suite asks for, and its inputs have lost.
    pub(crate) fn lost(&self, cases: &Cases) -> Vec<StoredName> {
        let used: HashSet<_> = cases.cases.iter().map(|case| &case.key).collect();
        let unused = self.hashes.records.iter().filter(|(key, record)| record.pixels.is_some() && !used.contains(key));
        unused.map(|(key, _)| key.clone()).filter(|key| cases.has_lost(key)).collect()
    }

    /// Accepts the loss of a view. Its PNG stays, as an orphan.
    pub(crate) fn forget(&mut self, key: &StoredName) {
        match self.record(key).png {
            Png::Absent => self.hashes.records.remove(key),
            png => self.hashes.records.insert(key.clone(), Record { png, ..Record::default() }),
        };
    }

    /// Finds the goldens that none of the suite's views uses, and with `prune` removes those that are safe to remove.
    pub(crate) fn orphans(&mut self, cases: &Cases, prune: bool, notes: &mut Vec<String>) -> Vec<Orphan> {
        let lost: HashSet<_> = self.lost(cases).into_iter().collect();
        let stores: HashMap<_, _> = cases.cases.iter().map(|case| (&case.key, case.store)).collect();
        let mut orphans = Vec::new();
        for (key, record) in self.hashes.records.clone() {
            let (is_used, has_png) = (stores.contains_key(&key), record.png != Png::Absent);
            if lost.contains(&key) || is_used && (!has_png || stores[&key] == Store::Png) {
                continue;
            }
            // The views of its level are orphans too, and listing those is enough.
            if record.is_of_a_rest() {
                if prune {
                    self.hashes.records.remove(&key);
                }
                continue;
            }
            let mut removed = prune;
            if prune
                && has_png
                && let Err(reason) = self.remove_png(&key, record)
            {
                notes.push(reason);
                removed = false;
            }
            orphans.push(Orphan { name: format!("{key}{}", if has_png { ".png" } else { "" }), removed });
            if removed && is_used {
                self.hashes.records.insert(key, Record { png: Png::Absent, ..record });
            } else if removed {
                self.hashes.records.remove(&key);
            }
        }
        orphans
    }

    fn remove_png(&self, key: &StoredName, record: Record) -> Result<(), String> {
        let path = self.png_of(key).map_err(|error| error.to_string())?;
        let bytes = read_bytes(&path).map_err(|error| error.to_string())?;
        let Some(bytes) = bytes.filter(|_| !self.claimed.contains_key(key)) else { return Ok(()) };
        let pixels = || decode_png(&path, &bytes, MAX_PIXELS).ok().map(|image| PixelHash::of(&image.into_rgba8()));
        let has_our_pixels = || record.pixels.is_some() && record.pixels == pixels();
        if record.png != Png::Written(xxh3_64(&bytes)) && !has_our_pixels() {
            return Err(format!("{} is not the picture that this suite recorded, so it stays", path.display()));
        }
        self.files.remove(&path).map_err(|error| error.to_string())?;
        // Removing fails, as it should, at the first folder that holds anything else.
        for folder in path.ancestors().skip(1) {
            if folder == self.suite.folder || fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    fn save_hashes(&self) -> Result<(), Error> {
        write_text(self.files, &file_of(self.suite, hashes::EXTENSION), &self.hashes.to_string())
    }

    /// Writes the hash file, and the part of `manifest` that is about its views.
    pub(crate) fn save(&self, manifest: Option<Manifest>) -> Result<(), Error> {
        self.save_hashes()?;
        let Some(mut manifest) = manifest else { return Ok(()) };
        manifest.retain(|key| self.hashes.records.get(key).copied());
        write_text(self.files, &file_of(self.suite, manifest::EXTENSION), &manifest.to_string())
    }
}
