//! Shapes, to and from their description.

use std::collections::HashMap;

use tumult_collide::{CellRun, Geometry, Shape, ShapeDesc};
use tumult_core::Result;
use tumult_format::{self as format, Numbers};
use tumult_math::glam::IVec3;
use tumult_math::{Pose, Rotation, check};

use super::common::{build_pose, describe_pose, each, unsupported};
use super::materials::{build_cell_kind, describe_cell_kind};
use super::values::{NumbersExt, vector, vectors};

/// The shapes that several colliders share, which are written once.
#[derive(Default)]
pub(super) struct SharedShapes {
    /// By the address of their vertices: how many colliders have them, and their place in the list.
    known: HashMap<usize, (usize, Option<usize>)>,
    pub(super) shapes: Vec<format::Shape>,
}

impl SharedShapes {
    pub(super) fn count<S: Geometry>(&mut self, shape: &Shape<S>) {
        if let Some(address) = shape.shared_id() {
            self.known.entry(address).or_default().0 += 1;
        }
        shape.unscaled().into_iter().for_each(|(base, _)| self.count(&base));
    }

    pub(super) fn describe<S: Geometry>(&mut self, shape: &Shape<S>) -> Result<format::Shape> {
        let shared = shape.shared_id().filter(|address| self.known.get(address).is_some_and(|known| known.0 > 1));
        if let Some(place) = shared.and_then(|address| self.known[&address].1) {
            return Ok(format::Shape::Shared(place));
        }
        let described = match shape.unscaled() {
            Some((base, scale)) => {
                format::Shape::Scaled { shape: Box::new(self.describe(&base)?), scale: Numbers::of(scale) }
            }
            None => describe_shape(shape.desc()?)?,
        };
        let Some(address) = shared else { return Ok(described) };
        self.known.entry(address).or_default().1 = Some(self.shapes.len());
        self.shapes.push(described);
        Ok(format::Shape::Shared(self.shapes.len() - 1))
    }
}

fn describe_shape<S: Geometry>(desc: ShapeDesc<S>) -> Result<format::Shape> {
    let inner = |desc: Box<ShapeDesc<S>>| describe_shape(*desc).map(Box::new);
    Ok(match desc {
        ShapeDesc::Ball { radius } => format::Shape::Ball { radius },
        ShapeDesc::Cuboid { size } => format::Shape::Box { size: Numbers::of(size) },
        ShapeDesc::Capsule { height, radius } => format::Shape::Capsule { height, radius },
        ShapeDesc::Cylinder { height, radius } => format::Shape::Cylinder { height, radius },
        ShapeDesc::ConvexHull(points) => format::Shape::ConvexHull { points: Numbers::all(points) },
        ShapeDesc::Polygon(points) => format::Shape::Polygon { points: Numbers::all(points) },
        ShapeDesc::Chain(points) => format::Shape::Chain { points: Numbers::all(points) },
        ShapeDesc::Mesh { vertices, triangles } => {
            format::Shape::Mesh { vertices: Numbers::all(vertices), triangles: triangles.into() }
        }
        ShapeDesc::HeightField { heights, columns, extent, holes } => {
            format::Shape::HeightField { columns, extent, heights: heights.into(), holes }
        }
        ShapeDesc::Cone { height, radius } => format::Shape::Cone { height, radius },
        ShapeDesc::Rounded { core, radius } => format::Shape::Rounded { core: inner(core)?, radius },
        ShapeDesc::HalfSpace => format::Shape::HalfSpace,
        ShapeDesc::Outlines(outlines) => {
            format::Shape::Outlines { outlines: outlines.iter().map(|points| Numbers::all(points)).collect() }
        }
        ShapeDesc::Compound(parts) => {
            let part = |(pose, desc): (Pose<S>, _)| {
                let format::Pose { position, rotation } = describe_pose::<S>(pose);
                // An angle would round it, and a shape is not mended from the caches as a pose is.
                let rotation =
                    rotation.and_then(|_| Numbers::from_slice(&pose.rotation().numbers()[..2 * S::DIMENSIONS - 2]));
                Ok(format::CompoundPart { shape: describe_shape(desc)?, position, rotation })
            };
            format::Shape::Compound { parts: parts.into_iter().map(part).collect::<Result<_>>()? }
        }
        ShapeDesc::ConvexDecomposition(mesh) => format::Shape::ConvexDecomposition { mesh: inner(mesh)? },
        ShapeDesc::Grid { cell_size, palette, runs } => {
            let run = |run: CellRun<S>| {
                [&S::lift_cell(run.first).to_array()[..S::DIMENSIONS], &[run.length as i32, run.kind.into()]].concat()
            };
            let (palette, runs) =
                (palette.iter().map(describe_cell_kind).collect(), runs.into_iter().map(run).collect());
            format::Shape::Grid { cell_size: Numbers::of(cell_size), palette, runs }
        }
        ShapeDesc::Scaled { shape, scale } => format::Shape::Scaled { shape: inner(shape)?, scale: Numbers::of(scale) },
        _ => return Err(check::invalid("shape", "the save format has no such shape")),
    })
}

