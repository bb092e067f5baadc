//! Every name is called, and does what it says.
//!
//! The scripts in `names/` are 2D as they stand. For 3D, what is in `/*3D … */` is added and the lines that end in
//! `// 2D` are dropped. Each keeps an object in the variable of its type's name, which is how a missed name is found.

use tumult::glam::{Vec3, vec2, vec3};
use tumult::math::{Aabb2, Color, Figure, Ray3};
use tumult_script::{Bindings, Limits, Pointer};

use crate::support::{gpu, loaded, run, succeed, unloaded};

const RIGID: &str = include_str!("names/rigid.rhai");
const JOINTS: &str = include_str!("names/joints.rhai");
const FIELDS: &str = include_str!("names/fields.rhai");
const CLOTH: &str = include_str!("names/cloth.rhai");
const FLUID: &str = include_str!("names/fluid.rhai");
const HOST: &str = include_str!("names/host.rhai");

fn in_3d(source: &str) -> String {
    let lines = source.lines().map(|line| if line.ends_with("// 2D") { "" } else { line });
    lines.collect::<Vec<_>>().join("\n").replace("/*3D", "").replace("*/", "")
}

fn without_comments(source: &str) -> String {
    source.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, after)| after)).collect()
}

fn on_gpu(source: &str) -> String {
    source.replace("newCloth(", "newClothGPU(").replace("const ON_GPU = false", "const ON_GPU = true")
}

fn check(source: &str) {
    run(&mut loaded(source), 1);
}

macro_rules! in_both_dimensions {
    ($($name:ident $source:ident)+) => {$(
        mod $name {
            #[test]
            fn d2() {
                super::check(super::$source);
            }

            #[test]
            fn d3() {
                super::check(&super::in_3d(super::$source));
            }
        }
    )+};
}

in_both_dimensions!(rigid RIGID joints JOINTS fields FIELDS cloth CLOTH);

#[test]
fn gpu_cloth() {
    let Some(gpu) = gpu() else { return };
    let mut script = unloaded(&on_gpu(CLOTH)).gpu(gpu);
    succeed(script.load());
    run(&mut script, 1);
    assert!(script.drawing().list2d().items().len() >= 20);
}

#[test]
fn fluid() {
    check(FLUID);
}

#[test]
fn pointer_and_gfx() {
    let mut script = loaded(HOST);
    script.set_pointer(Pointer::along(Ray3::new(vec3(1.0, 2.0, 3.0), vec3(0.0, 3.0, 4.0))).secondary(true));
    script.set_pointer(Pointer::along(Ray3::new(vec3(1.0, 2.0, 3.0), vec3(0.0, 3.0, 4.0))).primary(true));
    run(&mut script, 2);

    let drawing = script.drawing();
    assert_eq!(drawing.view(), Some(Aabb2::new(vec2(10.0, 20.0), vec2(40.0, 60.0))));
    assert_eq!(drawing.camera().map(|camera| (camera.eye, camera.target)), Some((vec3(1.0, 2.0, 3.0), Vec3::ZERO)));
    let flat: Vec<_> = drawing.list2d().items().iter().map(|item| (item.figure(), item.pose().position())).collect();
    let line = Figure::Line(vec2(1.0, 2.0), vec2(3.0, 4.0));
    let (circle, rectangle) = (Figure::Ball(7.0), Figure::Cuboid(vec2(3.0, 4.0)));
    assert_eq!(flat, [(&line, vec2(0.0, 0.0)), (&circle, vec2(5.0, 6.0)), (&rectangle, vec2(1.0, 2.0))]);
    let solid: Vec<_> = drawing.list3d().items().iter().map(|item| item.figure().clone()).collect();
    assert_eq!(solid, [Figure::Line(Vec3::ZERO, Vec3::ONE), Figure::Ball(2.0), Figure::Cuboid(vec3(4.0, 5.0, 6.0))]);
    assert_eq!(drawing.list3d().items()[0].color(), Color::rgb(255, 51, 0).with_alpha(128));
}

#[test]
fn no_name_is_left_out() {
    let shared = [RIGID, JOINTS, FIELDS, CLOTH].concat();
    let (flat, solid, on_gpu) = (without_comments(&shared), in_3d(&shared), without_comments(&on_gpu(CLOTH)));
    let all = [&flat, &solid, &on_gpu, FLUID, HOST].concat();
    let bindings = Bindings::new(Limits::default());
    let is_called = |name: &str| {
        let Some((class, method)) = name.split_once('.') else { return all.contains(&format!("{name}(")) };
        let (source, variable) = match class {
            "Physics" | "Pointer" | "Gfx" | "Fluid" => (&all, class),
            "Shape" => (&solid, "fixture"),
            "ClothGPU" => (&on_gpu, "cloth"),
            _ => class.strip_suffix("3D").map_or((&flat, class), |stem| (&solid, stem)),
        };
        source.contains(&format!("{}.{method}(", variable.to_lowercase()))
    };
    assert_eq!(bindings.names().filter(|name| !is_called(name)).collect::<Vec<_>>(), [""; 0]);
    assert!(bindings.names().count() > 500);
}
