//! Identifiers as small numbers, so that looking one up is indexing.

use indexmap::IndexSet;

use crate::limits::NAMES;

/// An interned identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name(pub(crate) u32);

macro_rules! keywords {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant),* }
        impl Name { $(pub(crate) const $constant: Self = Self(Index::$constant as u32);)* }
        const KEYWORDS: &[&str] = &[$($text),*];
    };
}

keywords! {
    TYPEDEF "typedef" EXTERN "extern" STATIC "static" CONST "const" VOLATILE "volatile" REGISTER "register"
    INLINE "inline" RESTRICT "restrict" ATTRIBUTE "__attribute__" VOID "void" CHAR "char" SHORT "short" INT "int"
    LONG "long" FLOAT "float" DOUBLE "double" SIGNED "signed" UNSIGNED "unsigned" STRUCT "struct" UNION "union"
    ENUM "enum" SIZEOF "sizeof" STATIC_ASSERT "_Static_assert" ALIGNED "aligned" PACKED "packed" DEFINED "defined"
    VA_ARGS "__VA_ARGS__" LINE "__LINE__" FILE "__FILE__" GFX "Gfx" VTX "Vtx" MTX "Mtx" LIGHTS "Lightsn"
}

impl Name {
    /// Whether this keyword can begin a type.
    pub(crate) fn is_specifier(self) -> bool {
        self.0 <= Self::ENUM.0
    }

    /// Whether this keyword only qualifies a type or says how an object is stored.
    pub(crate) fn is_qualifier(self) -> bool {
        self.0 <= Self::ATTRIBUTE.0
    }
}

pub(crate) struct Names(IndexSet<Box<[u8]>, foldhash::fast::RandomState>);

impl Names {
    pub(crate) fn new() -> Self {
        /// The built-in names and those of a typical file.
        const EXPECTED: usize = 2400;
        let mut names = IndexSet::with_capacity_and_hasher(EXPECTED, Default::default());
        names.extend(KEYWORDS.iter().map(|keyword| keyword.as_bytes().into()));
        Self(names)
    }

    pub(crate) fn intern(&mut self, text: &[u8]) -> Name {
        Name(self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.into()).0) as u32)
    }

    /// The same for a name in the source, unless it is one more than the limit allows.
    #[inline]
    pub(crate) fn intern_within_limit(&mut self, text: &[u8]) -> Option<Name> {
        if self.0.len() < NAMES { Some(self.intern(text)) } else { self.0.get_index_of(text).map(|at| Name(at as u32)) }
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn find(&self, text: &str) -> Option<Name> {
        self.0.get_index_of(text.as_bytes()).map(|index| Name(index as u32))
    }

    pub(crate) fn text(&self, name: Name) -> &str {
        std::str::from_utf8(&self.0[name.0 as usize]).expect("the lexer takes only UTF-8 into a name")
    }
}

/// What each name stands for, if anything.
pub(crate) struct ByName<T>(Vec<Option<T>>);

impl<T> Default for ByName<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ByName<T> {
    #[inline]
    pub(crate) fn get(&self, name: Name) -> Option<&T> {
        self.0.get(name.0 as usize)?.as_ref()
    }

    pub(crate) fn slot(&mut self, name: Name) -> &mut Option<T> {
        let index = name.0 as usize;
        if index >= self.0.len() {
            self.0.resize_with(index + 1, || None);
        }
        &mut self.0[index]
    }

    pub(crate) fn set(&mut self, name: Name, value: T) {
        *self.slot(name) = Some(value);
    }
}
