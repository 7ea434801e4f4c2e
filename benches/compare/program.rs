//! A program to time, assembled into one file that every engine can run.

use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub enum Part {
    Text(String),
    /// Copied without being loaded, to keep this process out of the memory figures.
    File(PathBuf),
}

pub struct Program {
    pub name: String,
    pub extension: &'static str,
    pub parts: Vec<Part>,
    /// Timed only to confirm a gain, so that nothing is tuned to it.
    pub held_aside: bool,
    /// At ten times its usual size.
    pub large: bool,
}

impl Program {
    pub fn new(name: &str, parts: Vec<Part>) -> Self {
        Program { name: name.to_owned(), extension: "js", parts, held_aside: false, large: false }
    }

    pub fn write(&self, folder: &Path) -> Result<PathBuf> {
        fs::create_dir_all(folder)?;
        let path = folder.join(format!("{}.{}", self.name, self.extension));
        let mut out = File::create(&path)?;
        for part in &self.parts {
            match part {
                Part::Text(text) => out.write_all(text.as_bytes())?,
                Part::File(source) => {
                    let mut file = File::open(source)
                        .with_context(|| format!("cannot read {}", source.display()))?;
                    io::copy(&mut file, &mut out)?;
                }
            }
            writeln!(out)?;
        }
        Ok(path)
    }
}
