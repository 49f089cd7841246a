//! Entering and leaving files.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use gfxlens_files::paths::{has_extension, resolve};

use super::Preprocessor;
use super::search::{Found, Search};
use crate::error::{Fault, Result};
use crate::lexer::{Kind, Lexer, Token};
use crate::limits::{
    EXPANSION_TOKENS_PER_BYTE, INCLUDE_DEPTH, INCLUDES, MAX_EXPANSION_TOKENS, NAMES, SOURCE_BYTES, greatest_share,
};
use crate::text::Position;
use crate::texture_name::TextureName;
use crate::unit::Converted;
use crate::{Limit, Options, Problem, Scope, Substitute, builtin};

pub(crate) struct Includes<'a> {
    pub(super) search: Search<'a>,
    /// By the spelling of the token that stands for each.
    pub(crate) textures: foldhash::HashMap<String, Converted>,
    /// The project's headers that a model includes, and that were not found.
    pub(crate) absent_headers: BTreeSet<String>,
    /// The text of each file that has been read, by resolved path.
    files: HashMap<PathBuf, Range<Position>>,
    /// Where each file with `#pragma once` begins.
    once: HashSet<Position>,
    /// Where to go on in each including file, and how many conditionals were open there.
    suspended: Vec<(Lexer, usize)>,
    count: usize,
    bytes_entered: usize,
}

impl<'a> Includes<'a> {
    pub(super) fn new(file: &Path, options: &'a Options<'a>) -> Self {
        Self {
            search: Search::new(file, options),
            textures: Default::default(),
            absent_headers: BTreeSet::new(),
            files: HashMap::new(),
            once: HashSet::new(),
            suspended: Vec::new(),
            count: 0,
            bytes_entered: 0,
        }
    }

    /// How many of the open conditionals belong to including files.
    pub(super) fn outer_conditionals(&self) -> usize {
        self.suspended.last().map_or(0, |&(_, conditionals)| conditionals)
    }
}

