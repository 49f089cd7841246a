//! An outcome as text, as JUnit XML, and as a page that opens from disk.

mod close_up;
mod junit;
mod page;
mod text;

use std::fs;
use std::path::{Path, PathBuf};

use gfxlens::{Files, Renderer, RgbaImage, encode_png};
use gfxlens_files::paths::resolve;

use crate::explain::{self, Evidence};
use crate::format::read_bytes;
use crate::pixels::highlight;
use crate::suite::{Case, ensure_no_link_leads_out};
use crate::{Error, Finding, Outcome, ViewOutcome, Watch};

const PAGE: &str = "index.html";
/// The pictures go by number, so that no name from an input becomes part of a path.
const PICTURES: &str = "gfxlens-pictures";
const KINDS: [&str; 3] = ["expected", "actual", "difference"];
/// The kind of a picture that goes by the number of a finding.
const CLOSE_UP: &str = "close-up";
/// Each draws a whole level, and nobody reads further.
const MAX_CLOSE_UPS: usize = 100;

/// For HTML and XML, in an element or between double quotes. XML has no way to write most control characters, nor the
/// last two of the first plane.
fn escaped(text: &str) -> String {
    let is_unwritable = |it: char| it.is_control() && !"\n\t".contains(it) || matches!(it, '\u{FFFE}' | '\u{FFFF}');
    html_escape::encode_double_quoted_attribute(&text.replace(is_unwritable, "\u{FFFD}")).into_owned()
}

fn picture(index: usize, kind: &str) -> String {
    format!("{PICTURES}/{index}-{kind}.{}", if page::has_read_out(kind) { "js" } else { "png" })
}

fn is_picture_of_ours(name: &str) -> bool {
    let parts = name.strip_suffix(".png").or(name.strip_suffix(".js")).and_then(|stem| stem.split_once('-'));
    parts.is_some_and(|(number, kind)| number.parse::<usize>().is_ok() && (KINDS.contains(&kind) || kind == CLOSE_UP))
}

impl Watch<'_> {
    /// Removes the page and the JUnit file of an earlier run, so that neither stands for a run that ends early. Call it
    /// before anything that can fail. Both are known by their content, and any other file stays.
    pub fn clear(&self) -> Result<(), Error> {
        let junit = self.junit.map_or(Ok(()), clear_junit);
        let page = self.report.map_or(Ok(()), clear_page);
        junit.and(page)
    }

    /// Where the report's page goes, if there is to be one.
    pub fn page(&self) -> Option<PathBuf> {
        Some(self.report?.join(PAGE))
    }
}

fn clear_junit(path: &Path) -> Result<(), Error> {
    ensure_no_link_leads_out(path)?;
    if junit::is_ours(path) {
        Files::default().remove(&resolve(path))?;
    }
    Ok(())
}

fn clear_page(folder: &Path) -> Result<(), Error> {
    let page = folder.join(PAGE);
    ensure_no_link_leads_out(&page)?;
    ensure_no_link_leads_out(&folder.join(PICTURES))?;
    match read_bytes(&page)? {
        Some(bytes) if !String::from_utf8_lossy(&bytes).contains(page::GENERATOR) => Err(Error::ForeignReport(page)),
        Some(_) => Ok(Files::default().remove(&resolve(&page))?),
        None => Ok(()),
    }
}

/// The files that a run writes about itself. Pictures go to disk as they come, so that memory does not grow with the
/// failures.
pub(crate) struct Reports<'a> {
    watch: Watch<'a>,
    files: Files,
}

impl<'a> Reports<'a> {
    /// Clears away those of an earlier run, and nothing else. `inputs` must have read all that the run reads.
    pub(crate) fn start(watch: Watch<'a>, inputs: &Files) -> Result<Self, Error> {
        let files = Files::default();
        files.protect_inputs_of(inputs);
        watch.clear()?;
        if let Some(junit) = watch.junit {
            files.check_output(junit)?;
            if junit::is_other_data(junit) {
                return Err(Error::ForeignJunit(junit.to_owned()));
            }
        }
        if let Some(folder) = watch.report {
            let pictures = folder.join(PICTURES);
            for file in fs::read_dir(&pictures).into_iter().flatten().flatten() {
                if file.file_name().to_str().is_some_and(is_picture_of_ours) {
                    files.remove(&file.path())?;
                }
            }
            gfxlens_files::remove_abandoned(folder);
            gfxlens_files::remove_abandoned(&pictures);
        }
        Ok(Self { watch, files })
    }

    /// Keeps what is still to be written from replacing a file.
    pub(crate) fn protect(&self, path: &Path) {
        self.files.protect(path);
    }

    /// Stores the pictures of the view with this index if there is to be a page, and says which it has.
    pub(crate) fn add_pictures(
        &self,
        index: usize,
        expected: Option<&RgbaImage>,
        actual: Option<&RgbaImage>,
    ) -> Result<(bool, bool), Error> {
        let Some(folder) = self.watch.report else { return Ok((false, false)) };
        let difference = expected.zip(actual).map(|(expected, actual)| highlight(expected, actual));
        for (kind, image) in KINDS.into_iter().zip([expected, actual, difference.as_ref()]) {
            if let Some(image) = image {
                self.files.write(&folder.join(picture(index, kind)), &page::picture_file(kind, encode_png(image)))?;
            }
        }
        Ok((expected.is_some(), actual.is_some()))
    }

    /// The findings, with their close-ups if there is to be a page. The three slices are parallel.
    pub(crate) fn findings(
        &self,
        renderer: &Renderer,
        cases: &[&Case],
        views: &mut [ViewOutcome],
        evidence: &[Evidence],
    ) -> Result<Vec<Finding>, Error> {
        let findings: Vec<_> = explain::findings(views, evidence).into_iter().enumerate().collect();
        renderer.try_map(&findings, close_up::size(), |renderer, (index, (finding, focus, view))| {
            let mut finding = finding.clone();
            if let Some(folder) = self.watch.report.filter(|_| *index < MAX_CLOSE_UPS)
                && let Some(image) = close_up::draw(renderer, cases[*view], focus)
            {
                let path = finding.close_up.insert(picture(*index, CLOSE_UP));
                self.files.write(&folder.join(path), &encode_png(&image))?;
            }
            Ok(finding)
        })
    }

    /// Writes the page and the JUnit file, and hands the outcome back.
    pub(crate) fn finish(self, outcome: Outcome) -> Result<Outcome, Error> {
        // It goes first, as it may yet be refused, and then no page says that the run passed.
        if let Some(junit) = self.watch.junit {
            self.files.write(junit, outcome.junit().as_bytes())?;
            self.files.protect(junit);
        }
        if let Some(path) = self.watch.page() {
            self.files.write(&path, outcome.html().as_bytes())?;
        }
        Ok(outcome)
    }
}
