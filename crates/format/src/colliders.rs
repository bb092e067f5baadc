//! Colliders and their shapes.

use crate::common::Filter;
use crate::macros::{choices, records};
use crate::values::{Bits, Numbers, ObjectId};

records! {
    /// A shape on a body, with its material.
    Collider {
        required {
            /// Its geometry.
            shape: Shape,
        }
        optional {
            /// Its id. By default it gets the lowest that is free.
            id: ObjectId,
            /// On its body, in world units.
            position: Numbers,
            /// On its body: an angle in radians in 2D, and a quaternion in 3D.
            rotation: Numbers,
            /// In kg/m² or kg/m³. The default is water's: 1 or 1000.
            density: f32,
            /// The coefficient of friction. The default is 0.5.
            friction: f32,
            /// The fraction of an impact's speed that comes back.
            restitution: f32,
            /// The coefficient of rolling resistance.
            rolling_resistance: f32,
            /// How its friction combines with another's. The default is standard.
            friction_mix: Mix,
            /// How its restitution combines with another's. The default is standard.
            restitution_mix: Mix,
            /// What it collides with.
            filter: Filter,
            /// Whether it only detects overlaps. By default only water and wind do.
            sensor: bool,
            /// The velocity of its surface, in its own axes and world units a second.
            conveyor: Numbers,
            /// The side from which alone it is solid, in its own axes.
            one_way: Numbers,
            /// Makes it a zone of water with this drag, in 1/s.
            water_drag: f32,
            /// Makes it a zone of wind with this pressure, in its own axes. It cannot also be water.
            wind: Numbers,
            /// Whether the game's wave function gives its water's surface.
            wavy: bool,
            /// Whether the game's contact hook sees its contacts.
            hooked: bool,
            /// The most that one of its contacts passes on in a step, in kg·units/s. By default there is no limit.
            max_impulse: f32,
            /// The game's own data.
            user_data: Bits,
        }
        lists {
            /// The materials that its parts may have.
            palette: PaletteEntry,
            /// For each triangle, link or convex piece of its shape, an index into `palette`.
            part_materials: u32,
        }
    }

    /// What a part of a collider is made of. The defaults are a collider's.
    #[derive(Default)]
    Material {
        optional {
            /// As a multiple of water's.
            relative_density: f32,
            /// The coefficient of friction.
            friction: f32,
            /// The fraction of an impact's speed that comes back.
            restitution: f32,
            /// The coefficient of rolling resistance.
            rolling_resistance: f32,
            /// How its friction combines with another's.
            friction_mix: Mix,
            /// How its restitution combines with another's.
            restitution_mix: Mix,
        }
    }

    /// A kind of voxel or tile, or the material of some of a collider's parts.
    #[derive(Default)]
    PaletteEntry {
        optional {
            /// By default a cell has its collider's, and any other part the default material.
            material: Material,
            /// For a cell: the points that it is the convex hull of, from 0 to 1 across it. By default it is full.
            points: Vec<Numbers>,
            /// For a cell: the side from which alone it is solid.
            one_way: Numbers,
            /// The game's own data.
            user_data: Bits,
        }
    }

    /// A solid in a compound.
    CompoundPart {
        required {
            /// Its geometry.
            shape: Shape,
        }
        optional {
            /// In the compound, in world units.
            position: Numbers,
            /// In the compound: an angle in radians, or its cosine and sine, in 2D, and a quaternion in 3D.
            rotation: Numbers,
        }
    }
}

choices! {
    /// A collider's geometry.
    Shape {
        /// A circle or a sphere. A file may call it either.
        #[serde(alias = "circle", alias = "sphere")]
        Ball {
            /// In world units.
            radius: f32,
        },
        /// A rectangle or a cuboid. A file may call it either.
        #[serde(alias = "rectangle", alias = "cuboid")]
        Box {
            /// Its full size, in world units.
            size: Numbers,
        },
        /// A capsule along Y.
        Capsule {
            /// Between the centres of its caps, in world units.
            height: f32,
            /// In world units.
            radius: f32,
        },
        /// A cylinder along Y, in 3D.
        Cylinder {
            /// In world units.
            height: f32,
            /// In world units.
            radius: f32,
        },
        /// The convex hull of some points.
        ConvexHull {
            /// In world units.
            points: Vec<Numbers>,
        },
        /// A solid outline that may be concave, in 2D.
        Polygon {
            /// In world units.
            points: Vec<Numbers>,
        },
        /// Line segments end to end, in 2D.
        Chain {
            /// In world units.
            points: Vec<Numbers>,
        },
        /// A triangle mesh, in 3D.
        Mesh {
            /// In world units.
            vertices: Vec<Numbers>,
            /// Indices into `vertices`.
            triangles: Vec<[u32; 3]>,
        },
        /// A grid of heights, in 3D.
        HeightField {
            /// The heights in a row, along X.
            columns: usize,
            /// Its full size along X and Z, in world units.
            extent: [f32; 2],
            /// Row by row, in world units.
            heights: Vec<f32>,
            /// The column and the row of each cell that is a hole.
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            holes: Vec<[usize; 2]>,
        },
        /// A cone that points along +Y, in 3D.
        Cone {
            /// In world units.
            height: f32,
            /// Of its base, in world units.
            radius: f32,
        },
        /// All within a radius of a convex shape.
        Rounded {
            /// That shape.
            core: Box<Shape>,
            /// In world units.
            radius: f32,
        },
        /// All that is under the plane Y = 0.
        HalfSpace,
        /// Solids with holes, in 2D.
        Outlines {
            /// In world units: anticlockwise round solids, and clockwise round holes.
            outlines: Vec<Vec<Numbers>>,
        },
        /// Solids, each at a pose.
        Compound {
            /// The solids.
            parts: Vec<CompoundPart>,
        },
        /// The solid inside a closed mesh, as convex hulls, in 3D.
        ConvexDecomposition {
            /// The mesh.
            mesh: Box<Shape>,
        },
        /// Voxels or a tile map. A file may call it either.
        #[serde(alias = "voxels", alias = "tile_map")]
        Grid {
            /// In world units.
            cell_size: Numbers,
            /// The kinds of cell, from 1.
            palette: Vec<PaletteEntry>,
            /// Cells in a row along +X: the coordinates of the first, how many there are, and their kind.
            runs: Vec<Vec<i32>>,
        },
        /// Another shape, scaled.
        Scaled {
            /// That shape.
            shape: Box<Shape>,
            /// The factor along each axis.
            scale: Numbers,
        },
        /// An index into the description's [`shapes`](crate::Description::shapes). One of those may name only one before it.
        Shared(usize),
    }

    /// How two colliders' coefficients combine.
    Mix {
        /// The usual rule for that coefficient.
        Standard,
        /// √(a·b).
        GeometricMean,
        /// (a + b) / 2.
        Average,
        /// The lesser.
        Min,
        /// a·b.
        Multiply,
        /// The greater.
        Max,
    }
}
