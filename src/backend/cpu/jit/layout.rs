//! Where the scalars of a type lie.

use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};

use super::graph::Kind;

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    /// One scalar after another, as in values and variables.
    Tight,
    /// WGSL's layout for buffers.
    Padded,
}

/// The elements of an array or a vector.
#[derive(Clone, Copy)]
pub struct Elements {
    /// `None` for a runtime-sized array.
    pub count: Option<u32>,
    pub stride: u32,
}

/// Sizes and offsets, all in words.
pub struct Layout<'a> {
    module: &'a Module,
    sizes: Vec<u32>,
}

pub fn kind_of(kind: ScalarKind) -> Kind {
    match kind {
        ScalarKind::Bool => Kind::Bool,
        ScalarKind::Float | ScalarKind::AbstractFloat => Kind::Float,
        ScalarKind::Sint | ScalarKind::Uint | ScalarKind::AbstractInt => Kind::Int,
    }
}

impl<'a> Layout<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut layout = Self { module, sizes: Vec::new() };
        for (_, ty) in module.types.iter() {
            layout.sizes.push(layout.size(&ty.inner));
        }
        layout
    }

    pub fn inner(&self, ty: Handle<Type>) -> &'a TypeInner {
        &self.module.types[ty].inner
    }

    /// The number of scalars in `ty`.
    pub fn size(&self, ty: &TypeInner) -> u32 {
        match (ty, self.elements(ty, Packing::Tight)) {
            (TypeInner::Struct { members, .. }, _) => {
                members.iter().fold(0, |sum, member| sum.saturating_add(self.sizes[member.ty.index()]))
            }
            (_, Some(Elements { count, stride })) => count.unwrap_or(0).saturating_mul(stride),
            _ => 1,
        }
    }

    pub fn elements(&self, ty: &TypeInner, packing: Packing) -> Option<Elements> {
        match *ty {
            TypeInner::Vector { size, .. } => Some(Elements { count: Some(size as u32), stride: 1 }),
            TypeInner::Array { base, size, stride } => Some(Elements {
                count: if let ArraySize::Constant(count) = size { Some(count.get()) } else { None },
                stride: if packing == Packing::Tight { self.sizes[base.index()] } else { stride / 4 },
            }),
            _ => None,
        }
    }

    /// Where member or element `index` of `ty` starts.
    pub fn offset(&self, ty: &TypeInner, index: u32, packing: Packing) -> u32 {
        match (ty, packing) {
            (TypeInner::Struct { members, .. }, Packing::Padded) => members[index as usize].offset / 4,
            (TypeInner::Struct { members, .. }, Packing::Tight) => {
                members[..index as usize].iter().map(|member| self.sizes[member.ty.index()]).sum()
            }
            _ => self.elements(ty, packing).map_or(0, |elements| index.wrapping_mul(elements.stride)),
        }
    }

    /// The offset and kind of each scalar in `ty`.
    pub fn scalars(&self, ty: &TypeInner, packing: Packing) -> Vec<(u32, Kind)> {
        let mut found = Vec::new();
        self.collect(ty, packing, 0, &mut found);
        found
    }

    fn collect(&self, ty: &TypeInner, packing: Packing, start: u32, found: &mut Vec<(u32, Kind)>) {
        let mut part = |index, part| {
            self.collect(self.inner(part), packing, start + self.offset(ty, index, packing), found);
        };
        match *ty {
            TypeInner::Struct { ref members, .. } => {
                (0..).zip(members).for_each(|(index, member)| part(index, member.ty));
            }
            TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
                (0..count.get()).for_each(|index| part(index, base));
            }
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) | TypeInner::Vector { scalar, .. } => {
                found.extend((0..self.size(ty)).map(|lane| (start + lane, kind_of(scalar.kind))));
            }
            _ => {}
        }
    }
}
