//! A file as tokens, for a caller that wants to know what its functions say.

use std::path::Path;

use crate::error::Fault;
use crate::lexer::{Kind, Token};
use crate::preprocess::Preprocessor;
use crate::text::Text;
use crate::{Error, Limit, Location, Options};

/// The largest source file of a game has about a twentieth of this.
const MAX_TOKENS: usize = 1 << 21;

/// The tokens of a C file, by their indices. Its directives are obeyed and its macros expanded, but nothing is built
/// in, so the SDK's names stay as they are written.
pub struct Code {
    text: Text,
    tokens: Vec<Token>,
}

impl Code {
    /// Reads a file.
    pub fn read(path: &Path, options: &Options<'_>) -> Result<Self, Error> {
        let mut source = Preprocessor::open_bare(path, options).map_err(|problem| Error::new(problem, None))?;
        let tokens = remaining_tokens(&mut source)?;
        Ok(Self { text: source.text, tokens })
    }

    /// What a name would expand to at the end of a file.
    pub fn expansion_of(name: &str, path: &Path, options: &Options<'_>) -> Result<Self, Error> {
        let mut source = Preprocessor::open_bare(path, options).map_err(|problem| Error::new(problem, None))?;
        remaining_tokens(&mut source)?;
        let name = source.names.intern(name.as_bytes());
        source.put_back(Token::new(Kind::Name, name.0, 0));
        let tokens = remaining_tokens(&mut source)?;
        Ok(Self { text: source.text, tokens })
    }

    /// How many tokens there are.
    pub fn count(&self) -> usize {
        self.tokens.len()
    }

    /// How a token is written. Past the last one, that is empty.
    pub fn spelling(&self, index: usize) -> &[u8] {
        self.tokens.get(index).map_or(&[], |token| token.spelling(self.text.bytes()))
    }

    /// Whether the tokens from `index` on are written like this.
    pub fn has_at(&self, index: usize, spellings: &[&str]) -> bool {
        (index..).zip(spellings).all(|(index, spelling)| self.spelling(index) == spelling.as_bytes())
    }

    /// The value of a token that is a decimal or hexadecimal number of up to 32 bits.
    pub fn number(&self, index: usize) -> Option<u32> {
        let token = self.tokens.get(index)?;
        match token.kind {
            Kind::Int | Kind::Unsigned => Some(token.value),
            Kind::Number => {
                let text = str::from_utf8(self.spelling(index)).ok()?.to_ascii_lowercase();
                match text.trim_end_matches(['u', 'l']) {
                    digits if digits.starts_with("0x") => u32::from_str_radix(&digits[2..], 16).ok(),
                    octal if octal.len() > 1 && octal.starts_with('0') => None,
                    digits => digits.parse().ok(),
                }
            }
            _ => None,
        }
    }

    /// Where a token is written: for one that comes from a macro, in the macro's definition.
    pub fn locate(&self, index: usize) -> Option<Location> {
        Some(self.text.locate(self.tokens.get(index)?.spelling))
    }
}

fn remaining_tokens(source: &mut Preprocessor<'_>) -> Result<Vec<Token>, Error> {
    let mut tokens = Vec::new();
    loop {
        let token = source.next().map_err(|fault| fault.located(&source.text))?;
        if token.kind == Kind::End {
            return Ok(tokens);
        }
        if tokens.len() == MAX_TOKENS {
            return Err(Fault::new(token.at, Limit::Source).located(&source.text));
        }
        tokens.push(token);
    }
}
