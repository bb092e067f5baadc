//! Turns a scene's shapes into the engine's colliders.

use tumult::format;
use tumult::glam::{DVec3, dvec3};

use super::describe::Units;
use crate::scene::{Build, Shape, Surface, Terrain};

/// Those of [`Shape::corners`], wound outward.
const BOX_FACES: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

impl Units {
    pub(super) fn colliders(&self, shape: &Shape) -> Vec<format::Collider> {
        let shape = match shape {
            Shape::None => return Vec::new(),
            Shape::Terrain(terrain) => return vec![self.terrain(terrain)],
            Shape::Hammer { handle, head } => {
                let mut both = [Shape::Box(*handle), Shape::Ball(*head)].map(|part| self.colliders(&part)).concat();
                both[1].position = Some(self.vector(DVec3::Y * (0.5 * handle.y)));
                return both;
            }
            Shape::Built(build, size) => return vec![self.built(*build, *size)],
            Shape::Cone { height, radius } => {
                let cone = format::Shape::Cone { height: self.length(height / 1.5), radius: self.length(*radius) };
                return vec![format::Collider {
                    position: Some(self.vector(DVec3::Y * (height / 6.0))),
                    ..format::Collider::new(cone)
                }];
            }
            Shape::Ball(radius) => format::Shape::Ball { radius: self.length(*radius) },
            Shape::Box(size) => format::Shape::Box { size: self.vector(*size) },
            Shape::Capsule { height, radius } => {
                format::Shape::Capsule { height: self.length(*height), radius: self.length(*radius) }
            }
            Shape::Cylinder { height, radius } => {
                format::Shape::Cylinder { height: self.length(*height), radius: self.length(*radius) }
            }
            Shape::Hull(points) => format::Shape::ConvexHull { points: self.vectors(points) },
            Shape::Polygon(points) => format::Shape::Polygon { points: self.vectors(points) },
            Shape::Mesh(size) => format::Shape::Mesh {
                vertices: self.vectors(&Shape::corners(*size)),
                triangles: BOX_FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
            },
        };
        vec![format::Collider::new(shape)]
    }

    fn terrain(&self, terrain: &Terrain) -> format::Collider {
        let (width, thickness) = (2.0 * terrain.half_width(), terrain.thickness());
        let shape = match terrain.surface {
            Surface::Slab(_) => format::Shape::Box { size: self.vector(dvec3(width, thickness, width)) },
            Surface::HalfSpace(_) => return format::Collider::new(format::Shape::HalfSpace),
            Surface::Cells(_) => {
                let cells = self.cells(dvec3(width, thickness, width), [40, 2, 40], |_| [0, 40]);
                return format::Collider {
                    position: Some(self.vector(dvec3(-0.5 * width, -thickness, -0.5 * width))),
                    ..cells
                };
            }
            Surface::Chain => format::Shape::Chain { points: self.vectors(&terrain.vertices()) },
            Surface::Mesh => {
                format::Shape::Mesh { vertices: self.vectors(&terrain.vertices()), triangles: terrain.triangles() }
            }
            Surface::HeightField => format::Shape::HeightField {
                columns: terrain.lines.len(),
                holes: Vec::new(),
                extent: [self.length(width); 2],
                heights: terrain.heights.iter().map(|&height| self.length(height)).collect(),
            },
        };
        format::Collider { position: Some(self.vector(DVec3::Y * (-0.5 * thickness))), ..format::Collider::new(shape) }
    }

    fn built(&self, build: Build, size: DVec3) -> format::Collider {
        let part = |scale: DVec3, y: f64| format::CompoundPart {
            position: Some(self.vector(DVec3::Y * (y * size.y))),
            ..format::CompoundPart::new(format::Shape::Box { size: self.vector(size * scale) })
        };
        let (third, radius) = (1.0 / 3.0, 0.2 * if self.is_planar { size.x.min(size.y) } else { size.min_element() });
        format::Collider::new(match build {
            Build::Cells => return self.cells(size, [3; 3], |_| [0, 3]),
            Build::CellCross => return self.cells(size, [3; 3], |row| if row == 1 { [0, 3] } else { [1, 1] }),
            Build::Slabs => {
                format::Shape::Compound { parts: [-third, 0.0, third].map(|y| part(dvec3(1.0, third, 1.0), y)).into() }
            }
            Build::Cross => format::Shape::Compound {
                parts: [dvec3(1.0, third, 1.0), dvec3(third, 1.0, third)].map(|scale| part(scale, 0.0)).into(),
            },
            Build::Rounded => format::Shape::Rounded {
                core: Box::new(format::Shape::Box { size: self.vector(size - 2.0 * radius) }),
                radius: self.length(radius),
            },
        })
    }

    /// A grid that fills a box about the origin. `run` gives the first cell and the count along X, at each height.
    fn cells(&self, size: DVec3, counts: [i32; 3], run: impl Fn(i32) -> [i32; 2]) -> format::Collider {
        let rows = (0..counts[1]).flat_map(|y| (0..if self.is_planar { 1 } else { counts[2] }).map(move |z| (y, z)));
        let runs = rows.map(|(y, z)| match run(y) {
            [x, count] if self.is_planar => vec![x, y, count, 1],
            [x, count] => vec![x, y, z, count, 1],
        });
        let cell_size = self.vector(size / DVec3::from(counts.map(f64::from)));
        let shape = format::Shape::Grid { cell_size, palette: vec![Default::default()], runs: runs.collect() };
        format::Collider { position: Some(self.vector(-0.5 * size)), ..format::Collider::new(shape) }
    }
}