pub(super) fn build_shape<S: Geometry>(described: &format::Shape, shared: &[Shape<S>]) -> Result<Shape<S>> {
    let shape = match *described {
        format::Shape::Ball { radius } => Shape::from_desc(ShapeDesc::Ball { radius }),
        format::Shape::Box { size } => Shape::from_desc(ShapeDesc::Cuboid { size: size.get("size")? }),
        format::Shape::Capsule { height, radius } => Shape::from_desc(ShapeDesc::Capsule { height, radius }),
        format::Shape::Cylinder { height, radius } => Shape::from_desc(ShapeDesc::Cylinder { height, radius }),
        format::Shape::ConvexHull { ref points } => Shape::from_desc(ShapeDesc::ConvexHull(&vectors("point", points)?)),
        format::Shape::Polygon { ref points } => Shape::from_desc(ShapeDesc::Polygon(&vectors("point", points)?)),
        format::Shape::Chain { ref points } => Shape::from_desc(ShapeDesc::Chain(&vectors("point", points)?)),
        format::Shape::Mesh { ref vertices, ref triangles } => {
            Shape::from_desc(ShapeDesc::Mesh { vertices: &vectors("vertex", vertices)?, triangles })
        }
        format::Shape::HeightField { columns, extent, ref heights, ref holes } => {
            Shape::from_desc(ShapeDesc::HeightField { heights, columns, extent, holes: holes.clone() })
        }
        format::Shape::Cone { height, radius } => Shape::from_desc(ShapeDesc::Cone { height, radius }),
        format::Shape::Rounded { ref core, radius } => build_shape(core, shared)?.rounded(radius),
        format::Shape::HalfSpace => Shape::half_space(),
        format::Shape::Outlines { ref outlines } => {
            Shape::from_desc(ShapeDesc::Outlines(&each("outlines", outlines, |points| vectors("point", points))?))
        }
        format::Shape::Compound { ref parts } => Shape::compound(each("parts", parts, |part| {
            Ok((build_part_pose(part)?, build_shape(&part.shape, shared)?))
        })?),
        format::Shape::ConvexDecomposition { ref mesh } => {
            Shape::from_desc(ShapeDesc::ConvexDecomposition(Box::new(build_shape(mesh, shared)?.desc()?)))
        }
        format::Shape::Grid { cell_size, ref palette, ref runs } => {
            let (palette, runs) =
                (each("palette", palette, build_cell_kind)?, each("runs", runs, |run| build_run(run))?);
            Shape::from_desc(ShapeDesc::Grid { cell_size: cell_size.get("cell_size")?, palette: &palette, runs })
        }
        format::Shape::Scaled { ref shape, scale } => build_shape(shape, shared)?.scaled(scale.get("scale")?),
        format::Shape::Shared(index) => {
            let expected = format_args!("below {}, the length of `shapes`", shared.len());
            shared.get(index).ok_or_else(|| check::out_of_range("shared shape", index, expected))?.clone()
        }
        ref other => return Err(unsupported(other)),
    };
    shape.check().map(|()| shape)
}

fn build_run<S: Geometry>(numbers: &[i32]) -> Result<CellRun<S>> {
    let Some((first, &[length, kind])) = numbers.split_at_checked(S::DIMENSIONS) else {
        let reason = format_args!(
            "it must be {} coordinates, a length and a kind, but has {} numbers",
            S::DIMENSIONS,
            numbers.len()
        );
        return Err(check::invalid("run of cells", reason));
    };
    Ok(CellRun {
        first: S::flatten_cell(IVec3::new(first[0], first[1], first.get(2).copied().unwrap_or(0))),
        length: check::within("length of a run of cells", length, 0..=i32::MAX)? as u32,
        kind: check::within("kind of cell", kind, 0..=u8::MAX.into())? as u8,
    })
}

fn build_part_pose<S: Geometry>(
    &format::CompoundPart { position, rotation, .. }: &format::CompoundPart,
) -> Result<Pose<S>> {
    match rotation.as_ref().map(Numbers::as_slice) {
        Some(&[cosine, sine]) if S::DIMENSIONS == 2 => {
            Ok(Pose::new(vector("position", position)?, S::Rotation::from_numbers([cosine, sine, 0.0, 0.0])))
        }
        _ => build_pose(&format::Pose { position, rotation }),
    }
}
