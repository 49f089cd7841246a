//! Where libgfxd knows a command, we print what it prints.

use std::collections::BTreeMap;
use std::path::Path;

use gfxd_rs::{Customizer, Disassembler};
use gfxlens_c_source::{Options, compile, link};
use gfxlens_gbi::macros::{List, MAX_ARGUMENTS, Printer, command_macros, constants, render_modes};
use gfxlens_gbi::memory::Segment;
use gfxlens_gbi::{Combiner, Microcode};

const PAIRS: [(Microcode, gfxd_rs::Microcode); 5] = [
    (Microcode::Fast3d, gfxd_rs::Microcode::F3d),
    (Microcode::Fast3dOld, gfxd_rs::Microcode::F3db),
    (Microcode::F3dex095, gfxd_rs::Microcode::F3dexb),
    (Microcode::F3dex, gfxd_rs::Microcode::F3dex),
    (Microcode::F3dex2, gfxd_rs::Microcode::F3dex2),
];
const CALLS_OF_EACH_MACRO: usize = 300;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as usize % limit
    }

    fn argument(&mut self, parameter: &str) -> i64 {
        (match (parameter, self.below(8)) {
            ("address" | "object", _) => self.below(1 << 25) * 8,
            ("width" | "height", _) => 8 << self.below(3),
            (_, 0..4) => self.below(4),
            (_, 4..6) => self.below(16),
            (_, 6) => 1 << self.below(24),
            _ => self.below(1001),
        }) as i64
    }
}

/// Each macro with random arguments, each pair of render modes, and each named combiner.
fn samples(microcode: Microcode) -> Vec<Vec<u64>> {
    let (mut list, mut random, mut samples) = (List::new(microcode), Random(1), Vec::new());
    let mut add = |name: &str, arguments: &[i64]| {
        if list.expand(command_macros().find(|known| known.name == name).unwrap(), arguments).is_ok() {
            samples.push(list.commands().iter().map(|command| command.word).collect());
        }
    };
    let mut modes = Vec::new();
    constants(microcode, &mut |name, value| {
        let is_mode = ["G_AC_", "G_ZS_", "G_AD_", "G_CD_", "G_CK_", "G_CYC_", "G_PM_", "G_T"];
        modes.extend(is_mode.iter().any(|prefix| name.starts_with(prefix)).then_some(i64::from(value as i32)));
    });
    render_modes(&mut |_, bits| modes.push(i64::from(bits as i32)));
    for command in command_macros() {
        for _ in 0..CALLS_OF_EACH_MACRO {
            let argument = |index| match command.parameters.get(index).copied().unwrap_or_default() {
                "data" | "high" | "low" => modes[random.below(modes.len())],
                parameter => random.argument(parameter),
            };
            add(command.name, &std::array::from_fn::<_, MAX_ARGUMENTS, _>(argument));
        }
    }
    for first in &modes {
        modes.iter().for_each(|second| add("gsDPSetRenderMode", &[*first, *second]));
    }
    (900..1000).for_each(|near| add("gsSPFogPosition", &[near, 1000]));
    for definition in gfxlens_gbi::macros::combiner::definitions().lines() {
        let mut names = definition.rsplit(' ').next().unwrap().split(',');
        let selector =
            |place| gfxlens_gbi::macros::combiner::selector(names.next().unwrap().as_bytes(), place).unwrap();
        samples.push(vec![0xFC << 56 | Combiner::from_selectors([std::array::from_fn(selector); 2]).0]);
    }
    samples
}

fn ours(microcode: Microcode, mut words: &[u64]) -> String {
    let (mut printer, mut text) = (Printer::new(microcode), String::new());
    while !words.is_empty() {
        words = &words[printer.print(words, &mut text)..];
    }
    text
}

/// Whether libgfxd's macros make the words that they were printed for.
fn gives_back(microcode: Microcode, text: &str, bytes: &[u8]) -> bool {
    let (path, segment) = (Path::new(env!("CARGO_TARGET_TMPDIR")).join("theirs.c"), Segment::new(1));
    std::fs::write(&path, format!("Gfx list[] = {{ {} }};", text.replace(")gs", "), gs"))).unwrap();
    let program = compile(&path, &Options::new(microcode)).and_then(|unit| link([(segment, unit)], |_| None));
    program.is_ok_and(|program| program.segment(segment) == bytes)
}

/// Why the two are meant to differ, if they are.
fn excuse(microcode: Microcode, ours: &str, theirs: &str, bytes: &[u8]) -> Option<&'static str> {
    let macros = |text: &str| text.matches(")gs").count();
    let ours_is = |name: &str| ours.starts_with(name);
    Some(match () {
        () if theirs.is_empty() || theirs.contains("(Gfx)") => "libgfxd has no macro",
        () if macros(ours) < macros(theirs) => "we fold commands that libgfxd leaves apart",
        () if !gives_back(microcode, theirs, bytes) => "libgfxd's text makes other words",
        () if theirs.contains("Tile(") && ours.contains("G_IM_SIZ_4b") => "we leave apart a 4-bit load that hangs",
        () if ours_is("{{") && theirs.starts_with("gsSPPopMatrix") => "the operand has no meaning",
        () if ours_is("gsSPCullDisplayList") && theirs.ends_with("-1)") => "we call the last slot 15",
        () if ours_is("gsSPVertex") && theirs.contains('-') => "the first slot is negative",
        () => return None,
    })
}

#[test]
fn we_print_what_libgfxd_prints() {
    let (mut same, mut excused, mut disagreements) = (0, BTreeMap::new(), BTreeMap::new());
    for (microcode, their_microcode) in PAIRS {
        for words in samples(microcode) {
            let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
            let theirs = Disassembler::new().disassemble(&bytes, their_microcode, &mut Customizer::new());
            let ours = ours(microcode, &words);
            if ours == theirs {
                same += 1;
            } else if let Some(excuse) = excuse(microcode, &ours, &theirs, &bytes) {
                *excused.entry(excuse).or_insert(0) += 1;
            } else {
                let names = [&ours, &theirs].map(|text| text.split(['(', '{']).next().unwrap_or_default().to_owned());
                disagreements.entry(names).or_insert(format!("{microcode} {words:016X?}\n  {ours}\n  {theirs}"));
            }
        }
    }
    println!("{same} the same; {excused:#?}");
    assert!(disagreements.is_empty(), "{}", disagreements.into_values().collect::<Vec<_>>().join("\n"));
    assert!(same > 9 * excused.values().sum::<u32>());
}
