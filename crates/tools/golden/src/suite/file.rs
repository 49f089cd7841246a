//! Reads `gfxlens.toml`. Its keys are the options of the one grammar, and a few of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gfxlens::{Form, InputSpec, Key, Options, SegmentedAddr, ViewSet};
use gfxlens_scene::text::{did_you_mean, joined};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::{Spanned, Value};

use super::fence::Fence;
use super::{Entry, Subject, Suite, file_stem, in_suite_terms};
use crate::Error;
use crate::format::{SUITE_VERSION, check_version, read_text};

const DEFAULT_FOLDER: &str = "goldens";
const MAX_MIB: u64 = 1;
/// The keys that are no options: those atop the file, and those of a view.
const TOP_KEYS: [&str; 6] = ["version", "input", "goldens", "store", "compare", "views"];
const VIEW_KEYS: [&str; 4] = ["name", "input", "store", "compare"];

type Table = BTreeMap<Spanned<String>, Value>;

/// Read first, because a newer file may have keys that this version does not know.
#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u64>>,
}

#[derive(Deserialize)]
struct Views {
    #[serde(default)]
    views: Vec<Spanned<View>>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct View(Table);

struct File<'a> {
    path: &'a Path,
    /// Where its paths start.
    base: &'a Path,
    text: String,
    line_breaks: Vec<usize>,
    keys: Vec<&'static Key>,
}

pub(super) fn load(path: &Path) -> Result<Suite, Error> {
    let base = path.parent().unwrap_or(path);
    let fence = Fence::around(base);
    if let Err(Error::Outside { path, real, .. }) = fence.check(path) {
        return Err(Error::LinkOut { path, real });
    }
    let text = read_text(path, MAX_MIB)?.ok_or_else(|| Error::NoSuite(path.to_owned()))?;
    let line_breaks = text.match_indices('\n').map(|(at, _)| at).collect();
    let file = File { path, base, text, line_breaks, keys: gfxlens::keys() };
    if let Some(version) = file.parse::<Versioned>()?.version {
        check_version(path, file.line_of(&version), version.into_inner(), SUITE_VERSION)?;
    }
    let top: Table = file.parse()?;
    let inherited = file.options(&top, &TOP_KEYS, |key| !key.is_view)?;
    let views = file.parse::<Views>()?.views;
    if views.is_empty() {
        let example = r#"views = [{ track = "all", section = "all", facing = "all" }]"#;
        return Err(Error::in_file(path, 1, format!("the suite has no views; add a line such as {example}")));
    }
    let goldens: Option<String> = file.value(&top, "goldens")?;
    Ok(Suite {
        entries: views.iter().map(|view| file.entry(view, &top, &inherited)).collect::<Result<_, _>>()?,
        path: Some(path.to_owned()),
        fence: Some(fence),
        stem: file_stem(&path.file_stem().unwrap_or_default().to_string_lossy()),
        folder: file.path_of(goldens.as_deref().unwrap_or(DEFAULT_FOLDER)),
    })
}

/// The key of a table that holds an option: `model` for `model.cull`.
fn outer_name(key: &Key) -> &'static str {
    key.table().unwrap_or(key.name)
}

