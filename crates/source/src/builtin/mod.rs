//! What the SDK's headers would declare: the types, constants and static macros of the graphics binary interface.

mod combiner;
mod commands;
mod constants;
mod list;
mod render_modes;
mod textures;

pub(crate) use combiner::{COMBINER_INPUTS, selector};
pub(crate) use commands::{CommandMacro, MOST_ARGUMENTS, command_macros};
pub(crate) use constants::constants;
pub(crate) use list::{Encoded, List};

const MOST_LIGHTS: usize = 7;

/// Whether an included header is one that the built-in declarations stand for.
pub(crate) fn replaces_header(name: &str) -> bool {
    const HEADERS: [&str; 9] = [
        "ultra64.h",
        "gbi.h",
        "mbi.h",
        "ultratypes.h",
        "libultra.h",
        "libultraship.h",
        "stdint.h",
        "stddef.h",
        "stdbool.h",
    ];
    let mut parts = name.rsplit('/');
    parts.next().is_some_and(|file| HEADERS.contains(&file)) || parts.next() == Some("PR")
}

/// The C that comes before every file.
pub(crate) fn prelude() -> String {
    let mut text = include_str!("prelude.h").to_owned();
    for count in 1..=MOST_LIGHTS {
        let each = |item: fn(usize) -> String| (1..=count).map(item).collect::<String>();
        let parameters = each(|n| format!(",r{n},g{n},b{n},x{n},y{n},z{n}"));
        let lights = each(|n| format!("__light(r{n},g{n},b{n},x{n},y{n},z{n}),"));
        text += &format!("typedef struct {{ Ambient a; Light l[{count}]; }} Lights{count};\n");
        text += &format!("#define gdSPDefLights{count}(r,g,b{parameters}) {{ __ambient(r,g,b), {{ {lights} }} }}\n");
    }
    text + &combiner::definitions()
}
