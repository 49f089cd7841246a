//! The game's C files, as tokens.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gfxlens_c_source::{Code, Error, Options, Substitute};

use super::super::compile::defines;
use super::super::tree::Tree;
use crate::hashing::scatter;
use crate::lists::MICROCODE;

/// The files that all tracks share, each read once.
#[derive(Default)]
pub(in crate::decomp) struct CodeFiles(Mutex<HashMap<&'static str, Arc<OnceLock<Arc<Reading>>>>>);

/// What came of reading a file.
pub(super) enum Reading {
    Absent,
    /// With the reason.
    Failed(String),
    Read(CodeFile),
}

pub(super) struct CodeFile {
    pub(super) code: Code,
    /// In the file's order.
    pub(super) functions: Vec<Function>,
}

/// A function, or an array with its elements for a body.
pub(super) struct Function {
    /// The index of its name.
    pub(super) name: usize,
    /// The tokens of its body, with the braces.
    pub(super) body: Range<usize>,
}

impl CodeFiles {
    pub(super) fn get(&self, tree: &Tree, name: &'static str) -> Arc<Reading> {
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_default().clone();
        slot.get_or_init(|| Arc::new(read(tree, name, Code::read))).clone()
    }
}

/// Reads a file without what it includes: that is long, and partly made by the build.
pub(super) fn read(tree: &Tree, name: &str, reader: impl Fn(&Path, &Options) -> Result<Code, Error>) -> Reading {
    let path = match tree.path(name) {
        Ok(path) if path.is_file() => path,
        Ok(_) => return Reading::Absent,
        Err(error) => return Reading::Failed(error.to_string()),
    };
    let options = Options {
        defines: defines(),
        files: tree.files.clone(),
        include_hook: Some(&|_, _| Some(Substitute::Nothing)),
        ..Options::new(MICROCODE)
    };
    match reader(&path, &options) {
        Ok(code) => Reading::Read(CodeFile { functions: functions_in(&code), code }),
        Err(error) => Reading::Failed(error.to_string().lines().next().unwrap_or_default().to_owned()),
    }
}

fn functions_in(code: &Code) -> Vec<Function> {
    let (mut functions, mut index) = (Vec::new(), 1);
    while index < code.count() {
        let end = after_token(code, index);
        if code.has_at(index, &["("]) && code.has_at(end, &["{"]) {
            functions.push(Function { name: index - 1, body: end..after_token(code, end) });
        } else if code.has_at(index, &["["]) && code.has_at(end, &["=", "{"]) {
            functions.push(Function { name: index - 1, body: end + 1..after_token(code, end + 1) });
        }
        index = end;
    }
    functions
}

/// The index after a token, or after the bracket that closes it.
pub(super) fn after_token(code: &Code, start: usize) -> usize {
    let mut depth = 0;
    for index in start..code.count() {
        match code.spelling(index) {
            b"(" | b"{" | b"[" => depth += 1,
            b")" | b"}" | b"]" => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            return index + 1;
        }
    }
    code.count().max(start + 1)
}

pub(super) fn text_of(code: &Code, index: usize) -> String {
    String::from_utf8_lossy(code.spelling(index)).into_owned()
}

/// A hash of words. `data/code.txt` and goldens hold these.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest(u64);

impl Digest {
    pub(super) fn of(word: &str) -> Self {
        let mut digest = Self::default();
        digest.add(word.as_bytes());
        digest
    }

    pub(super) fn add(&mut self, word: &[u8]) {
        for &byte in word.iter().chain(b" ") {
            self.0 = scatter(self.0 ^ u64::from(byte));
        }
    }

    /// A number counts by its value.
    pub(super) fn add_token(&mut self, code: &Code, index: usize) {
        match code.number(index) {
            Some(number) => self.add(&number.to_be_bytes()),
            None => self.add(code.spelling(index)),
        }
    }

    pub(super) fn finish(self) -> u32 {
        (self.0 >> u32::BITS) as u32
    }
}
