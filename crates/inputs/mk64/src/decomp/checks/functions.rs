//! Sets the game's functions for a track against what gfxlens knows of them, and against the track's addresses.

use std::collections::HashMap;
use std::sync::Arc;

use gfxlens_c_source::{Code, Program};
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::SourceLine;

use super::super::textures::Slot;
use super::super::{Checkout, compile};
use super::code::{CodeFile, Digest, Function, Reading, text_of};
use super::known_code::{KnownFunction, KnownTrack};
use super::numbers::{Meaning, Mention, Notation, Placed, meanings, name_at, shape_and_mentions};
use super::outline::outline;
use super::{MAX_FAULTS, line_at, line_of};
use crate::build_report::{BuildFault, BuildFaultKind, BuildReport, ChangedCode};

/// The functions that have to do with one track.
pub(super) struct Functions<'a> {
    checkout: &'a Checkout,
    known: KnownTrack,
    /// One for each known function.
    found: Vec<Found>,
    /// The addresses of the other tracks' symbols that they use, where those tracks compile.
    aliases: HashMap<&'static str, SegmentedAddr>,
}

/// A known function, as the checkout has it.
struct Found {
    file: Arc<Reading>,
    body: Option<Body>,
}

struct Body {
    /// The index of the function's name.
    name: usize,
    shape: u32,
    mentions: Vec<Mention>,
}

type AddressOf<'a> = &'a dyn Fn(&str) -> Option<SegmentedAddr>;

impl Found {
    fn read(checkout: &Checkout, known: &KnownFunction, case: &str) -> Self {
        let file = checkout.code.get(&checkout.tree, known.file);
        let Reading::Read(CodeFile { code, functions }) = &*file else { return Self { file, body: None } };
        let body_of = |function: &Function| {
            let outline = outline(code, function.body.clone(), case);
            let (shape, mentions) = shape_and_mentions(code, &outline, &known.targets);
            Body { name: function.name, shape, mentions }
        };
        let body = match functions.iter().find(|function| code.has_at(function.name, &[known.name])) {
            Some(function) => Some(body_of(function)),
            // The decompilation gives names to its functions as it comes to understand them.
            None => functions.iter().map(body_of).find(|body| known.shapes.contains(&body.shape)),
        };
        Self { file, body }
    }

    fn with_code(&self) -> Option<(&Code, &Body)> {
        let Reading::Read(file) = &*self.file else { return None };
        Some((&file.code, self.body.as_ref()?))
    }
}

impl<'a> Functions<'a> {
    pub(super) fn read(checkout: &'a Checkout, dir: &str) -> Self {
        let known = KnownTrack::of(checkout.tables.code, dir);
        let found: Vec<_> =
            known.functions.iter().map(|function| Found::read(checkout, function, known.case)).collect();
        let mut aliases = HashMap::new();
        for mention in found.iter().filter_map(|found| found.body.as_ref()).flat_map(|body| &body.mentions) {
            if let Notation::Alias(alias) = mention.notation
                && !aliases.contains_key(alias)
            {
                aliases.extend(compile::address_in_other_track(checkout, alias).map(|address| (alias, address)));
            }
        }
        Self { checkout, known, found, aliases }
    }

    /// `textures` are those of segment 5.
    pub(super) fn check(&self, program: &Program, textures: &[Slot], report: &mut BuildReport) {
        let address_of = |name: &str| {
            let texture = || textures.iter().find(|slot| slot.texture.name == name).map(|slot| slot.address);
            program.find(name).map(|symbol| symbol.address).or_else(texture).or(self.aliases.get(name).copied())
        };
        for (known, found) in self.known.functions.iter().zip(&self.found) {
            let names = match found.with_code() {
                Some((code, body)) => check_numbers(known, code, body, program, &address_of, report),
                None => Vec::new(),
            };
            if matches!(*found.file, Reading::Absent) {
                self.check_without_code(known, program, report);
            } else if known.is_described {
                report.changed_code.extend(self.change(known, found, &names));
            }
        }
        self.check_aliases(program, report);
        report.numbered = self.numbered(program);
    }

    /// The lists that the game calls outside a race for one player.
    pub(super) fn other_lists(&self) -> &[String] {
        &self.known.other_lists
    }

    /// The track's objects that its own code names by address, and those that stand for another track's.
    fn numbered(&self, program: &Program) -> Vec<(SegmentedAddr, String)> {
        let mut names: Vec<_> = self.known.targets().map(|target| target.name.as_str()).collect();
        for borrower in self.borrowers() {
            let aliases: Vec<&'static str> = borrower.targets().filter_map(|target| target.alias).collect();
            names.extend(aliases);
        }
        names.into_iter().filter_map(|name| Some((program.find(name)?.address, name.to_owned()))).collect()
    }

    fn borrowers(&self) -> impl Iterator<Item = KnownTrack> {
        self.known.borrowers.iter().map(|dir| KnownTrack::of(self.checkout.tables.code, dir))
    }

    /// A line for each function that is there, with its hash.
    pub(super) fn record(&self) -> String {
        let line = |(known, found): (&KnownFunction, &Found)| {
            Some(format!("{} {:08x}\n", known.name, found.body.as_ref()?.shape))
        };
        self.known.functions.iter().zip(&self.found).filter_map(line).collect()
    }

