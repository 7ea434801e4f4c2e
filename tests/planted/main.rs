//! Faults that are planted in a copy of the VM, to measure how soon the checks find them.
//!
//! As a part of `cargo test` it only checks that each fault still fits the source.
//!
//! ```sh
//! cargo test --test planted -- --plant           # look for each with the tests
//! cargo test --test planted -- --plant-for-fuzzing barrier   # for some, with the fuzz targets
//! ```

mod checks;
mod faults;
mod tree;

use anyhow::{Result, bail, ensure};
use checks::Check;
use faults::FAULTS;
use std::path::Path;
use std::time::Instant;

fn main() -> Result<()> {
    for fault in FAULTS {
        tree::find(fault, &std::fs::read_to_string(tree::project().join("src").join(fault.file))?)?;
    }
    let words: Vec<_> = std::env::args().skip(1).collect();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("planted");
    let (copy, corpus) = (folder.join("project"), folder.join("corpus"));
    let checks = match words.first().map(String::as_str) {
        Some("--plant") => tree::write(&copy).and_then(|()| checks::tests(&copy))?,
        Some("--plant-for-fuzzing") => {
            tree::write(&copy).and_then(|()| checks::fuzzers(&copy, &corpus))?
        }
        _ => return Ok(()),
    };
    let is_wanted = |name: &str| words.len() == 1 || words[1..].iter().any(|it| name.contains(it));
    let wanted: Vec<_> = FAULTS.iter().enumerate().filter(|(_, it)| is_wanted(it.name)).collect();
    ensure!(!wanted.is_empty(), "no fault has such a name");

    let mut missed = 0;
    // How many of the checks are known to pass with no fault. A failure of any other proves nothing.
    let mut trusted = 0;
    for (index, fault) in wanted {
        checks::clear(&corpus)?;
        let start = Instant::now();
        let found = first_failure(&checks, &copy, Some(index))?;
        let (name, seconds) = (fault.name, start.elapsed().as_secs_f64());
        let Some((position, how)) = found else {
            println!("{name:38} {seconds:6.1} s  MISSED");
            missed += 1;
            continue;
        };
        checks::clear(&corpus)?;
        if let Some((_, how)) =
            first_failure(checks.get(trusted..=position).unwrap_or_default(), &copy, None)?
        {
            bail!("a check fails with no fault: {how}");
        }
        trusted = trusted.max(position + 1);
        println!("{name:38} {seconds:6.1} s  {how}");
    }
    ensure!(missed == 0, "{missed} missed");
    Ok(())
}

fn first_failure(
    checks: &[Check],
    copy: &Path,
    fault: Option<usize>,
) -> Result<Option<(usize, String)>> {
    for (position, check) in checks.iter().enumerate() {
        if let Some(how) = check.run(copy, fault)? {
            return Ok(Some((position, how)));
        }
    }
    Ok(None)
}
