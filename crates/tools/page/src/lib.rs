//! What the golden report and `explore` share: each is a page that opens from disk, with its state in the address.
//!
//! This crate knows no N64.

use serde::Serialize;

const SHARED_MODULES: [&str; 3] = [include_str!("dom.js"), include_str!("address.js"), include_str!("keys.js")];

/// The parts of a page, to which this crate adds its own style and modules.
#[derive(Clone, Copy, Debug)]
pub struct Page<'a> {
    /// HTML: what the head needs, such as the title, and then the body.
    pub markup: &'a str,
    /// CSS.
    pub style: &'a str,
    /// JavaScript modules, each after those that it imports.
    ///
    /// A page on disk may not import files, so they are joined into one module. For that, an import takes one line
    /// and renames nothing, and no two modules have the same name at their top level.
    pub modules: &'a [&'a str],
}

impl Page<'_> {
    /// The whole page. Its modules get `data` from `pageData()`.
    ///
    /// # Panics
    /// If JSON cannot hold the data.
    pub fn with_data(&self, data: &impl Serialize) -> String {
        let lines = SHARED_MODULES.iter().chain(self.modules).flat_map(|module| module.split_inclusive('\n'));
        let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
        let data = serde_json::to_string(data).expect("the data has only text, numbers, lists and records");
        format!(
            include_str!("shell.html"),
            shared_style = include_str!("shared.css"),
            style = self.style,
            markup = self.markup,
            // With no `<` in it, no name can end the script element.
            data = data.replace('<', "\\u003c"),
            script = script,
        )
    }
}
