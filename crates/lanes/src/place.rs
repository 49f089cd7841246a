//! Variables and buffers: what a pointer refers to, and loads and stores through it.

use naga::{ArraySize, GlobalVariable, TypeInner};

use crate::Translated;
use crate::kernel::{Writer, is_writable};
use crate::value::{Kind, Scalar, Shape, Tree, Value};

/// One scalar of a variable: a `let mut` in Rust.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub(crate) id: usize,
    kind: Kind,
}

#[derive(Clone, Debug)]
pub(crate) enum Place {
    Variable(Tree<Slot>),
    /// Read-only data that every lane shares. It is read where it is used, so it takes no register until then.
    Shared(Value),
    /// A buffer that holds an array.
    Array {
        name: String,
        element: TypeInner,
        is_table: bool,
        writable: bool,
    },
    /// An integer in such a buffer.
    Element {
        array: String,
        index: Scalar,
        kind: Kind,
        is_table: bool,
    },
}

/// An array of this length fits in a few registers, where a permute is faster than a gather.
const TABLE_LEN: u32 = 64;

impl Writer<'_> {
    pub(crate) fn declare(&mut self, initial: &Value) -> Tree<Slot> {
        initial.map(&mut |value| {
            let slot = Slot { id: self.slot_depths.len(), kind: value.kind };
            self.slot_depths.push(self.masks.len());
            let value = if self.varying_slots.contains(&slot.id) { value.in_lanes() } else { value.rust.clone() };
            self.lines.push(format!("let mut slot{} = {value};", slot.id));
            slot
        })
    }

    pub(crate) fn buffer(&self, global: &GlobalVariable) -> Translated<Place> {
        let name = global.name.clone().unwrap_or_default();
        let writable = is_writable(global.space);
        match self.module.types[global.ty].inner {
            _ if global.binding.is_none() => self.refuse("a variable outside a function must be a buffer"),
            TypeInner::Array { base, size, .. } => {
                let is_table = matches!(size, ArraySize::Constant(len) if len.get() == TABLE_LEN);
                Ok(Place::Array { name, element: self.module.types[base].inner.clone(), is_table, writable })
            }
            ref ty if !writable => self.shared(ty, &name),
            _ => self.refuse("a writable buffer must be an array of integers"),
        }
    }

    fn shared(&self, ty: &TypeInner, path: &str) -> Translated<Place> {
        let scalars = self.scalars_of(ty, path)?;
        Ok(Place::Shared(scalars.map(&mut |(path, kind)| Scalar::uniform(format!("({path} as i32)"), *kind))))
    }

    pub(crate) fn member(&mut self, place: &Place, index: u32) -> Translated<Place> {
        match place {
            Place::Variable(slots) => Ok(Place::Variable(slots.part(index as usize).clone())),
            Place::Shared(value) => Ok(Place::Shared(value.part(index as usize).clone())),
            _ => self.element(place, Scalar::constant(index as i32, Kind::Unsigned)),
        }
    }

    pub(crate) fn element(&mut self, place: &Place, index: Scalar) -> Translated<Place> {
        let Place::Array { name, element, is_table, writable } = place else {
            return self.refuse("only a buffer can take an index that is not a constant");
        };
        self.costly_steps += 1;
        match self.scalars_of(element, "")? {
            Tree::Leaf((_, kind)) => Ok(Place::Element { array: name.clone(), index, kind, is_table: *is_table }),
            Tree::Parts(_) if index.is_uniform() && !writable => {
                let record = self.fresh_name("record");
                self.lines.push(format!("let {record} = &{name}[{} as usize];", index.rust));
                self.shared(element, &record)
            }
            Tree::Parts(_) => self.refuse("the index of a struct must be uniform, and its buffer read-only"),
        }
    }

    pub(crate) fn load(&mut self, place: &Place) -> Translated<Value> {
        Ok(match place {
            Place::Variable(slots) => slots.map(&mut |slot| {
                let shape = if self.varying_slots.contains(&slot.id) { Shape::Varying } else { Shape::Uniform };
                self.bind(format!("slot{}", slot.id), slot.kind, shape)
            }),
            Place::Shared(value) => value.clone(),
            Place::Element { array, index, kind, is_table } => {
                let (function, shape) = match index.shape {
                    Shape::Uniform => ("scalar::load", Shape::Uniform),
                    Shape::Ramp => ("lanes::load", Shape::Varying),
                    Shape::Varying if *is_table => ("lanes::look_up", Shape::Varying),
                    Shape::Varying => ("lanes::gather", Shape::Varying),
                };
                let rust = format!("{function}(bytemuck::cast_slice(&{array}[..]), {})", index.rust);
                Tree::Leaf(self.bind(rust, *kind, shape))
            }
            Place::Array { .. } => return self.refuse("a whole array cannot be loaded"),
        })
    }

    pub(crate) fn store(&mut self, place: &Place, value: &Value) -> Translated<()> {
        match (place, value) {
            (Place::Variable(slots), _) => {
                for (slot, value) in slots.leaves().into_iter().zip(value.leaves()) {
                    self.store_slot(*slot, value);
                }
            }
            (Place::Element { array, index, .. }, Tree::Leaf(value)) if index.shape == Shape::Ramp => {
                let mut value = value.clone();
                if let (Some(mask), Tree::Leaf(old)) = (self.masks.last().cloned(), self.load(place)?) {
                    value = self.select(&mask, &value, &old);
                }
                let (index, value) = (&index.rust, value.in_lanes());
                self.lines.push(format!("lanes::store(bytemuck::cast_slice_mut(&mut {array}[..]), {index}, {value});"));
            }
            _ => return self.refuse("a buffer can be written only at the invocation's x plus a uniform value"),
        }
        Ok(())
    }

    fn store_slot(&mut self, slot: Slot, value: &Scalar) {
        // Lanes that were already off where the variable was declared never read it, so they need no protection.
        let mask = self.masks[self.slot_depths[slot.id]..].last().cloned();
        if mask.is_some() || !value.is_uniform() {
            self.varying_slots.insert(slot.id);
        }
        let name = format!("slot{}", slot.id);
        let rust = match mask {
            Some(mask) => {
                let old = Scalar { rust: name.clone(), kind: slot.kind, shape: Shape::Varying };
                self.select(&mask, value, &old).rust
            }
            None if self.varying_slots.contains(&slot.id) => value.in_lanes(),
            None => value.rust.clone(),
        };
        self.lines.push(format!("{name} = {rust};"));
    }
}
