//! Runs the cases, saves the failures and prints the table.

use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use crate::case::{Case, Family};
use crate::engine::start;
use crate::laws::{Objection, Verdict, start_with_everyone};
use crate::options::Options;
use crate::parallel::map_in_parallel;
use crate::shrink::shrink;

/// Prints each failure that it saves, and then the table. Returns how many scenes broke a law.
pub fn report(options: &Options) -> Result<usize, String> {
    let mut table = format!(
        "{:<26}{:<5}{:<12}{:>8}{:>8}{:>8}{:>10}\n",
        "law", "dim", "family", "scenes", "failed", "void", "ms each"
    );
    let mut failures = 0;
    for &law in &options.laws {
        for &dimensions in &options.dimensions {
            let cases = Case::series(law, dimensions, options.family, options.first_seed, options.scenes);
            for family in Family::ALL {
                let row: Vec<_> = cases.iter().copied().filter(|case| case.family == family).collect();
                if !row.is_empty() {
                    failures += run_row(&row, options, &mut table)?;
                }
            }
        }
    }
    print!("{table}");
    Ok(failures)
}

/// Runs cases of one law, dimension and family, adds their line to the table, and returns how many failed.
fn run_row(cases: &[Case], options: &Options, table: &mut String) -> Result<usize, String> {
    let results: Vec<(Verdict, f64)> = map_in_parallel(cases, |case| {
        let began = Instant::now();
        (case.judge(&start).1, began.elapsed().as_secs_f64())
    });
    let is_broken = |index: &usize| matches!(results[*index].0, Err(Objection::Broken(_)));
    let failed: Vec<_> = (0..cases.len()).filter(is_broken).map(|index| cases[index]).collect();
    for account in map_in_parallel(&failed[..failed.len().min(options.saved_per_row)], |&case| save(case, options)) {
        println!("{}", account?);
    }

    let void = results.iter().filter(|result| matches!(result.0, Err(Objection::Void(_)))).count();
    let milliseconds = 1000.0 * results.iter().map(|result| result.1).sum::<f64>() / cases.len() as f64;
    let (law, dimensions, family) = (cases[0].law.name(), cases[0].dimensions, cases[0].family.name());
    let (scenes, failures) = (cases.len(), failed.len());
    _ = writeln!(table, "{law:<26}{dimensions:<5}{family:<12}{scenes:>8}{failures:>8}{void:>8}{milliseconds:>10.1}");
    Ok(failures)
}

/// Shrinks a failure, writes its save file and its notes, and returns an account of it.
fn save(case: Case, options: &Options) -> Result<String, String> {
    let (scene, Err(Objection::Broken(fault))) = case.judge(&start) else {
        return Err(format!("`{case}` failed once, but not when it was run again"));
    };
    let (scene, fault) = if options.shrinks { shrink(case.law, scene, fault, &start) } else { (scene, fault) };

    let path = options.folder.join(case.file_stem()).with_extension("json");
    let at = |path: &Path, cause: &dyn std::fmt::Display| format!("cannot write {}: {cause}", path.display());
    std::fs::create_dir_all(&options.folder).map_err(|cause| at(&options.folder, &cause))?;
    let place = match start_with_everyone(&scene, &start) {
        Ok(run) => run.save(&path).map_or_else(|cause| at(&path, &cause), |()| path.display().to_string()),
        Err(_) => "no save file, as the scene cannot be built".into(),
    };
    let account = format!("{case}\n    {fault}\n    {scene}\n    {place}\n");
    // A save file has no place for a sequence of steps, or for which bodies are bystanders.
    let notes = path.with_extension("txt");
    std::fs::write(&notes, format!("{account}\n{scene:?}\n")).map_err(|cause| at(&notes, &cause))?;
    Ok(account)
}
