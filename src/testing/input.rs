//! The bytes that programs are made from.

/// Bytes for a program of ordinary size, the same on every platform.
pub fn bytes_from_seed(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..random.u32(200..800)).map(|_| random.u8(..)).collect()
}

/// Makes `bytes` as short and as low as it can while `fails` stays true of them.
pub fn shrink(bytes: &[u8], mut fails: impl FnMut(&[u8]) -> bool) -> Vec<u8> {
    let mut best = bytes.to_vec();
    loop {
        let before = best.clone();
        for length in [256, 64, 16, 8, 6, 5, 4, 3, 2, 1] {
            // Long runs are tried only end to end, to keep the number of runs linear.
            let step = if length > 8 { length } else { 1 };
            for start in (0..best.len()).step_by(step).rev() {
                let rest = best.get(start + length..).unwrap_or_default();
                let shorter = [&best[..start.min(best.len())], rest].concat();
                if shorter.len() < best.len() && fails(&shorter) {
                    best = shorter;
                }
            }
        }
        for index in 0..best.len() {
            let byte = std::mem::take(&mut best[index]);
            if byte != 0 && !fails(&best) {
                best[index] = byte;
            }
        }
        if best == before {
            return best;
        }
    }
}