    /// A sparse checkout may lack the file. It then has to be taken for unedited.
    fn check_without_code(&self, known: &KnownFunction, program: &Program, report: &mut BuildReport) {
        for target in &known.targets {
            // No list slips into another segment by accident, so whoever put it there has seen to its call.
            if let Some(symbol) = program.find(&target.name).filter(|symbol| symbol.address != target.retail)
                && symbol.address.segment() == target.retail.segment()
                && let Some(line) = line_at(program, symbol.address)
                && report.faults.iter().all(|fault| fault.line != line)
            {
                let message = format!(
                    "{} has moved from {} to {}, and {} calls it by number; restore {}, or add it to the sparse \
                     checkout, so that the number can be checked",
                    target.name, target.retail, symbol.address, known.name, known.file
                );
                report.faults.push(BuildFault { kind: BuildFaultKind::MovedList, message, line, correction: None });
            }
        }
    }

    /// An edit of this track can break another, whose code calls a list through one of this track's symbols.
    fn check_aliases(&self, program: &Program, report: &mut BuildReport) {
        let address_of = |name: &str| match program.find(name) {
            Some(symbol) => Some(symbol.address),
            None => compile::address_in_other_track(self.checkout, name),
        };
        for borrower in self.borrowers() {
            for known in &borrower.functions {
                let mut aliases = known.targets.iter().filter_map(|it| Some((program.find(it.alias?)?, it.retail)));
                if aliases.any(|(symbol, retail)| symbol.address != retail)
                    && let Some((code, body)) = Found::read(self.checkout, known, borrower.case).with_code()
                    && matches!(body.mentions[..], [Mention { notation: Notation::Alias(_), .. }])
                {
                    check_numbers(known, code, body, program, &address_of, report);
                }
            }
        }
    }

    /// `names` are what its mentions mean.
    fn change(&self, known: &KnownFunction, found: &Found, names: &[String]) -> Option<ChangedCode> {
        const CONSEQUENCE: &str = "gfxlens does not run the game's code, and draws what the unedited code would";
        let id = Digest::of(known.name).finish();
        let Some((code, body)) = found.with_code() else {
            let reason = match &*found.file {
                Reading::Failed(reason) => format!("cannot be read ({reason})"),
                _ => "is gone".to_owned(),
            };
            let message = format!("{} {reason}, so its numbers are not checked; {CONSEQUENCE}", known.name);
            let file = self.checkout.root().join(known.file);
            let line = SourceLine { symbol: known.name.to_owned(), offset: 0, file, line: 1 };
            return Some(ChangedCode { message, line, id, hash: 0 });
        };
        if known.shapes.contains(&body.shape) && names.iter().eq(known.targets.iter().map(|target| &target.name)) {
            return None;
        }
        let mut hash = Digest::default();
        hash.add(&body.shape.to_be_bytes());
        for name in names {
            hash.add(name.as_bytes());
        }
        let line = line_of(&text_of(code, body.name), &code.locate(body.name)?);
        let message = format!("{} has been edited; {CONSEQUENCE}", line.symbol);
        Some(ChangedCode { message, line, id, hash: hash.finish() })
    }
}

/// Reports each mention that misses its list, and gives the names of the lists that are meant.
fn check_numbers(
    known: &KnownFunction,
    code: &Code,
    body: &Body,
    program: &Program,
    address_of: AddressOf,
    report: &mut BuildReport,
) -> Vec<String> {
    let targets: Vec<_> =
        known.targets.iter().map(|target| Placed { target, address: address_of(&target.name) }).collect();
    // A track that does not compile is taken for unedited.
    let retail = |alias| known.targets.iter().find(|target| target.alias == Some(alias)).map(|target| target.retail);
    let address = |mention: &Mention| match mention.notation {
        Notation::Number(address) => address,
        Notation::Name(ref name) => address_of(name).unwrap_or_default(),
        Notation::Alias(alias) => address_of(alias).or_else(|| retail(alias)).unwrap_or_default(),
    };
    let addresses: Vec<_> = body.mentions.iter().take(MAX_FAULTS).map(address).collect();
    let meanings = meanings(&addresses, &targets, known.shapes.contains(&body.shape), program);

    let (function, mut names) = (text_of(code, body.name), Vec::new());
    for ((mention, found), meaning) in body.mentions.iter().zip(addresses).zip(meanings) {
        let (name, message, correction) = match (&mention.notation, meaning) {
            (Notation::Name(name), _) if address_of(name).is_none() => {
                let message = format!("{function} names {name}, which the track lacks, so the game does not link");
                (name.as_str(), Some(message), None)
            }
            (Notation::Name(name), _) => (name.as_str(), None, None),
            (_, Meaning::Right(name)) => (name, None, None),
            // The list has not moved, so the number was changed on purpose.
            (Notation::Number(_), Meaning::Moved(target, now))
                if now == target.retail
                    && let Some(name) = name_at(program, found) =>
            {
                (name, None, None)
            }
            (notation, Meaning::Moved(target, now)) => {
                let correction = mention.correction(code, now);
                let how = match notation {
                    Notation::Alias(alias) => format!("through {alias}, a symbol of another track that is at {found}"),
                    _ => format!("by the address {found}"),
                };
                let message = format!(
                    "{function} names {} {how}, but it is at {now}; write {} there",
                    target.name, correction.new
                );
                (target.name.as_str(), Some(message), Some(correction))
            }
            (_, Meaning::Nothing) => {
                let message =
                    format!("{function} names the address {found}, where no list starts; write that of its list");
                ("", Some(message), None)
            }
        };
        names.push(name.to_owned());
        if let (Some(message), Some(location)) = (message, code.locate(mention.tokens.start)) {
            let line = line_of(&function, &location);
            report.faults.push(BuildFault { kind: BuildFaultKind::MovedList, message, line, correction });
        }
    }
    names
}
