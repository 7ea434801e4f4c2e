//! The memory that the process really holds, so that fragmentation counts against the limit.

/// The bytes of the process that no file backs, trimmed first if they are more than `tolerated`.
pub fn resident(tolerated: usize) -> usize {
    match anonymous_bytes() {
        Some(bytes) if bytes > tolerated => {
            mimalloc::collect(true);
            anonymous_bytes().unwrap_or(bytes)
        }
        bytes => bytes.unwrap_or(0),
    }
}

fn anonymous_bytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let amount = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
    Some(amount.trim().strip_suffix(" kB")?.parse::<usize>().ok()? << 10)
}
