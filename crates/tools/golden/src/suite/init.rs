//! Writes a first suite.

use std::ffi::OsString;
use std::path::Path;

use gfxlens::{Files, Form, InputSpec, Key, ViewSet};
use gfxlens_scene::view::FACING;
use toml::Value;

use super::{Store, Suite, file_at};
use crate::Error;
use crate::format::{SUITE_VERSION, relative_path};

const MORE_OF_A_TRACK: &str = r#"
  # A view also takes mirror, tick, size and vi, or a free camera:
  # { section = "1-3", facing = "n", mirror = true, size = "640x480" },
  # { name = "overview", eye = [0, 900, 900], look_at = [0, 0, 0] },"#;
const MORE_OF_A_MODEL: &str = r#"
  # A view also takes list, size and vi, and another camera:
  # { name = "top", list = "hull,sails", orbit = [30, 80], size = "640x480" },
  # { name = "deck", eye = [0, 90, 200], look_at = [0, 0, 0] },"#;

impl Suite {
    /// Writes a suite that covers every view of an input, and loads it. `views` may name tracks, or what to run in a
    /// memory image. It never replaces a file.
    pub fn init(path: &Path, input: &InputSpec, views: &ViewSet, store: Store) -> Result<Self, Error> {
        let (path, files) = (file_at(path), Files::default());
        if path.symlink_metadata().is_ok() {
            return Err(Error::SuiteExists(path));
        }
        let opened = input.open(&files)?;
        opened.titles(views)?;
        if !opened.has_tracks() {
            opened.level(views)?.scene(&views.single()?)?;
        }

        let base = path.parent().unwrap_or(&path);
        let setting = |(key, values): (&Key, &[OsString])| format!("{} = {}", key.name, value_of(key, values, base));
        let mut view: Vec<_> = views.common.options.iter().map(setting).collect();
        let mut hints = "";
        if opened.has_tracks() {
            if view.is_empty() {
                view.push(r#"track = "all""#.to_owned());
            }
            view.push(r#"section = "all", facing = "all""#.to_owned());
            hints = MORE_OF_A_TRACK;
        } else if opened.kind().takes(&FACING) {
            view.push(r#"facing = "all""#.to_owned());
            hints = MORE_OF_A_MODEL;
        } else if view.is_empty() {
            view.push(r#"name = "frame""#.to_owned());
        }
        let view = view.join(", ");
        let opened_with: String = input.options.iter().map(|option| setting(option) + "\n").collect();
        let input = if input.is_demo() { Value::from(InputSpec::DEMO) } else { path_value(&input.path, base) };
        let store = match store {
            Store::Png => r#""png" # or "hashes", if you may not commit pictures of the game"#,
            Store::Hashes => r#""hashes" # or "png", to see which pixels change"#,
        };
        let text = format!(
            "# `gfxlens test` checks these views, and `gfxlens test --update` accepts them. Paths start at this file.\n\
             version = {SUITE_VERSION}\ninput = {input}\n{opened_with}goldens = \"goldens\"\nstore = {store}\n\n\
             views = [\n  {{ {view} }},{hints}\n]\n"
        );
        files.write(&path, text.as_bytes())?;
        Self::load(path)
    }
}

fn value_of(key: &Key, values: &[OsString], base: &Path) -> Value {
    let value = |text: &OsString| match key.form {
        Form::Flag => Value::from(text == "true"),
        Form::Path => path_value(text.as_ref(), base),
        Form::Text | Form::Numbers | Form::Address => Value::from(&*text.to_string_lossy()),
    };
    match values {
        [only] if key.is_view || !key.repeats => value(only),
        _ => Value::Array(values.iter().map(value).collect()),
    }
}

fn path_value(path: &Path, base: &Path) -> Value {
    match relative_path(path, base) {
        relative if relative == InputSpec::DEMO => Value::from(format!("./{relative}")),
        relative => Value::from(relative),
    }
}
