//! What `-o` may name.

use std::path::{Path, PathBuf};

use anyhow::ensure;

/// Whether a path is a folder, or ends as one does.
pub(crate) fn names_a_folder(output: &Path) -> bool {
    output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator)
}

/// The file that an output names, or else one with the default name in the folder that it names.
pub(crate) fn file_or_default(output: Option<&Path>, default_name: &str) -> PathBuf {
    match output {
        Some(folder) if names_a_folder(folder) => folder.join(default_name),
        Some(file) => file.to_owned(),
        None => default_name.into(),
    }
}

/// Refuses a name that promises another format than the one written. The first extension is the usual one.
pub(crate) fn ensure_extension(output: &Path, extensions: &[&str]) -> anyhow::Result<()> {
    let fits = output.extension().is_none_or(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)));
    let usual = extensions[0];
    ensure!(fits, "the output is {}, so {} should end in .{usual}", usual.to_uppercase(), output.display());
    Ok(())
}

/// No command writes these, and a course may read any of them without the options naming it.
const SOURCE_EXTENSIONS: [&str; 3] = ["c", "h", "toml"];
/// The same goes for a texture, whose name has its format before the extension: `road.rgba16.png`.
const TEXTURE_FORMATS: [&str; 9] = ["rgba32", "rgba16", "ia16", "ia8", "ia4", "i8", "i4", "ci8", "ci4"];

/// Refuses an output that would replace one of these files, or any source file.
pub(crate) fn ensure_spared<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>, output: &Path) -> anyhow::Result<()> {
    ensure!(output != Path::new("-"), "`-` does not stand for standard output; give a file's name");
    let is_output = |input: &PathBuf| output.is_file() && same_file::is_same_file(input, output).unwrap_or(false);
    ensure!(!inputs.into_iter().any(is_output), "{} is an input; write to another file", output.display());
    let ends_in = |name: &Path, endings: &[&str]| {
        name.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
    };
    let is_texture = ends_in(output, &["png"]) && ends_in(&output.with_extension(""), &TEXTURE_FORMATS);
    let replaces_source = output.is_file() && (ends_in(output, &SOURCE_EXTENSIONS) || is_texture);
    ensure!(!replaces_source, "{} is a source file; write to another file", output.display());
    Ok(())
}
