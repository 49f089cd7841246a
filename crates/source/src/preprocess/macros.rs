//! Defining and expanding macros.

use std::ops::Range;
use std::rc::Rc;

use super::Preprocessor;
use crate::error::{Fault, Result};
use crate::lexer::{Kind, Lexer, Token};
use crate::limits::{EXPANSION_TOKENS, MEMBERS, NESTING};
use crate::names::Name;
use crate::text::Position;
use crate::{Limit, Problem};

pub(super) enum Macro {
    /// A built-in number.
    Constant(u32),
    Defined {
        definition: Rc<Definition>,
        expanding: bool,
    },
}

pub(super) struct Definition {
    /// How many parameters it has, if it is used with brackets.
    parameters: Option<usize>,
    /// Whether the last parameter takes all remaining arguments.
    variadic: bool,
    body: Vec<Token>,
    /// Whether the body has a `#` or a `##`.
    has_operators: bool,
}

/// The buffers of one expansion.
#[derive(Default)]
pub(super) struct Scratch {
    /// The tokens of the arguments as written, then of those whose macros had to be expanded.
    tokens: Vec<Token>,
    arguments: Vec<Argument>,
    output: Vec<Token>,
}

struct Argument {
    written: Range<usize>,
    /// Absent until the body needs it.
    expanded: Option<Range<usize>>,
}

