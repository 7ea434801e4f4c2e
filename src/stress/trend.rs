//! Tells a heap that keeps growing from one that warms up, levels off, or fills and empties.

/// How many times the live bytes are measured, at even steps of work.
pub const SAMPLES: usize = 48;
/// The samples after this one only show whether its bytes stayed.
const LAST: usize = SAMPLES - SAMPLES / 8 - 1;
/// Far enough apart that an array which doubles does so between them.
pub const COMPARED: [usize; 2] = [LAST / 2 - 1, LAST];
/// Less than this may be code and builtins, which are made on first use.
const MIN_GROWTH: usize = 16 << 10;
const MIN_RISES: usize = 4;
/// The samples for which steady growth may seem to stand still.
const SLACK: usize = 4;

pub fn keeps_growing(live: &[usize]) -> bool {
    if live.len() <= LAST {
        return false;
    }
    // The floor is what is never given back.
    let floor: Vec<_> = (0..=LAST).filter_map(|at| live[at..].iter().copied().min()).collect();
    let noise = (floor[LAST] - floor[0]) / 200;
    let rises: Vec<_> = (1..=LAST).filter(|&at| floor[at] - floor[at - 1] > noise).collect();
    let Some(latest @ [.., before, last]) = rises.last_chunk::<MIN_RISES>() else { return false };
    floor[LAST] - floor[COMPARED[0]] >= MIN_GROWTH
        && rises[0] <= LAST / 2
        && latest.windows(2).all(|pair| pair[1] <= 2 * pair[0] + SLACK)
        && LAST - last <= 2 * (last - before) + SLACK
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grows(kib_at: impl Fn(usize) -> usize) -> bool {
        keeps_growing(&(1..=SAMPLES).map(|at| (100 + kib_at(at)) << 10).collect::<Vec<_>>())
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
        assert!(!grows(|at| (at - 1) % 16 * 100));
        assert!(!grows(|at| at.min(6) * 100 + usize::from(at > 35) * 900));
    }
}