impl File<'_> {
    fn line_at(&self, offset: usize) -> usize {
        1 + self.line_breaks.partition_point(|&at| at < offset)
    }

    fn line_of<T>(&self, spanned: &Spanned<T>) -> usize {
        self.line_at(spanned.span().start)
    }

    fn refusal<T>(&self, at: &Spanned<T>, problem: impl ToString) -> Error {
        Error::in_file(self.path, self.line_of(at), in_suite_terms(&problem.to_string()))
    }

    fn parse<T: DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(&self.text).map_err(|error| {
            let problem = error.message().trim().replace("a map", r#"a table such as { section = 3, facing = "n" }"#);
            Error::in_file(self.path, self.line_at(error.span().map_or(0, |span| span.start)), problem)
        })
    }

    /// One of a table's keys that is no option.
    fn value<T: DeserializeOwned>(&self, table: &Table, name: &str) -> Result<Option<T>, Error> {
        let Some((name, value)) = table.get_key_value(name) else { return Ok(None) };
        let refusal = |error: toml::de::Error| self.refusal(name, format!("`{name}`: {}", error.message().trim()));
        value.clone().try_into().map(Some).map_err(refusal)
    }

    /// A suite is shared between systems, so either slash parts folders.
    fn path_of(&self, path: &str) -> PathBuf {
        self.base.join(path.replace('\\', "/"))
    }

    fn entry(&self, view: &Spanned<View>, top: &Table, inherited: &Options) -> Result<Entry, Error> {
        let View(table) = view.get_ref();
        let own = self.options(table, &VIEW_KEYS, |_| true)?;
        own.check_together().map_err(|error| self.refusal(view, error))?;
        let (input, options) = match (self.value::<String>(table, "input")?, self.value(top, "input")?) {
            // The suite's options go with the suite's input.
            (Some(input), _) => (input, own),
            (None, Some(input)) => (input, inherited.filtered(|key| !table.contains_key(outer_name(key))).merged(&own)),
            (None, None) => return Err(self.refusal(view, "this view has no `input`; give one here or atop the file")),
        };
        let path = if input == InputSpec::DEMO { input.into() } else { self.path_of(&input) };
        // What a view inherits may be meant for other views.
        let views =
            ViewSet::resolve(&options.filtered(|key| key.is_view)).map_err(|error| self.refusal(view, error))?;
        Ok(Entry {
            line: self.line_of(view),
            name: self.value(table, "name")?,
            subject: Subject::Views(InputSpec::new(path).with_options(&options), Box::new(views)),
            store: self.value(table, "store")?.or(self.value(top, "store")?).unwrap_or_default(),
            compare: self.value(table, "compare")?.or(self.value(top, "compare")?).unwrap_or_default(),
        })
    }

    /// The options in a table, which may have `others` beside those that `is_allowed`.
    fn options(&self, table: &Table, others: &[&str], is_allowed: fn(&Key) -> bool) -> Result<Options, Error> {
        let keys = || self.keys.iter().copied().filter(|key| is_allowed(key));
        let mut options = Options::default();
        for (outer, value) in table.iter().filter(|(name, _)| !others.contains(&name.get_ref().as_str())) {
            let settings = match value {
                Value::Table(inner) => inner.iter().map(|(name, value)| (format!("{outer}.{name}"), value)).collect(),
                value => vec![(outer.to_string(), value)],
            };
            for (name, value) in settings {
                let Some(key) = keys().find(|key| key.name == name) else {
                    let names = || others.iter().copied().chain(keys().map(|key| key.name));
                    let hint = did_you_mean(&name, names());
                    let hint = hint.unwrap_or_else(|| format!("the keys here are {}", joined(names(), ", ")));
                    return Err(self.refusal(outer, format!("unknown key `{name}`; {hint}")));
                };
                self.add(&mut options, key, value).map_err(|problem| self.refusal(outer, problem))?;
            }
            // An empty table has no key to be refused by.
            if value.is_table() && !keys().any(|key| outer_name(key) == outer.get_ref()) {
                return Err(self.refusal(outer, format!("unknown key `{outer}`")));
            }
        }
        Ok(options)
    }

    fn add(&self, options: &mut Options, key: &'static Key, value: &Value) -> Result<(), String> {
        let spell_all = |values: &[Value]| values.iter().map(|value| spell(key, value)).collect::<Result<Vec<_>, _>>();
        let texts = match value {
            Value::Array(values) if values.is_empty() && key.is_view => {
                return Err(format!("{key}: an empty array chooses no view"));
            }
            Value::Array(values) if key.repeats => spell_all(values)?,
            Value::Array(values) if key.form == Form::Numbers => vec![spell_all(values)?.join(",")],
            value => vec![spell(key, value)?],
        };
        for text in texts {
            let value = if key.form == Form::Path { self.path_of(&text).into_os_string() } else { text.into() };
            options.add(key, value).map_err(|error| error.to_string())?;
        }
        Ok(())
    }
}

/// A value as the command line spells it.
fn spell(key: &Key, value: &Value) -> Result<String, String> {
    match (value, key.form) {
        (Value::String(text), _) => Ok(text.clone()),
        (Value::Boolean(is_on), Form::Flag) => Ok(is_on.to_string()),
        (Value::Boolean(is_on), Form::Text) => Ok(if *is_on { "on" } else { "off" }.to_owned()),
        (Value::Integer(number), Form::Address) => match u32::try_from(*number) {
            Ok(address) => Ok(SegmentedAddr(address).to_string()),
            Err(_) => Err(format!("{key}: an address is 0 to 0xFFFFFFFF")),
        },
        (Value::Integer(number), Form::Text | Form::Numbers) => Ok(number.to_string()),
        (Value::Float(number), Form::Numbers) => Ok(number.to_string()),
        (_, Form::Flag) => Err(format!("{key} is true or false, and not {value}")),
        _ => Err(format!("{key} is {}, and not {value}", key.value_name)),
    }
}
