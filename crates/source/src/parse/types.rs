//! C's types, laid out as on the console: `int`, `long` and pointers are 32 bits, and all is naturally aligned.

use std::rc::Rc;

use crate::limits::SEGMENT_BYTES;
use crate::names::{Name, Names};
use crate::{Limit, Problem};

/// An index into [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Type(u32);

/// The arithmetic types come first, in order of rank, so the common type of two operands is the greater.
impl Type {
    pub(super) const SIGNED_CHAR: Self = Self(0);
    pub(super) const UNSIGNED_CHAR: Self = Self(1);
    pub(super) const SHORT: Self = Self(2);
    pub(super) const UNSIGNED_SHORT: Self = Self(3);
    pub(super) const INT: Self = Self(4);
    pub(super) const UNSIGNED: Self = Self(5);
    pub(super) const LONG_LONG: Self = Self(6);
    pub(super) const UNSIGNED_LONG_LONG: Self = Self(7);
    pub(super) const FLOAT: Self = Self(8);
    pub(super) const DOUBLE: Self = Self(9);
    pub(super) const VOID: Self = Self(10);
    pub(super) const FUNCTION: Self = Self(11);

    pub(super) fn is_integer(self) -> bool {
        self < Self::FLOAT
    }

    pub(super) fn is_arithmetic(self) -> bool {
        self < Self::VOID
    }

    pub(super) fn is_floating(self) -> bool {
        self == Self::FLOAT || self == Self::DOUBLE
    }

    /// The unsigned partner of a signed integer type.
    pub(super) fn unsigned(self) -> Self {
        Self(self.0 | 1)
    }

    /// The value that an integer of this type holds when given `value`. Any other type counts as an address.
    #[inline(always)]
    pub(super) fn wrap(self, value: i64) -> i64 {
        match self {
            Self::INT => (value as i32).into(),
            Self::SIGNED_CHAR => (value as i8).into(),
            Self::UNSIGNED_CHAR => (value as u8).into(),
            Self::SHORT => (value as i16).into(),
            Self::UNSIGNED_SHORT => (value as u16).into(),
            Self::LONG_LONG | Self::UNSIGNED_LONG_LONG => value,
            _ => (value as u32).into(),
        }
    }
}

pub(super) const POINTER_SIZE: u32 = 4;

#[derive(Clone)]
pub(super) enum Shape {
    /// A number, or something with no layout.
    Plain,
    Pointer(Type),
    Array {
        element: Type,
        len: Option<u32>,
    },
    Record {
        members: Rc<[Member]>,
        is_union: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) name: Option<Name>,
    pub(super) ty: Type,
    pub(super) offset: u32,
}

/// Why a type has no size. Headers are full of such types, so this is an error only once data needs the size.
#[derive(Clone, Copy)]
pub(super) enum NoSize {
    /// A type's name that has no definition.
    UnknownType(Name),
    /// The type of a symbol that has no declaration.
    Undeclared(Name),
    BitFields,
    Unbounded,
    TooLarge,
}

impl NoSize {
    pub(super) fn problem(self, names: &Names) -> Problem {
        match self {
            Self::UnknownType(name) => Problem::UnknownLayout(format!("`{}`", names.text(name))),
            Self::Undeclared(name) => Problem::Undeclared(names.text(name).to_owned()),
            Self::BitFields => Problem::Invalid("structures with bit fields are not supported; use whole integers"),
            Self::Unbounded => Problem::Invalid("this needs a size, and an array without a length has none"),
            Self::TooLarge => Limit::Data.into(),
        }
    }
}

struct Layout {
    shape: Shape,
    size: Result<u32, NoSize>,
    align: u32,
    /// The type that points to this one, once there is one.
    pointer: Option<Type>,
    innermost: Option<Type>,
}

pub(super) struct Types(Vec<Layout>);

fn fitting(size: u64) -> Result<u32, NoSize> {
    u32::try_from(size).ok().filter(|&size| size <= SEGMENT_BYTES).ok_or(NoSize::TooLarge)
}

impl Types {
    pub(super) fn new() -> Self {
        // As in GNU C, pointers to `void` and to functions step by one byte.
        let sizes = [1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 1, 1];
        Self(
            sizes
                .map(|size| Layout { shape: Shape::Plain, size: Ok(size), align: size, pointer: None, innermost: None })
                .into(),
        )
    }

    fn add(&mut self, shape: Shape, size: Result<u32, NoSize>, align: u32) -> Type {
        self.0.push(Layout { shape, size, align, pointer: None, innermost: None });
        Type(self.0.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn shape(&self, ty: Type) -> &Shape {
        &self.0[ty.0 as usize].shape
    }

    #[inline]
    pub(super) fn size(&self, ty: Type) -> Result<u32, NoSize> {
        self.0[ty.0 as usize].size
    }

    pub(super) fn align(&self, ty: Type) -> u32 {
        self.0[ty.0 as usize].align
    }

    pub(super) fn pointee(&self, ty: Type) -> Option<Type> {
        if let &Shape::Pointer(target) = self.shape(ty) { Some(target) } else { None }
    }

    /// The type of an array's elements, through any number of dimensions. Any other type is its own.
    pub(super) fn innermost(&self, ty: Type) -> Type {
        self.0[ty.0 as usize].innermost.unwrap_or(ty)
    }

    pub(super) fn opaque(&mut self, reason: NoSize) -> Type {
        self.add(Shape::Plain, Err(reason), 1)
    }

    pub(super) fn pointer_to(&mut self, target: Type) -> Type {
        let known = self.0[target.0 as usize].pointer;
        let pointer = known.unwrap_or_else(|| self.add(Shape::Pointer(target), Ok(POINTER_SIZE), POINTER_SIZE));
        *self.0[target.0 as usize].pointer.insert(pointer)
    }

    pub(super) fn array_of(&mut self, element: Type, len: Option<u32>) -> Type {
        let size = self.size(element).and_then(|size| {
            let len = len.ok_or(NoSize::Unbounded)?;
            fitting(u64::from(size) * u64::from(len))
        });
        let array = self.add(Shape::Array { element, len }, size, self.align(element));
        self.0[array.0 as usize].innermost = Some(self.innermost(element));
        array
    }

    /// Gives a structure or a union its members, each with the least alignment that it asks for.
    pub(super) fn define_record(&mut self, record: Type, is_union: bool, fields: &[(Option<Name>, Type, u32)]) {
        let align = fields.iter().map(|&(_, ty, least)| self.align(ty).max(least)).max().unwrap_or(1);
        let mut members = Vec::new();
        let end = fields.iter().try_fold(0u32, |end, &(name, ty, least)| {
            let offset = if is_union { 0 } else { end.next_multiple_of(self.align(ty).max(least)) };
            members.push(Member { name, ty, offset });
            fitting(u64::from(end.max(offset + self.size(ty)?)))
        });
        let layout = &mut self.0[record.0 as usize];
        layout.size = end.map(|end| end.next_multiple_of(align));
        layout.align = align;
        if layout.size.is_ok() {
            layout.shape = Shape::Record { members: members.into(), is_union };
        }
    }

    /// The member with this name, and the index of the member that is it or, being unnamed, holds it.
    pub(super) fn member(&self, record: Type, name: Name) -> Option<(usize, Member)> {
        let Shape::Record { members, .. } = self.shape(record) else { return None };
        members.iter().enumerate().find_map(|(index, &member)| match member.name {
            Some(own) => (own == name).then_some((index, member)),
            None => {
                let (_, inner) = self.member(member.ty, name)?;
                Some((index, Member { offset: member.offset + inner.offset, ..inner }))
            }
        })
    }
}