impl Preprocessor<'_> {
    pub(super) fn start(&mut self, path: &Path, mut prelude: String) -> Result<(), Problem> {
        prelude.extend(self.options.defines.iter().map(|(name, value)| format!("#define {name} {value}\n")));
        let prelude = self.text.append(Some(Path::new("<built in>")), prelude.as_bytes())?;
        let file = self.read_once(&Found { path: path.to_owned(), resolved: resolve(path) })?;
        self.lexer = Lexer::new(file.start);
        self.enter(prelude)
    }

    pub(super) fn read_once(&mut self, file: &Found) -> Result<Range<Position>, Problem> {
        if let Some(range) = self.includes.files.get(&file.resolved) {
            return Ok(range.clone());
        }
        let range = self.text.read(&file.path, &self.options.files)?;
        let budget = self.expansion_budget + range.len() * EXPANSION_TOKENS_PER_BYTE;
        self.expansion_budget = budget.min(MAX_EXPANSION_TOKENS);
        self.includes.files.insert(file.resolved.clone(), range.clone());
        Ok(range)
    }

    pub(super) fn count_source(&mut self, bytes: usize) -> Result<(), Problem> {
        self.includes.bytes_entered += bytes;
        if self.includes.bytes_entered > SOURCE_BYTES { Err(Limit::Source.into()) } else { Ok(()) }
    }

    fn count_include(&mut self) -> Result<(), Problem> {
        self.includes.count += 1;
        if self.includes.count > INCLUDES { Err(Limit::Includes.into()) } else { Ok(()) }
    }

    fn enter(&mut self, range: Range<Position>) -> Result<(), Problem> {
        self.count_source(range.len())?;
        if self.includes.suspended.len() >= INCLUDE_DEPTH {
            return Err(Limit::IncludeDepth.into());
        }
        let outer = std::mem::replace(&mut self.lexer, Lexer::new(range.start));
        self.includes.suspended.push((outer, self.conditionals.len()));
        Ok(())
    }

    /// The greatest share of a limit that the preprocessor has taken.
    pub(crate) fn share_of_limits(&self) -> f64 {
        let source = self.includes.bytes_entered.max(self.text.bytes().len());
        greatest_share([
            (source, SOURCE_BYTES),
            (self.includes.count, INCLUDES),
            (self.expanded, MAX_EXPANSION_TOKENS),
            (self.names.count(), NAMES),
        ])
    }

    /// Returns to the including file, if there is one.
    pub(super) fn leave_file(&mut self) -> Result<bool> {
        if let Some(open) = self.conditionals.get(self.includes.outer_conditionals()) {
            return Err(Fault::new(open.at, Problem::Unclosed("`#if`")));
        }
        let Some((outer, _)) = self.includes.suspended.pop() else { return Ok(false) };
        self.lexer = outer;
        Ok(true)
    }

    pub(super) fn never_include_again(&mut self, at: Position) {
        self.includes.once.insert(self.text.file_start(at));
    }

    pub(super) fn include(&mut self, word: Token, operands: &[Token]) -> Result<()> {
        let (name, look_beside) = self.included_name(word, operands)?;
        let at = operands[0].at;
        self.include_named(&name, look_beside, at).map_err(|cause| Fault::new(at, cause))
    }

    /// The value of `__has_include`. A file that may not be read is an error, so that neither branch is taken wrongly.
    pub(super) fn has_include(&mut self, word: Token, operands: &[Token]) -> Result<bool> {
        let (name, look_beside) = self.included_name(word, operands)?;
        let at_word = |problem| Fault::new(word.at, problem);
        self.count_include().map_err(at_word)?;
        if builtin::replaces_header(&name) {
            return Ok(true);
        }
        let beside = self.text.path_at(word.at).parent().filter(|_| look_beside);
        if self.includes.search.find(&name, beside).map_err(at_word)?.is_some() {
            return Ok(true);
        }
        // A build would have made the file from its PNG.
        let Some(texture) = TextureName::of(&name, None) else { return Ok(false) };
        Ok(self.find_png(texture, beside, None).map_err(at_word)?.is_some())
    }

    /// The name of the file, and whether it is in quotes.
    fn included_name(&mut self, word: Token, operands: &[Token]) -> Result<(String, bool)> {
        let operand = match operands.first() {
            Some(first) if first.kind == Kind::Name => self.expand_all(operands, word.at)?,
            _ => operands.to_vec(),
        };
        let spelt = self.spell_all(&operand);
        let quoted = spelt.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let Some((name, _)) = quoted.or_else(|| spelt.strip_prefix('<')?.split_once('>')) else {
            return Err(self.unexpected(*operand.first().unwrap_or(&word), "a file's name in quotes or `<>`"));
        };
        Ok((name.replace('\\', "/"), quoted.is_some()))
    }

    fn include_named(&mut self, name: &str, look_beside: bool, at: Position) -> Result<(), Problem> {
        self.count_include()?;
        if builtin::replaces_header(name) {
            return Ok(());
        }
        let beside = self.text.path_at(at).parent().filter(|_| look_beside);
        let found = self.includes.search.find(name, beside);
        let exists = matches!(found, Ok(Some(_)));
        let default_format = match self.options.include_hook.and_then(|hook| hook(name, exists)) {
            Some(Substitute::Nothing) => return Ok(()),
            Some(Substitute::Reserve(bytes)) => return self.push_stand_in(Token::new(Kind::Reserved, bytes, at), name),
            Some(Substitute::Png(format)) => Some(format),
            None => None,
        };
        let found = found?;
        if let Some(texture) = TextureName::of(name, default_format)
            && let Some(png) = self.find_png(texture, beside, found.as_ref())?
            && let Some(converted) = self.convert(texture, &png, found.as_ref())?
        {
            // One name may lead to several PNGs, and one PNG gives both texels and a palette.
            let key = png.path.with_file_name(name.rsplit('/').next().unwrap_or(name)).display().to_string();
            self.push_stand_in(Token::new(Kind::Reserved, converted.bytes.len() as u32, at), &key)?;
            self.includes.textures.insert(key, converted);
            return Ok(());
        }
        match found {
            Some(file) => self.enter_file(&file),
            None if self.options.scope != Scope::Graphics => Err(Problem::IncludeNotFound(name.to_owned())),
            None if is_header(name) => {
                // Those in `<>` are mostly the C library's.
                if look_beside {
                    self.includes.absent_headers.insert(name.to_owned());
                }
                Ok(())
            }
            None => self.push_stand_in(Token::new(Kind::AbsentInclude, 0, at), name),
        }
    }

    /// Hands the parser a token in place of a file, with the file's name for its spelling.
    fn push_stand_in(&mut self, token: Token, name: &str) -> Result<(), Problem> {
        let spelling = self.text.append(None, name.as_bytes())?;
        let len = u16::try_from(spelling.len()).unwrap_or(u16::MAX);
        self.pending.push(Token { spelling: spelling.start, len, ..token });
        Ok(())
    }

    fn enter_file(&mut self, file: &Found) -> Result<(), Problem> {
        let range = self.read_once(file)?;
        if self.includes.once.contains(&range.start) { Ok(()) } else { self.enter(range) }
    }
}

fn is_header(name: &str) -> bool {
    Path::new(name).extension().is_none() || has_extension(Path::new(name), &["h", "hpp"])
}
