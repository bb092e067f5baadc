//! Reading a script's file, and reading it again when it is saved.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, SystemTime};

use tumult_script::Script;

use crate::support::{expect, patient, run, succeed};

/// Writes a file as if at `second`, so that no test waits for the clock.
fn save(path: &Path, second: u64, text: impl AsRef<[u8]>) {
    fs::write(path, text).unwrap();
    let file = File::options().write(true).open(path).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + second)).unwrap();
}

#[test]
fn saving_starts_it_again_also_after_a_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.rhai");
    let counting = |start| format!("let n = {start}; onUpdate(|dt| n += 1); onRender(|gfx| gfx.drawCircle(0, 0, n));");
    let script = &mut Script::new(&path).limits(patient());
    assert!(script.load().unwrap_err().to_string().starts_with(&format!("{}: cannot be read", path.display())));
    assert_eq!(script.reload_if_saved(), Ok(false));

    save(&path, 0, counting(10));
    assert_eq!(script.reload_if_saved(), Ok(true));
    run(script, 3);
    assert_eq!(script.reload_if_saved(), Ok(false));
    expect(script, "n", 13.0, 0.0);

    // An editor that replaces the file.
    fs::remove_file(&path).unwrap();
    assert_eq!(script.reload_if_saved(), Ok(false));
    save(&path, 1, "\n\nlet n = ;");
    assert_eq!(script.reload_if_saved().unwrap_err().line(), Some(3));
    assert_eq!(script.reload_if_saved(), Ok(false));
    run(script, 1);
    assert_eq!(script.drawing().list2d().items().len(), 1);

    save(&path, 2, counting(20));
    assert_eq!((script.reload_if_saved(), script.error()), (Ok(true), None));
    run(script, 1);
    expect(script, "n", 21.0, 0.0);
}

#[test]
fn line_ends_and_a_byte_order_mark_do_not_matter() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.rhai");
    for text in ["\u{feff}// é\nlet n = 7;", "// é\r\nlet n = 7;\r\n", "// é\rlet n = 7;\r"] {
        save(&path, 0, text);
        let script = &mut Script::new(&path).limits(patient());
        succeed(script.load());
        expect(script, "n", 7.0, 0.0);
    }
}

#[test]
fn what_is_no_script_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.rhai");
    let utf16: Vec<_> = "let n = 7;".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, expected) in
        [(utf16, "save it as UTF-8"), (b"// \xe9".to_vec(), "UTF-8"), (vec![b' '; 5 << 20], "bytes")]
    {
        save(&path, 0, bytes);
        assert!(Script::new(&path).load().unwrap_err().message().contains(expected));
    }
    assert!(Script::new(folder.path()).load().unwrap_err().message().contains("not a plain file"));
}
