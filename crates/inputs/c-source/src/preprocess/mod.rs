//! The preprocessor. The parser pulls tokens from it one at a time, so no file is ever held as tokens.

mod conditions;
mod definitions;
mod directives;
mod includes;
mod macros;
mod operators;
mod pragmas;
mod search;
mod textures;

use std::path::Path;

use crate::error::{Fault, Result};
use crate::lexer::{Kind, Lexer, Token};
use crate::limits::EXPANSION_TOKENS;
use crate::names::{ByName, Name, Names};
use crate::text::{Position, Text};
use crate::{Limit, Options, Problem, builtin};
use definitions::Macro;
use directives::Conditional;
use includes::Includes;
use macros::Scratch;
use pragmas::Packing;

pub(crate) struct Preprocessor<'a> {
    pub(crate) options: &'a Options<'a>,
    pub(crate) text: Text,
    pub(crate) names: Names,
    /// Whether it has returned an error, after which it cannot go on.
    pub(crate) has_failed: bool,
    pub(crate) packing: Packing,
    lexer: Lexer,
    /// Tokens to hand out before the lexer's, last first.
    pending: Vec<Token>,
    macros: ByName<Macro>,
    conditionals: Vec<Conditional>,
    pub(crate) includes: Includes<'a>,
    /// Buffers that expansions take and give back.
    spare: Vec<Scratch>,
    spare_line: Vec<Token>,
    /// How many arguments are being expanded, one inside the other.
    argument_depth: u32,
    /// How many tokens the expansions around the present one hold.
    held_outside: usize,
    /// How many tokens macros have produced, and how many they may.
    expanded: usize,
    expansion_budget: usize,
    /// How many tokens all `#define`s so far have had.
    defined: usize,
}

impl<'a> Preprocessor<'a> {
    fn new(path: &Path, options: &'a Options<'a>) -> Self {
        Self {
            options,
            text: Text::default(),
            names: Names::new(),
            has_failed: false,
            packing: Packing::default(),
            lexer: Lexer::new(0),
            pending: Vec::new(),
            macros: ByName::default(),
            conditionals: Vec::new(),
            includes: Includes::new(path, options),
            spare: Vec::new(),
            spare_line: Vec::new(),
            argument_depth: 0,
            held_outside: 0,
            expanded: 0,
            expansion_budget: EXPANSION_TOKENS,
            defined: 0,
        }
    }

    /// Starts at the file, with no macros but the caller's.
    pub(crate) fn open_bare(path: &Path, options: &'a Options<'a>) -> Result<Self, Problem> {
        let mut this = Self::new(path, options);
        this.start(path, String::new())?;
        Ok(this)
    }

    /// Starts at the built-in declarations, which the file follows.
    pub(crate) fn open(path: &Path, options: &'a Options<'a>) -> Result<Self, Problem> {
        let mut this = Self::new(path, options);
        gfxlens_gbi::macros::constants(options.microcode, &mut |name, value| {
            this.macros.set(this.names.intern(name.as_bytes()), Macro::Constant(value));
        });
        gfxlens_gbi::macros::render_modes(&mut |name, bits| {
            this.macros.set(this.names.intern(name.as_bytes()), Macro::RenderMode(bits));
        });
        this.macros.set(Name::LINE, Macro::Line);
        this.macros.set(Name::FILE, Macro::File);
        this.macros.set(Name::PRAGMA, Macro::Pragma);
        for name in builtin::UNEXPANDED_MACROS {
            this.macros.set(this.names.intern(name.as_bytes()), Macro::Unexpanded);
        }
        // `compiler.h` asks for it, and the caller's other macros come after that, to replace built-in ones.
        if options.defines.iter().any(|(name, _)| name == "__sgi") {
            this.macros.set(this.names.intern(b"__sgi"), Macro::Constant(1));
        }
        this.start(path, builtin::prelude(options.microcode))?;
        Ok(this)
    }

    /// The next token, with directives obeyed and macros expanded.
    pub(crate) fn next(&mut self) -> Result<Token> {
        let mut token = Token::new(Kind::End, 0, 0);
        self.advance(&mut token)?;
        Ok(token)
    }

    /// Makes a token that has been read the next one again.
    pub(crate) fn put_back(&mut self, token: Token) {
        self.pending.push(token);
    }

