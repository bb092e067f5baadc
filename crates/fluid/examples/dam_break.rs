//! Prints an SVG plot of a collapsing column's front against the experiment of Martin and Moyce (1952).

use tumult_fluid::d2::{Fluid, FluidDef};
use tumult_math::glam::{Vec2, vec2};
use tumult_math::{Aabb2, Result};

/// The column's width a, in metres: 2.25 inches. It is twice as high.
const WIDTH: f32 = 0.05715;
/// T = t·√(2g/a) and z/a, as digitised by the PySPH project.
const MEASURED: [[f32; 2]; 5] = [[0.832, 1.217], [1.219, 1.474], [1.997, 2.292], [2.547, 2.995], [3.345, 4.134]];
/// The particles across the column, and the colour of that run.
const RUNS: [(f32, &str); 2] = [(20.0, "#e08a1e"), (40.0, "#2878dc")];

/// T and z/a, from the release until T = 3.5.
fn fronts(across: f32) -> Result<Vec<[f32; 2]>> {
    let tank = Aabb2::new(Vec2::ZERO, vec2(8.0, 4.0) * WIDTH);
    let mut water = Fluid::new(FluidDef::water(WIDTH / across).bounds(tank))?;
    water.fill(Aabb2::new(Vec2::ZERO, vec2(1.0, 2.0) * WIDTH))?;
    let mut fronts = Vec::new();
    for step in 0..=70_u8 {
        let front = water.positions().iter().map(|position| position.x).fold(0.0, f32::max) + 0.5 * water.spacing();
        fronts.push([0.05 * f32::from(step), front / WIDTH]);
        water.step(0.05 / (2.0 * 9.81 / WIDTH).sqrt())?;
    }
    Ok(fronts)
}

fn pixel([time, front]: [f32; 2]) -> [f32; 2] {
    [60.0 + 150.0 * time, 330.0 - 72.0 * (front - 1.0)].map(|number| (number * 10.0).round() / 10.0)
}

fn line(points: &[[f32; 2]], color: &str, width: f32) {
    let points: Vec<_> = points.iter().map(|&point| pixel(point)).map(|[x, y]| format!("{x},{y}")).collect();
    println!(r#"<polyline points="{}" fill="none" stroke="{color}" stroke-width="{width}"/>"#, points.join(" "));
}

fn label(at: [f32; 2], text: &str, color: &str, anchor: &str) {
    let [x, y] = pixel(at);
    println!(r#"<text x="{x}" y="{y}" dy="4" fill="{color}" text-anchor="{anchor}">{text}</text>"#);
}

fn main() -> Result<()> {
    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="610" height="380" font-family="sans-serif" font-size="13">"#
    );
    println!(r#"<rect width="610" height="380" fill="white"/>"#);
    for tick in [0.0, 1.0, 2.0, 3.0] {
        line(&[[tick, 1.0], [tick, 5.2]], "#ddd", 1.0);
        label([tick, 0.8], &tick.to_string(), "black", "middle");
    }
    for tick in [1.0, 2.0, 3.0, 4.0, 5.0] {
        line(&[[0.0, tick], [3.5, tick]], "#ddd", 1.0);
        label([-0.06, tick], &tick.to_string(), "black", "end");
    }
    label([1.75, 0.55], "time, T = t·√(2g/a)", "black", "middle");
    label([-0.3, 5.38], "front, z/a", "black", "start");
    label([0.1, 4.8], "Martin and Moyce (1952), ± 15%", "black", "start");
    for ((across, color), height) in RUNS.into_iter().zip([4.52, 4.24]) {
        line(&fronts(across)?, color, 2.0);
        label([0.1, height], &format!("Tumult, {across} particles across"), color, "start");
    }
    for [time, front] in MEASURED {
        line(&[[time, 0.85 * front], [time, 1.15 * front]], "black", 1.0);
        let [x, y] = pixel([time, front]);
        println!(r#"<circle cx="{x}" cy="{y}" r="4"/>"#);
    }
    println!("</svg>");
    Ok(())
}
