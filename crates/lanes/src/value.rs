//! What a WGSL expression becomes: a tree of scalars, each of which names a Rust value.

use naga::{ArraySize, Module, ScalarKind, TypeInner};

/// The scalar types. Both kinds of integer are `i32` in Rust; the kind picks the operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Signed,
    Unsigned,
    Bool,
}

impl Kind {
    pub(crate) fn of(scalar: naga::Scalar) -> Option<Self> {
        match (scalar.kind, scalar.width) {
            (ScalarKind::Sint, 4) => Some(Self::Signed),
            (ScalarKind::Uint, 4) => Some(Self::Unsigned),
            (ScalarKind::Bool, _) => Some(Self::Bool),
            _ => None,
        }
    }
}

/// How a scalar differs between lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// The same in all of them.
    Uniform,
    /// One more in each lane than in the one before; Rust holds the first. As an index, it needs no gather.
    Ramp,
    /// Anything.
    Varying,
}

#[derive(Clone, Debug)]
pub(crate) struct Scalar {
    /// A Rust expression with no effects, whose value never changes.
    pub(crate) rust: String,
    pub(crate) kind: Kind,
    pub(crate) shape: Shape,
}

impl Scalar {
    pub(crate) fn uniform(rust: impl Into<String>, kind: Kind) -> Self {
        Self { rust: rust.into(), kind, shape: Shape::Uniform }
    }

    pub(crate) fn constant(value: i32, kind: Kind) -> Self {
        Self::uniform(if kind == Kind::Bool { (value != 0).to_string() } else { format!("{value}i32") }, kind)
    }

    pub(crate) fn is_uniform(&self) -> bool {
        self.shape == Shape::Uniform
    }

    /// The same bits as another kind of integer.
    pub(crate) fn with_kind(&self, kind: Kind) -> Self {
        Self { kind, ..self.clone() }
    }

    /// Rust for this value in every lane.
    pub(crate) fn in_lanes(&self) -> String {
        match (self.shape, self.kind) {
            (Shape::Varying, _) => self.rust.clone(),
            (Shape::Ramp, _) => format!("lanes::ramp({})", self.rust),
            (Shape::Uniform, Kind::Bool) => format!("lanes::splat_mask({})", self.rust),
            (Shape::Uniform, _) => format!("lanes::splat({})", self.rust),
        }
    }
}

/// A vector, array or struct taken apart, down to its scalars.
#[derive(Clone, Debug)]
pub(crate) enum Tree<T> {
    Leaf(T),
    Parts(Vec<Tree<T>>),
}

pub(crate) type Value = Tree<Scalar>;

impl<T> Tree<T> {
    pub(crate) fn of_leaves(leaves: impl IntoIterator<Item = T>) -> Self {
        Self::Parts(leaves.into_iter().map(Self::Leaf).collect())
    }

    pub(crate) fn leaves(&self) -> Vec<&T> {
        match self {
            Self::Leaf(leaf) => vec![leaf],
            Self::Parts(parts) => parts.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// One part. A scalar stands for every component, as when WGSL mixes it with a vector.
    pub(crate) fn part(&self, index: usize) -> &Self {
        match self {
            Self::Leaf(_) => self,
            Self::Parts(parts) => &parts[index],
        }
    }

    pub(crate) fn map<U>(&self, convert: &mut impl FnMut(&T) -> U) -> Tree<U> {
        match self {
            Self::Leaf(leaf) => Tree::Leaf(convert(leaf)),
            Self::Parts(parts) => Tree::Parts(parts.iter().map(|part| part.map(convert)).collect()),
        }
    }
}

/// The scalars of a type, each with the Rust path from a value of that type to it. `None` if it is not all integers.
pub(crate) fn scalars_of(module: &Module, ty: &TypeInner, path: &str) -> Option<Tree<(String, Kind)>> {
    let repeated = |element: &TypeInner, count: u32| {
        (0..count).map(|index| scalars_of(module, element, &format!("{path}[{index}]"))).collect::<Option<_>>()
    };
    Some(Tree::Parts(match *ty {
        TypeInner::Scalar(scalar) => return Some(Tree::Leaf((path.to_owned(), Kind::of(scalar)?))),
        TypeInner::Vector { size, scalar } => repeated(&TypeInner::Scalar(scalar), size as u32)?,
        TypeInner::Array { base, size: ArraySize::Constant(len), .. } => {
            repeated(&module.types[base].inner, len.get())?
        }
        TypeInner::Struct { ref members, .. } => members
            .iter()
            .map(|member| {
                scalars_of(module, &module.types[member.ty].inner, &format!("{path}.{}", member.name.as_ref()?))
            })
            .collect::<Option<_>>()?,
        _ => return None,
    }))
}
