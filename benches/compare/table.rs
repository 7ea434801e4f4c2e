//! The printed results of one set.

use crate::engine::{Engine, Measure};
use crate::sets::Set;

const NAME_WIDTH: usize = 36;

pub struct Table {
    pub set: Set,
    /// For each program that ran, upvale's measure and then its peers'.
    pub rows: Vec<(String, Vec<Measure>)>,
    pub peers: Vec<String>,
    pub failures: usize,
}

impl Table {
    pub fn start(set: Set, engines: &[Engine]) -> Self {
        let peers: Vec<_> = engines[1..].iter().map(|peer| peer.name.clone()).collect();
        print!("\n{:<NAME_WIDTH$} {:>9} {:>7}", set.to_string(), "upvale s", "MiB");
        for peer in &peers {
            print!(" | {:>9} {:>7} {:>8}", format!("{peer} s"), "MiB", "speed-up");
        }
        println!();
        Table { set, rows: Vec::new(), peers, failures: 0 }
    }

    pub fn row(&mut self, name: &str, measures: &[Measure]) {
        print_row(name, measures);
        self.rows.push((name.to_owned(), measures.to_vec()));
    }

    pub fn failure(&mut self, name: &str, error: &anyhow::Error) {
        println!("{name:<NAME_WIDTH$} FAILED: {error:#}");
        self.failures += 1;
    }

    pub fn finish(&self) {
        if self.rows.is_empty() {
            return;
        }
        let mean_of = |engine: usize| Measure {
            seconds: self.geometric_mean(|row| row[engine].seconds),
            mebibytes: self.geometric_mean(|row| row[engine].mebibytes),
        };
        let means: Vec<_> = (0..=self.peers.len()).map(mean_of).collect();
        print_row("geometric mean", &means);
        for (peer, theirs) in self.peers.iter().zip(&means[1..]) {
            let ratio = means[0].mebibytes / theirs.mebibytes;
            println!("peak memory is {ratio:.2} times {peer}'s");
        }
        for (index, peer) in (1..).zip(&self.peers) {
            let slower = self.rows.iter().filter(|(_, row)| row[0].seconds > row[index].seconds);
            println!("{} of {} are slower than on {peer}", slower.count(), self.rows.len());
        }
        if self.failures > 0 {
            println!("the means leave out the {} that failed", self.failures);
        }
    }

    fn geometric_mean(&self, pick: impl Fn(&[Measure]) -> f64) -> f64 {
        let logarithms: f64 = self.rows.iter().map(|(_, row)| pick(row).ln()).sum();
        (logarithms / self.rows.len() as f64).exp()
    }
}

fn print_row(name: &str, measures: &[Measure]) {
    let ours = measures[0];
    print!("{name:<NAME_WIDTH$} {:>9.4} {:>7.1}", ours.seconds, ours.mebibytes);
    for Measure { seconds, mebibytes } in &measures[1..] {
        print!(" | {seconds:>9.4} {mebibytes:>7.1} {:>7.2}x", seconds / ours.seconds);
    }
    println!();
}
