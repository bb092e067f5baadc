//! The table of scenes.

use std::fmt;

use crate::blueprint::{self, Generator, Group};
use crate::scene::Build::{self, D2, D3, Sized2, Sized3};
use crate::scene::{Scene, Topic};
use crate::scenes::{
    bridge2d, bullets, can3d, cape3d, car2d, car3d, character2d, character3d, concave3d, crane3d, craters2d, crates2d,
    curtain2d, curtain3d, cutting3d, digging3d, explosion3d, fields2d, flag3d, floating2d, floating3d, flood,
    four_bar2d, gear_train3d, gpu_banner3d, hammock3d, hill_climb2d, honey3d, hourglass2d, jelly, laser2d, machine2d,
    materials2d, materials3d, maze2d, oil2d, platformer2d, puppets3d, ragdoll_stairs2d, ragdoll_stairs3d, rally3d,
    robot_arm3d, rocket2d, rope_bridge3d, shapes2d, shapes3d, shatter3d, showcase2d, showcase3d, slicing2d, squall3d,
    tank2d, tap3d, tearing3d, trigger2d, twist3d, waterwheel2d, whirlpool3d, wind2d, wrecking2d, wrecking3d,
};

/// The scene that the testbed runs when it is given none.
pub const DEFAULT_SCENE: &str = "showcase3d";

