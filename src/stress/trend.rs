//! Tells a heap that keeps growing from one that warms up, levels off, or fills and empties.

/// How many times the live bytes are measured, at even steps of work.
pub const SAMPLES: usize = 48;
const MIN_RISES: usize = 4;
/// The samples for which steady growth may seem to stand still.
const SLACK: usize = 4;
/// A step is no rise unless it is more than one part in this many of all the growth.
const NOISE: usize = 200;

/// At each sample, the bytes that are never given back.
fn floor(live: &[usize], kept: Option<usize>) -> Vec<usize> {
    (0..live.len()).filter_map(|at| live[at..].iter().copied().chain(kept).min()).collect()
}

/// Whether the samples rise by about `budget` or more in their second half, and have not levelled off.
/// `kept` is the least that is alive at any later time.
pub fn keeps_growing(live: &[usize], kept: Option<usize>, budget: usize) -> bool {
    // The last eighth only shows whether the bytes before it stayed.
    let last = live.len() - live.len() / 8 - 1;
    let floor = floor(live, kept);
    let noise = (floor[last] - floor[0]) / NOISE;
    let rises: Vec<_> = (1..=last).filter(|&at| floor[at] - floor[at - 1] > noise).collect();
    let wanted = if live.len() < SAMPLES { MIN_RISES - 1 } else { MIN_RISES };
    let Some(latest @ [.., before, newest]) =
        rises.len().checked_sub(wanted).map(|at| &rises[at..])
    else {
        return false;
    };
    let slack = SLACK * live.len() / SAMPLES;
    // The last eighth has no floor to speak of, but it does show a rise that goes on.
    let mean_rise = (floor[last] - floor[0]) / last;
    let ends_higher = live[last + 1..].iter().any(|&bytes| bytes > floor[last] + 2 * mean_rise);
    let still_for = if ends_higher { last - newest } else { live.len() - 1 - newest };
    floor[last] - floor[last / 2 - 1] > budget - budget / 4
        && rises[0] <= last / 2
        && latest.windows(2).all(|pair| pair[1] <= 2 * pair[0] + slack + 1)
        && still_for <= 2 * (newest - before) + slack
}

/// The last sample at which the floor has stood still for a quarter of them, if over `budget` more
/// is `kept` after it.
pub fn end_of_standstill(live: &[usize], kept: usize, budget: usize) -> Option<usize> {
    let (floor, length) = (floor(live, Some(kept)), live.len() / 4);
    let noise = (kept - floor[0]) / NOISE;
    let last = (length..live.len()).rfind(|&at| floor[at] - floor[at - length] <= noise)?;
    (kept - floor[last] > budget).then_some(last)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grows(kib_at: impl Fn(usize) -> usize) -> bool {
        keeps_growing(
            &(1..=SAMPLES).map(|at| (100 + kib_at(at)) << 10).collect::<Vec<_>>(),
            None,
            16 << 10,
        )
    }

    #[test]
    fn steady_doubling_and_noisy_growth_are_found() {
        assert!(grows(|at| at * 2));
        assert!((100..200).all(|rate| grows(|at| (at * rate).next_power_of_two())));
        assert!(grows(|at| at * 10 + at % 3 * 500));
    }

    #[test]
    fn bounded_heaps_are_not() {
        assert!(!grows(|_| 0));
        assert!(!grows(|at| at.min(30) * 100));
        assert!(!grows(|at| at.min(40) * 100));
        assert!(!grows(|at| (at - 1) % 16 * 100));
        assert!(!grows(|at| at.min(6) * 100 + usize::from(at > 35) * 900));
    }
}
