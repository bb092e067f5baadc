//! The two macros that a shape is declared with.

/// Defines each shape's constructor on `Shape`, and its twin on `Collider`. The body gives a `Result` of a kind of
/// shape.
macro_rules! constructors {
    ($space:ty; $($(#[$doc:meta])* fn $name:ident($($argument:ident: $kind:ty),*) $body:block)+) => {
        impl $crate::Shape<$space> {$(
            $(#[$doc])*
            pub fn $name($($argument: $kind),*) -> Self {
                Self::build(|| $body)
            }
        )+}

        impl $crate::Collider<$space> {$(
            $(#[$doc])*
            pub fn $name($($argument: $kind),*) -> Self {
                Self::new($crate::Shape::<$space>::$name($($argument),*))
            }
        )+}
    };
}
pub(crate) use constructors;

/// Defines the enum of a space's kinds of shape, which forwards each method of `ShapeData` to the kind.
macro_rules! shape_kinds {
    ($name:ident, $space:ty; convex { $($convex:ident($one:ty),)+ } composite { $($composite:ident($many:ty),)+ }) => {
        shape_kinds!(@define $name, $space; $($convex($one))+ $($composite($many))+; $($composite)+);
    };
    (@define $name:ident, $space:ty; $($kind:ident($data:ty))+; $($composite:ident)+) => {
        /// A checked shape of any kind.
        #[derive(Clone, Debug)]
        pub enum $name {
            $($kind($data)),+
        }

        $(impl From<$data> for $name {
            fn from(shape: $data) -> Self {
                Self::$kind(shape)
            }
        })+

        const _: () = {
            use std::any::Any;

            use tumult_math::{Aabb, Figure, Pose, Space};
            use $crate::mass::ShapeProperties;
            use $crate::ray::RayInterval;
            use $crate::shape::{Piece, PieceIndex, ShapeClass, ShapeData, ShapeDesc};
            use $crate::sweep::Sweep;

            type Vector = <$space as Space>::Vector;

            impl $name {
                /// The shape of the kind that has this type.
                pub(crate) fn from_any(kind: &dyn Any) -> Self {
                    let found = None$(.or_else(|| kind.downcast_ref::<$data>().cloned().map(Self::$kind)))+;
                    found.unwrap_or_else(|| unreachable!("no kind of shape has this type"))
                }
            }

            impl ShapeData<$space> for $name {
                fn desc(&self) -> ShapeDesc<'_, $space> {
                    match self { $(Self::$kind(shape) => shape.desc()),+ }
                }

                fn properties(&self) -> ShapeProperties<$space> {
                    match self { $(Self::$kind(shape) => shape.properties()),+ }
                }

                #[inline(always)]
                fn piece(&self, index: PieceIndex) -> Piece<'_, $space> {
                    match self { $(Self::$kind(shape) => shape.piece(index)),+ }
                }

                fn extent_from(&self, point: Vector) -> (f32, f32) {
                    match self { $(Self::$kind(shape) => shape.extent_from(point)),+ }
                }

                fn scaled(&self, scale: Vector) -> tumult_core::Result<Self> {
                    match self { $(Self::$kind(shape) => shape.scaled(scale)),+ }
                }

                fn unscaled(&self) -> Option<(&Self, Vector)> {
                    match self { $(Self::$kind(shape) => shape.unscaled()),+ }
                }

                #[inline]
                fn as_any(&self) -> &dyn Any {
                    match self { $(Self::$kind(shape) => shape),+ }
                }

                fn as_any_mut(&mut self) -> &mut dyn Any {
                    match self { $(Self::$kind(shape) => shape),+ }
                }

                fn has_piece(&self, index: PieceIndex) -> bool {
                    match self { $(Self::$kind(shape) => shape.has_piece(index)),+ }
                }

                fn stand_in(&self) -> Option<&Self> {
                    match self { $(Self::$kind(shape) => shape.stand_in()),+ }
                }

                fn thickness(&self) -> f32 {
                    match self { $(Self::$kind(shape) => shape.thickness()),+ }
                }

                fn encloses(&self, point: Vector) -> bool {
                    match self { $(Self::$kind(shape) => shape.encloses(point)),+ }
                }

                fn for_each_piece<'a>(&'a self, mut visit: impl FnMut(Piece<'a, $space>)) {
                    match self {
                        $(Self::$composite(shape) => shape.for_each_piece(visit),)+
                        _ => visit(self.piece(PieceIndex::default())),
                    }
                }

                #[inline]
                fn class(&self) -> ShapeClass {
                    match self { $(Self::$kind(shape) => shape.class()),+ }
                }

                fn piece_count(&self) -> usize {
                    match self { $(Self::$kind(shape) => shape.piece_count()),+ }
                }

                // The convex kinds share an arm here and in `search`, so that `visit` is inlined once for all of them.
                #[inline]
                fn pieces_in(&self, bounds: &Aabb<$space>, mut visit: impl FnMut(PieceIndex)) {
                    match self {
                        $(Self::$composite(shape) => shape.pieces_in(bounds, visit),)+
                        _ => visit(PieceIndex::default()),
                    }
                }

                #[inline]
                fn search(
                    &self,
                    limit: f32,
                    from: &impl $crate::bvh::BoxDistance<$space>,
                    mut visit: impl FnMut(PieceIndex, f32) -> f32,
                ) {
                    match self {
                        $(Self::$composite(shape) => shape.search(limit, from, visit),)+
                        _ => _ = visit(PieceIndex::default(), limit),
                    }
                }

                #[inline]
                fn bounds(&self, pose: &Pose<$space>) -> Aabb<$space> {
                    match self { $(Self::$kind(shape) => shape.bounds(pose)),+ }
                }

                #[inline]
                fn ray_interval(&self, index: PieceIndex, from: Vector, along: Vector) -> Option<RayInterval<Vector>> {
                    match self { $(Self::$kind(shape) => shape.ray_interval(index, from, along)),+ }
                }

                fn projected_area(&self, direction: Vector) -> f32 {
                    match self { $(Self::$kind(shape) => shape.projected_area(direction)),+ }
                }

                fn figure(&self) -> Figure<$space> {
                    match self { $(Self::$kind(shape) => shape.figure()),+ }
                }

                fn shared_id(&self) -> Option<usize> {
                    match self { $(Self::$kind(shape) => shape.shared_id()),+ }
                }

                #[inline]
                fn prefetch(&self) {
                    match self { $(Self::$kind(shape) => shape.prefetch()),+ }
                }

                #[inline]
                fn is_ball(&self) -> bool {
                    match self { $(Self::$kind(shape) => shape.is_ball()),+ }
                }

                #[inline]
                fn rolling_radius(&self) -> f32 {
                    match self { $(Self::$kind(shape) => shape.rolling_radius()),+ }
                }

                #[inline]
                fn has_curved_core(&self) -> bool {
                    match self { $(Self::$kind(shape) => shape.has_curved_core()),+ }
                }

                #[inline]
                fn without_axial_spin(&self, sweep: Sweep<$space>) -> Sweep<$space> {
                    match self { $(Self::$kind(shape) => shape.without_axial_spin(sweep)),+ }
                }
            }
        };
    };
}
pub(crate) use shape_kinds;