/// The name, the topic, how to build it, and what to look for.
#[rustfmt::skip]
const SCENES: &[(&str, Topic, Build, &str)] = &[
    ("showcase3d", Topic::Showcase, D3(showcase3d::build), "A sheet sags as water fills it, crates float there, and a flag flies in gusts"),
    ("showcase2d", Topic::Showcase, D2(showcase2d::build), "A rope sags as water fills it, crates float there, and a flag flies in gusts"),
    ("wrecking2d", Topic::Showcase, Sized2(900, wrecking2d::build), "A wrecking ball on a chain fells three brick towers"),
    ("wrecking3d", Topic::Showcase, Sized3(1200, wrecking3d::build), "A wrecking ball on a chain fells three round towers"),
    ("shapes2d", Topic::Bodies, D2(shapes2d::build), "Every kind of collider comes to rest, and turns grey as it falls asleep"),
    ("shapes3d", Topic::Bodies, D3(shapes3d::build), "Every kind of collider comes to rest, and turns grey as it falls asleep"),
    ("materials2d", Topic::Bodies, D2(materials2d::build), "Friction, bounce, presets, rolling, a conveyor and a one-way platform"),
    ("materials3d", Topic::Bodies, D3(materials3d::build), "Friction, bounce, presets, rolling, a conveyor and a one-way platform"),
    ("bullets2d", Topic::Bodies, D2(bullets::build2d), "No shot at 300 m/s passes a thin wall, a segment or a hinged plate"),
    ("bullets3d", Topic::Bodies, D3(bullets::build3d), "No shot at 300 m/s passes a thin wall, a mesh or a hanging plate"),
    ("concave3d", Topic::Bodies, Sized3(108, concave3d::build), "Rings, mugs, frames and dumbbells heap up, and hoops fall over a peg"),
    ("bridge2d", Topic::Joints, D2(bridge2d::build), "A rope bridge sags under crates and a rolling boulder"),
    ("machine2d", Topic::Joints, D2(machine2d::build), "Gears drive a slider that loads a pulley, until a heavy block snaps its tether"),
    ("rope_bridge3d", Topic::Joints, D3(rope_bridge3d::build), "Planks of 8 kg between two ropes bear a boulder of two tonnes"),
    ("crane3d", Topic::Joints, D3(crane3d::build), "A crane lifts two tonnes on a chain of 2 kg links, turns, and sets them down"),
    ("robot_arm3d", Topic::Joints, D3(robot_arm3d::build), "Six drives carry 200 kg along a path, through two stacks of crates"),
    ("four_bar2d", Topic::Joints, D2(four_bar2d::build), "The tip of a four-bar linkage draws the same curve on every turn, with one straight side"),
    ("gear_train3d", Topic::Joints, D3(gear_train3d::build), "Two stages of gears lift a rack, and a bevel gear turns a corner"),
    ("car2d", Topic::Joints, D2(car2d::build), "A car on sprung wheels crosses hills and scatters crates"),
    ("car3d", Topic::Joints, D3(car3d::build), "A car steers a slalom over a height field and scatters crates"),
    ("ragdoll_stairs2d", Topic::Joints, D2(ragdoll_stairs2d::build), "Ragdolls tumble down stairs, and no knee or elbow bends backward"),
    ("ragdoll_stairs3d", Topic::Joints, D3(ragdoll_stairs3d::build), "Ragdolls tumble down stairs, and no knee or elbow bends backward"),
    ("rocket2d", Topic::Gameplay, D2(rocket2d::build), "A rocket hops between pads, steered only by the force at its engine"),
    ("wind2d", Topic::Gameplay, D2(wind2d::build), "Of bodies that weigh the same, an updraught lifts the wide ones"),
    ("explosion3d", Topic::Gameplay, D3(explosion3d::build), "A blast throws the near ring of crates further than the far one"),
    ("laser2d", Topic::Gameplay, D2(laser2d::build), "A beam bounces off the walls and pushes what it hits"),
    ("slicing2d", Topic::Gameplay, D2(slicing2d::build), "A blade cuts a star, an arch and a slab into pieces"),
    ("shatter3d", Topic::Gameplay, D3(shatter3d::build), "Cannonballs shatter a wall where they hit it, and fly on"),
    ("digging3d", Topic::Gameplay, D3(digging3d::build), "A drill digs a trench in voxels, and an arch falls when both its legs are cut"),
    ("craters2d", Topic::Gameplay, D2(craters2d::build), "Shells blow craters in a hill, and crates fall through into its cave"),
    ("trigger2d", Topic::Gameplay, D2(trigger2d::build), "A door opens while a crate is in its zone, and a pit removes the crates"),
    ("floating2d", Topic::Gameplay, D2(floating2d::build), "Denser crates float lower, the densest sinks, and a raft carries a load"),
    ("floating3d", Topic::Gameplay, D3(floating3d::build), "Denser crates float lower, the densest sinks, and a raft carries a load"),
    ("character2d", Topic::Gameplay, D2(character2d::build), "Stairs, a slope, a lift, a crate and a gap; the trail is green when grounded"),
    ("character3d", Topic::Gameplay, D3(character3d::build), "Stairs, a slope, a lift, a crate and a gap; the trail is green when grounded"),
        ("platformer2d", Topic::Gameplay, D2(platformer2d::build), "A character crouches, swims, is knocked back and drops through a ledge"),
    ("puppets3d", Topic::Gameplay, D3(puppets3d::build), "A kinematic, a strong and a weak ragdoll walk, are hit, and go limp"),
    ("rally3d", Topic::Gameplay, D3(rally3d::build), "A car, a lorry, a tank and a motorcycle lap a field with a ramp, cones and ice"),
    ("hill_climb2d", Topic::Gameplay, D2(hill_climb2d::build), "A side-on car drives through crates and over hills"),
    ("fields2d", Topic::Fields, D2(fields2d::build), "Constant, wind, point and drag; below, noise, vortex, turbulence and custom"),
    ("curtain2d", Topic::Cloth, D2(curtain2d::build), "A curtain is grabbed, drawn aside and thrown at a stack of crates"),
    ("curtain3d", Topic::Cloth, D3(curtain3d::build), "A curtain swings down against a platform, and a ball rolls under its hem"),
    ("flag3d", Topic::Cloth, D3(flag3d::build), "A flag ripples in a gusty, turbulent wind"),
    ("twist3d", Topic::Cloth, D3(twist3d::build), "A sheet is wrung twice round, lifts its bar, and never passes through itself"),
    ("hammock3d", Topic::Cloth, D3(hammock3d::build), "A hammock catches a crate twenty times its mass, and holds it still"),
    ("tearing3d", Topic::Cloth, D3(tearing3d::build), "A cannonball tears through a sheet, with a spark at each tear"),
    ("cape3d", Topic::Cloth, D3(cape3d::build), "A figure runs in a cape and a skirt, which go with it when it is teleported"),
    ("cutting3d", Topic::Cloth, D3(cutting3d::build), "A blade slashes across a curtain, whose lower part peels off"),
    ("can3d", Topic::Cloth, D3(can3d::build), "A ram presses two cans, and the one that yields keeps its dent"),
    ("gpu_banner3d", Topic::Gpu, Sized3(9216, gpu_banner3d::build), "A ball lifts a fine banner, which is blue on a GPU and red if there is none"),
    ("jelly2d", Topic::Cloth, D2(jelly::build2d), "Jelly wobbles off a ramp, and a swelling balloon lifts a plank"),
    ("jelly3d", Topic::Cloth, D3(jelly::build3d), "Jelly wobbles off a ramp, and a swelling balloon lifts a plank"),
    ("maze2d", Topic::Cloth, D2(maze2d::build), "A maze of springs falls upward from its entrance, and unfolds into a tree"),
    ("tank2d", Topic::Fluid, D2(tank2d::build), "Goo pours over two shelves into a tank, and a pointer stirs it"),
    ("flood2d", Topic::Fluid, D2(flood::build2d), "A dam breaks, and the wave carries off a stack of wooden bricks"),
    ("flood3d", Topic::Fluid, D3(flood::build3d), "A dam breaks, and the wave parts round a pillar and climbs the far wall"),
    ("squall3d", Topic::Fluid, D3(squall3d::build), "A falling block of water is blown aside by a band of wind"),
    ("whirlpool3d", Topic::Fluid, D3(whirlpool3d::build), "A vortex opens a funnel in a tank, and a ball circles it"),
    ("crates2d", Topic::Fluid, D2(crates2d::build), "Crates of density 0.3 and 0.7 float that far under, and one of 2 sinks"),
    ("waterwheel2d", Topic::Fluid, D2(waterwheel2d::build), "Water from a flume fills the buckets of a wheel, and turns it"),
    ("tap3d", Topic::Fluid, D3(tap3d::build), "A tap fills a glass, until a sensor that counts the particles shuts it"),
    ("oil2d", Topic::Fluid, D2(oil2d::build), "Honey, oil and water settle in layers, and a ball floats on each"),
    ("hourglass2d", Topic::Fluid, D2(hourglass2d::build), "Sand runs at an even rate, and heaps up at its friction angle"),
    ("honey3d", Topic::Fluid, D3(honey3d::build), "Honey coats a ball and creeps out over the floor"),
];

