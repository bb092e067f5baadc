//! The testbed program, run as a user runs it.

use std::fs::{self, File};
use std::process::{Command, Output};

use tempfile::TempDir;
use tumult_testbed::render::Pixmap;
use tumult_testbed::scenes;

/// An empty folder to run the program in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tumult-testbed"));
        command.args(arguments.split_whitespace()).current_dir(&self.0).output().unwrap()
    }

    fn succeed(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn frames(&self, name: &str) -> usize {
        let decoder = gif::Decoder::new(File::open(self.path(name)).unwrap()).unwrap();
        decoder.into_iter().map(Result::unwrap).count()
    }
}

fn value<'a>(summary: &'a str, label: &str) -> &'a str {
    summary.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_else(|| panic!("no {label}: {summary}")).trim()
}

#[test]
fn no_arguments_make_a_gif_of_the_showcase() {
    let folder = Folder::new();
    // A blocked path shows what a bare command sets out to write, without drawing 150 large frames.
    fs::create_dir(folder.path("showcase3d.gif")).unwrap();
    assert!(String::from_utf8(folder.run("").stderr).unwrap().contains("cannot write showcase3d.gif"));
    fs::remove_dir(folder.path("showcase3d.gif")).unwrap();

    let summary = folder.succeed("run --resolution 32x20");
    assert!(value(&summary, "Wrote").starts_with("showcase3d.gif"));
    assert_eq!(value(&summary, "SIMD"), tumult::math::SimdLevel::Best.name());
    assert!(!value(&summary, "  Solver").starts_with("0.000"), "the stages are timed");
    assert!(folder.frames("showcase3d.gif") > 100);
}

#[test]
fn a_gif_has_the_usual_resolution() {
    let folder = Folder::new();
    folder.succeed("run --steps 3");
    let decoder = gif::Decoder::new(File::open(folder.path("showcase3d.gif")).unwrap()).unwrap();
    assert_eq!((decoder.width(), decoder.height(), folder.frames("showcase3d.gif")), (800, 500, 2));
}

#[test]
fn list_names_every_scene() {
    let list = Folder::new().succeed("list");
    for scene in scenes::all() {
        assert_eq!(value(&list, &format!("  {} ", scene.name)), scene.look_for);
    }
}

#[test]
fn steps_size_and_resolution_are_obeyed() {
    let folder = Folder::new();
    let summary = folder.succeed("run pyramid2d --size 10 --steps 6 --resolution 64x48 --out a.PNG");
    assert!(value(&summary, "Bodies").starts_with("11 ") && value(&summary, "Steps").starts_with("6 "), "{summary}");
    let picture = Pixmap::load_png(folder.path("a.PNG")).unwrap();
    assert_eq!((picture.width(), picture.height()), (64, 48));

    for (steps, frames) in [(0, 1), (6, 3), (2000, 201)] {
        folder.succeed(&format!("run pyramid2d --size 1 --steps {steps} --resolution 16x16"));
        assert_eq!(folder.frames("pyramid2d.gif"), frames);
    }
}

#[test]
fn threads_do_not_change_the_result() {
    let folder = Folder::new();
    let [one, two] = [1, 2].map(|n| folder.succeed(&format!("run showcase3d --steps 20 --threads {n} --out {n}.png")));
    assert_eq!([value(&one, "Threads"), value(&two, "Threads")], ["1 used of 1", "2 used of 2"]);
    assert_eq!(value(&one, "State hash"), value(&two, "State hash"));
    assert!(fs::read(folder.path("1.png")).unwrap() == fs::read(folder.path("2.png")).unwrap());
}

#[test]
fn each_layer_changes_the_picture() {
    let folder = Folder::new();
    let picture = |layers: &str| {
        folder.succeed(&format!("run bullets2d --resolution 200x125 --out a.png {layers}"));
        fs::read(folder.path("a.png")).unwrap()
    };
    let plain = picture("");
    for layers in ["--show contacts", "--show bounds,joints", "--hide shapes", "--hide joints", "--hide sleep"] {
        assert!(picture(layers) != plain, "{layers}");
    }
}

#[test]
fn bad_input_is_named_before_any_work_and_leaves_no_file() {
    let folder = Folder::new();
    fs::create_dir(folder.path("folder.gif")).unwrap();
    for (arguments, complaint) in [
        ("run shaps3d", "the nearest is `shapes3d`"),
        ("run --out a.jpg", "must end in .png or .gif"),
        ("run --out missing/a.gif", "cannot write missing/a.gif"),
        ("run --out folder.gif", "cannot write folder.gif"),
        ("run --threads 0", "--threads"),
        ("run --size 0", "--size"),
        ("run shapes2d --size 5", "takes no --size"),
        ("run --resolution 0x100", "WIDTHxHEIGHT"),
        ("run --show forces", "contacts"),
    ] {
        // These steps would take days, so the complaint must come first.
        let output = folder.run(&format!("{arguments} --steps 4000000000"));
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {}", output.status);
        assert!(message.starts_with("error: ") && message.contains(complaint), "{arguments}: {message}");
    }
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 1);
}