    /// [`next`](Self::next) in place. Moving each token through a `Result` would double the time that a file takes.
    #[inline(always)]
    pub(crate) fn advance(&mut self, token: &mut Token) -> Result<()> {
        self.take(token);
        if token.kind == Kind::Name || token.kind.is_marker() {
            self.resolve(token).inspect_err(|_| self.has_failed = true)
        } else {
            Ok(())
        }
    }

    /// The value of the expression that begins with `token`, if that is plainly just an `int` or its negative. The next
    /// token is then the one after the expression. Nearly all of data is like that, and the parser is slower.
    #[inline(always)]
    pub(crate) fn lone_int(&mut self, token: &Token) -> Option<i32> {
        let is_alone = match (token.kind, self.pending.last()) {
            (Kind::Int, None) => self.lexer.is_at_separator(self.text.bytes()),
            (Kind::Int, Some(next)) => matches!(next.kind, Kind::Comma | Kind::CloseParen | Kind::CloseBrace),
            (Kind::Minus, None) => return self.lexer.lone_int(self.text.bytes()).map(|value| -(value as i32)),
            _ => false,
        };
        is_alone.then_some(token.value as i32)
    }

    fn take(&mut self, token: &mut Token) {
        match self.pending.last() {
            Some(last) => {
                *token = *last;
                self.pending.pop();
            }
            None => self.lex(token),
        }
    }

    #[inline(never)]
    fn lex(&mut self, token: &mut Token) {
        *token = self.lexer.token::<false>(self.text.bytes(), &mut self.names);
    }

    #[inline(never)]
    fn resolve(&mut self, token: &mut Token) -> Result<()> {
        loop {
            self.skip_markers(token)?;
            if token.kind != Kind::Name || !self.expand(token)? {
                return Ok(());
            }
            self.take(token);
        }
    }

    /// Moves to the next token, with directives obeyed and no macro expanded.
    fn advance_unexpanded(&mut self, token: &mut Token) -> Result<()> {
        self.take(token);
        if token.kind.is_marker() { self.skip_markers(token) } else { Ok(()) }
    }

    /// Acts on `token` and those after it for as long as they are meant for the preprocessor.
    fn skip_markers(&mut self, token: &mut Token) -> Result<()> {
        loop {
            match token.kind {
                Kind::EndOfMacro => self.set_expanding(Name(token.value), false),
                Kind::Directive => self.directive()?,
                Kind::End if !token.inert && self.leave_file()? => {}
                _ => return check_lexed(*token),
            }
            self.take(token);
        }
    }

    /// Makes `tokens` the next ones, followed by an end that is not the end of a file.
    fn push_fenced(&mut self, tokens: &[Token], at: Position) {
        self.pending.push(Token { inert: true, ..Token::new(Kind::End, 0, at) });
        self.pending.extend(tokens.iter().rev());
    }

    pub(crate) fn spell(&self, token: Token) -> String {
        String::from_utf8_lossy(token.spelling(self.text.bytes())).into_owned()
    }

    #[cold]
    pub(crate) fn unsupported(&self, token: Token) -> Fault {
        Fault::new(token.at, Problem::Unsupported(format!("`{}`", self.spell(token))))
    }

    #[cold]
    pub(crate) fn unexpected(&self, token: Token, expected: &'static str) -> Fault {
        const MAX_QUOTE: usize = 80;
        let found = match token.kind {
            Kind::AbsentInclude => return Fault::new(token.at, Problem::IncludeNotFound(self.spell(token))),
            Kind::End => "nothing more".to_owned(),
            _ => format!("`{:.MAX_QUOTE$}`", self.spell(token).replace(|c: char| c.is_control(), "?")),
        };
        let is_look_alike = token.kind == Kind::Other && !found.is_ascii();
        let note = if is_look_alike { ", which is not ASCII; type it again" } else { "" };
        Fault::new(token.at, Problem::Expected { expected, found: found + note })
    }
}

/// Refuses a token that stands for a failure of the lexer.
fn check_lexed(token: Token) -> Result<()> {
    let problem = match token.kind {
        Kind::UnclosedComment => Problem::Unclosed("comment"),
        Kind::NameTooMany => Limit::Names.into(),
        Kind::SplitToken => Problem::Unsupported("a line break inside a name or a number".to_owned()),
        _ => return Ok(()),
    };
    Err(Fault::new(token.at, problem))
}