impl Preprocessor<'_> {
    /// `line` starts with the macro's name.
    pub(super) fn define(&mut self, name: Name, line: &[Token]) -> Result<()> {
        let (head, mut body) = (line[0], &line[1..]);
        let takes_arguments =
            body.first().is_some_and(|open| open.kind == Kind::OpenParen && open.spelling == head.spelling_end());
        let (mut parameters, mut variadic) = (Vec::new(), false);
        if takes_arguments {
            let close = body.iter().position(|token| token.kind == Kind::CloseParen);
            let close = close.ok_or_else(|| Fault::new(body[0].at, Problem::Unclosed("list of parameters")))?;
            (parameters, variadic) = self.parameters(&body[1..close], head.at)?;
            body = &body[close + 1..];
        }
        let number = |&token: &Token| match parameters.iter().position(|&name| token.name() == Some(name)) {
            Some(index) => Token { kind: Kind::Parameter, value: index as u32, ..token },
            None => token,
        };
        let definition = Definition {
            parameters: takes_arguments.then_some(parameters.len()),
            variadic,
            body: body.iter().map(number).collect(),
            has_operators: body.iter().any(|token| matches!(token.kind, Kind::Hash | Kind::Paste)),
        };
        self.macros.set(name, Macro::Defined { definition: Rc::new(definition), expanding: false });
        Ok(())
    }

    fn parameters(&self, list: &[Token], at: Position) -> Result<(Vec<Name>, bool)> {
        let (mut names, mut variadic) = (Vec::new(), false);
        for parameter in list.split(|token| token.kind == Kind::Comma).filter(|_| !list.is_empty()) {
            variadic = parameter.last().is_some_and(|last| last.kind == Kind::Ellipsis);
            names.push(match parameter[..parameter.len() - usize::from(variadic)] {
                [] if variadic => Name::VA_ARGS,
                [token] if token.kind == Kind::Name => Name(token.value),
                _ => return Err(self.unexpected(*parameter.last().unwrap_or(&list[0]), "a parameter's name")),
            });
        }
        if names.len() > MEMBERS {
            return Err(Fault::new(at, Limit::Members));
        }
        Ok((names, variadic))
    }

    pub(super) fn set_expanding(&mut self, name: Name, now: bool) {
        if let Some(Macro::Defined { expanding, .. }) = self.macros.slot(name) {
            *expanding = now;
        }
    }

    /// If the name is a macro in use, queues its expansion and returns true. A constant replaces the token.
    #[inline(always)]
    pub(super) fn expand(&mut self, token: &mut Token) -> Result<bool> {
        match self.macros.get(Name(token.value)) {
            Some(&Macro::Constant(value)) => {
                token.kind = if value > i32::MAX as u32 { Kind::Unsigned } else { Kind::Int };
                token.value = value;
            }
            Some(Macro::Defined { expanding: true, .. }) => token.inert = true,
            Some(Macro::Defined { definition, .. }) if !token.inert => {
                return self.expand_defined(*token, &definition.clone());
            }
            _ => {}
        }
        Ok(false)
    }

    fn expand_defined(&mut self, name: Token, definition: &Definition) -> Result<bool> {
        if definition.parameters.is_some() {
            let mut next = name;
            self.advance_unexpanded(&mut next)?;
            if next.kind != Kind::OpenParen {
                self.pending.push(next);
                return Ok(false);
            }
        }
        let mut scratch = self.spare.pop().unwrap_or_default();
        if let Some(expected) = definition.parameters {
            self.collect_arguments(name, expected, definition.variadic, &mut scratch)?;
        }
        if definition.has_operators {
            self.substitute_with_operators(&definition.body, name.at, &mut scratch)?;
        } else {
            for &token in &definition.body {
                self.substitute(token, name.at, &mut scratch)?;
            }
        }
        self.spend(1 + definition.body.len() + scratch.tokens.len() + scratch.output.len(), name.at)?;
        self.set_expanding(Name(name.value), true);
        self.pending.push(Token { kind: Kind::EndOfMacro, ..name });
        self.pending.extend(scratch.output.drain(..).rev());
        scratch.tokens.clear();
        scratch.arguments.clear();
        self.spare.push(scratch);
        Ok(true)
    }

    fn spend(&mut self, tokens: usize, at: Position) -> Result<()> {
        let left = self.expansion_budget.checked_sub(tokens);
        self.expansion_budget = left.ok_or_else(|| Fault::new(at, Limit::Expansion))?;
        self.check_held(self.pending.len(), at)
    }

    #[inline(always)]
    fn check_held(&self, tokens: usize, at: Position) -> Result<()> {
        if tokens > EXPANSION_TOKENS { Err(Fault::new(at, Limit::Expansion)) } else { Ok(()) }
    }

    fn collect_arguments(&mut self, name: Token, expected: usize, variadic: bool, into: &mut Scratch) -> Result<()> {
        let Scratch { tokens, arguments, .. } = into;
        let (mut start, mut depth, mut has_macro) = (0, 0usize, false);
        let mut token = name;
        loop {
            self.advance_unexpanded(&mut token)?;
            match token.kind {
                Kind::End => return Err(Fault::new(name.at, Problem::Unclosed("list of arguments"))),
                Kind::OpenParen => depth += 1,
                Kind::CloseParen if depth > 0 => depth -= 1,
                Kind::Comma if depth > 0 || (variadic && arguments.len() + 1 == expected) => {}
                Kind::Comma | Kind::CloseParen => {
                    let written = start..tokens.len();
                    arguments.push(Argument { expanded: (!has_macro).then(|| written.clone()), written });
                    (start, has_macro) = (tokens.len(), false);
                    if token.kind == Kind::CloseParen {
                        break;
                    }
                    self.check_held(arguments.len(), name.at)?;
                    continue;
                }
                Kind::Name => match self.macros.get(Name(token.value)) {
                    Some(Macro::Defined { expanding: true, .. }) => token.inert = true,
                    found => has_macro |= found.is_some(),
                },
                _ => {}
            }
            tokens.push(token);
            self.check_held(tokens.len(), name.at)?;
        }
        if variadic && arguments.len() + 1 == expected {
            arguments.push(Argument { written: 0..0, expanded: Some(0..0) });
        }
        let found = if expected == 0 && tokens.is_empty() { arguments.len() - 1 } else { arguments.len() };
        if found != expected {
            return Err(Fault::new(name.at, Problem::ArgumentCount { name: self.spell(name), expected, found }));
        }
        Ok(())
    }

    /// Adds one token of a body to the output, or the expanded argument that it stands for.
    #[inline(always)]
    fn substitute(&mut self, token: Token, at: Position, scratch: &mut Scratch) -> Result<()> {
        if token.kind != Kind::Parameter {
            scratch.output.push(Token { at, ..token });
            return Ok(());
        }
        let argument = &mut scratch.arguments[token.value as usize];
        let range = match &argument.expanded {
            Some(range) => range.clone(),
            None => {
                let mut expanded = Vec::new();
                self.expand_all(&scratch.tokens[argument.written.clone()], at, &mut expanded)?;
                let start = scratch.tokens.len();
                scratch.tokens.append(&mut expanded);
                argument.expanded.insert(start..scratch.tokens.len()).clone()
            }
        };
        match &scratch.tokens[range] {
            &[only] => scratch.output.push(only),
            several => scratch.output.extend_from_slice(several),
        }
        self.check_held(scratch.output.len(), at)
    }

    /// Expands `tokens` as if nothing followed them.
    pub(super) fn expand_all(&mut self, tokens: &[Token], at: Position, output: &mut Vec<Token>) -> Result<()> {
        if self.argument_depth >= NESTING {
            return Err(Fault::new(at, Limit::Nesting));
        }
        self.spend(tokens.len(), at)?;
        self.argument_depth += 1;
        self.push_fenced(tokens, at);
        loop {
            let token = self.next()?;
            if token.kind == Kind::End {
                self.argument_depth -= 1;
                return Ok(());
            }
            output.push(token);
            self.check_held(output.len(), at)?;
        }
    }

    fn substitute_with_operators(&mut self, body: &[Token], at: Position, scratch: &mut Scratch) -> Result<()> {
        let mut body = body.iter().copied().peekable();
        // Where the output of the operands that are being pasted together begins.
        let mut chain_start = 0;
        let mut pasting = false;
        while let Some(token) = body.next() {
            if token.kind == Kind::Paste {
                pasting = true;
                continue;
            }
            let start = scratch.output.len();
            let written =
                |parameter: Token| &scratch.tokens[scratch.arguments[parameter.value as usize].written.clone()];
            if let Some(parameter) = body.next_if(|next| token.kind == Kind::Hash && next.kind == Kind::Parameter) {
                let escaped = self.spell_all(written(parameter)).replace('\\', "\\\\").replace('"', "\\\"");
                scratch.output.push(self.lex_one(&format!("\"{escaped}\""), at)?);
            } else if token.kind == Kind::Parameter
                && (pasting || body.peek().is_some_and(|next| next.kind == Kind::Paste))
            {
                scratch.output.extend_from_slice(written(token));
                self.check_held(scratch.output.len(), at)?;
            } else {
                self.substitute(token, at, scratch)?;
            }
            if std::mem::take(&mut pasting) {
                self.paste(&mut scratch.output, chain_start, start, at)?;
            } else {
                chain_start = start;
            }
        }
        Ok(())
    }

    /// Joins the tokens on either side of `seam`, unless one side is an empty argument.
    fn paste(&mut self, output: &mut Vec<Token>, chain_start: usize, seam: usize, at: Position) -> Result<()> {
        if seam == chain_start {
            return Ok(());
        }
        match output[seam - 1..] {
            // `, ## __VA_ARGS__` drops the comma when there are no such arguments.
            [left] if left.kind == Kind::Comma => output.truncate(seam - 1),
            [left, right, ..] if left.kind != Kind::Comma => {
                output[seam - 1] = self.lex_one(&(self.spell(left) + &self.spell(right)), at)?;
                output.remove(seam);
            }
            _ => {}
        }
        Ok(())
    }

    fn lex_one(&mut self, spelling: &str, at: Position) -> Result<Token> {
        let range = self.text.append(None, spelling.as_bytes()).map_err(|problem| Fault::new(at, problem))?;
        let token = Lexer::new(range.start).token::<true>(self.text.bytes(), &mut self.names);
        if token.kind == Kind::End || token.spelling_end() != range.end {
            return Err(Fault::new(at, Problem::BadPaste(spelling.chars().take(80).collect())));
        }
        Ok(Token { at, ..token })
    }

    /// The tokens as written, with one space where they were apart. It stops at the length of the longest token.
    pub(super) fn spell_all(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for (index, &token) in tokens.iter().enumerate() {
            if text.len() > usize::from(u16::MAX) {
                break;
            }
            if index > 0 && tokens[index - 1].spelling_end() != token.spelling {
                text.push(' ');
            }
            text += &self.spell(token);
        }
        text
    }
}