/// Every scene: those of the table, then those of the benchmarks.
pub fn all() -> impl Iterator<Item = Scene> {
    let written = SCENES.iter().map(|&(name, topic, build, description)| Scene { name, topic, description, build });
    written.chain(blueprint::CATALOGUE.iter().map(benchmark_scene))
}

fn benchmark_scene(generator: &'static Generator) -> Scene {
    let topic = match generator.group {
        Group::Speed | Group::Games => Topic::Speed,
        Group::Accuracy => Topic::Accuracy,
    };
    Scene { name: generator.name, topic, description: generator.description, build: Build::Benchmark(generator) }
}

/// The scenes whose name, topic or line has each of the words in `query`, in any case, by topic.
pub fn search(query: &str) -> Vec<Scene> {
    let query = query.to_lowercase();
    let matches = |scene: &Scene| {
        let text = format!("{} {:?} {}", scene.name, scene.topic, scene.description).to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut found: Vec<_> = all().filter(matches).collect();
    found.sort_by_key(|scene| scene.topic);
    found
}

/// The scene called `name`.
pub fn find(name: &str) -> Result<Scene, NoSuchScene> {
    all().find(|scene| scene.name == name).ok_or_else(|| {
        let nearest = all().map(|scene| scene.name).min_by_key(|known| strsim::damerau_levenshtein(known, name));
        NoSuchScene { name: name.to_owned(), nearest: nearest.unwrap_or(DEFAULT_SCENE) }
    })
}

/// A name that no scene has.
#[derive(Debug, PartialEq, Eq)]
pub struct NoSuchScene {
    name: String,
    nearest: &'static str,
}

impl fmt::Display for NoSuchScene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "no scene is called `{}`; the nearest is `{}`", self.name, self.nearest)
    }
}

impl std::error::Error for NoSuchScene {}
