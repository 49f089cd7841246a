//! What the SDK's headers would declare: the types of the graphics binary interface, and the macros that are
//! plain C. Its constants and commands are in `gfxlens_gbi::macros`.

use gfxlens_gbi::Microcode;
use gfxlens_gbi::macros::combiner;
use gfxlens_gbi::microcode::Dialect;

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

/// The compiler's macros and operators that `#ifdef` finds, and that the preprocessor does not replace.
pub(crate) const UNEXPANDED_MACROS: [&str; 14] = [
    "__has_include",
    "__has_attribute",
    "__has_include_next",
    "__has_builtin",
    "__has_c_attribute",
    "__has_cpp_attribute",
    "__BASE_FILE__",
    "__COUNTER__",
    "__DATE__",
    "__FILE_NAME__",
    "__INCLUDE_LEVEL__",
    "__TIME__",
    "__TIMESTAMP__",
    "__VERSION__",
];

/// Whether a name that `compiler.h` lacks is of a family that GCC predefines, so that taking it for 0 may be wrong.
pub(crate) fn is_absent_predefined_macro(name: &str) -> bool {
    const FAMILIES: &str = "__ATOMIC_ __CHAR16_ __CHAR32_ __DBL_ __FLT __GCC_ __INT8_ __INT16_ __INT32_ __INT64_ \
        __INT_ __INTMAX_ __INTPTR_ __LDBL_ __LONG_ __mips_ __PTRDIFF_ __SCHAR_ __SHRT_ __SIZE_MAX __SIZE_WIDTH \
        __SIZEOF_LONG_ __SIZEOF_PTRDIFF_ __SIZEOF_W __STDC_UTF_ __UINT __WCHAR_ __WINT_ _MIPS_ARCH _MIPS_TUNE";
    name.starts_with('_') && FAMILIES.split(' ').any(|family| name.starts_with(family))
}

/// The C that comes before every file. In it, `#fallback` defines a macro that neither the compiler nor the SDK has.
/// `#ifdef` does not find such a macro, so a source's own guarded definition replaces it.
pub(crate) fn prelude(microcode: Microcode) -> String {
    let row = microcode.row();
    let own = match row.dialect {
        Dialect::F3dex3 => include_str!("f3dex3.h"),
        Dialect::Sprites => include_str!("s2dex.h"),
        Dialect::Plain | Dialect::Lines => "",
    };
    let mut text =
        [include_str!("compiler.h"), include_str!("types.h"), include_str!("data.h"), include_str!("commands.h"), own]
            .concat();
    for count in 1..=row.lights {
        let each = |item: fn(usize) -> String| (1..=count).map(item).collect::<String>();
        let parameters = each(|n| format!(",r{n},g{n},b{n},x{n},y{n},z{n}"));
        let lights = each(|n| format!("gDefLight(r{n},g{n},b{n},x{n},y{n},z{n}),"));
        let (members, values) = if row.dialect == Dialect::F3dex3 {
            (format!("Light l[{count}]; Ambient a;"), format!("{{ {lights} }}, gDefAmbient(r,g,b)"))
        } else {
            (format!("Ambient a; Light l[{count}];"), format!("gDefAmbient(r,g,b), {{ {lights} }}"))
        };
        text += &format!("typedef struct {{ {members} }} Lights{count};\n");
        text += &format!("#define gdSPDefLights{count}(r,g,b{parameters}) {{ {values} }}\n");
    }
    text + &combiner::definitions()
}
