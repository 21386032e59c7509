//! `--threads` and `--memory`, for the commands that compute.

use crate::build::{Refusal, allocatable_memory};
use crate::{GenerateOptions, Result};

/// The options that limit a command's share of the machine.
#[derive(clap::Args, Clone, Copy, Debug)]
pub struct Limits {
    /// Use at most N threads, 1 to 1024 [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Use at most this much memory, such as 512M or 6GiB [default: 75% of what the machine
    /// or the job allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    pub memory: Option<u64>,
}

impl Limits {
    /// `options` within these limits.
    pub fn apply(&self, options: GenerateOptions) -> GenerateOptions {
        let (threads, options) = (self.threads.map(usize::from), options.way_out(way_out));
        let options = threads.into_iter().fold(options, GenerateOptions::threads);
        self.memory
            .into_iter()
            .fold(options, GenerateOptions::memory)
    }

    /// A pool of `--threads` threads, or of one for each core.
    pub fn thread_pool(&self) -> Result<rayon::ThreadPool> {
        crate::build::thread_pool(self.threads.map(usize::from))
    }
}

fn way_out(refusal: &Refusal) -> String {
    match *refusal {
        Refusal::Memory {
            needed,
            threads_that_fit,
            ..
        } => {
            let more = match needed > allocatable_memory() {
                true => "raise `ulimit -v` and --memory",
                false => "raise --memory",
            };
            match threads_that_fit {
                Some(threads) => format!("give --threads {threads}, or {more}"),
                None => format!("{more}, or select smaller tables"),
            }
        }
        Refusal::Disk { .. } => {
            "make room, give another --db, try --drop-depths, or start anyway with --force".into()
        }
    }
}

/// Makes the allocator keep to what is in use, so that a limit on memory can be planned for.
///
/// glibc reserves 64 MiB of address space for each thread's heap, which `ulimit -v` counts.
pub fn tame_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if allocatable_memory() < u64::MAX {
        #[allow(unsafe_code)]
        // SAFETY: this only sets a parameter, under the allocator's own lock.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1)
        };
    }
}

/// More than `ulimit` allows would end in a failed allocation, and not in a refusal.
fn parse_memory(text: &str) -> Result<u64, String> {
    Ok(parse_size(text)?.min(allocatable_memory()))
}

/// Reads a size in bytes. `K` and `KiB` are 1024 bytes, `KB` is 1000, and so on up to `T`.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let number = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = &text[number.len()..];
    let power = |prefix: &str| {
        ["k", "m", "g", "t"]
            .iter()
            .zip(1..)
            .find(|(known, _)| **known == prefix)
            .map(|(_, power)| power)
    };
    let scale = match unit.split_at_checked(1) {
        None | Some(("b", "")) => Some(1.0),
        Some((prefix, "" | "i" | "ib")) => power(prefix).map(|power| 1024_f64.powi(power)),
        Some((prefix, "b")) => power(prefix).map(|power| 1000_f64.powi(power)),
        Some(_) => None,
    };
    let bytes = number
        .trim()
        .parse::<f64>()
        .ok()
        .zip(scale)
        .map(|(number, scale)| number * scale);
    let bytes = bytes.filter(|bytes| (1.0..u64::MAX as f64).contains(bytes));
    bytes
        .map(|bytes| bytes as u64)
        .ok_or_else(|| "write a size above zero, such as 512M, 6GiB or 1.5GB".into())
}

#[cfg(test)]
mod tests {
    use super::parse_size;

    #[test]
    fn sizes_take_binary_and_decimal_units() {
        assert_eq!(parse_size("4096"), Ok(4096));
        assert_eq!(parse_size("512m"), Ok(512 << 20));
        assert_eq!(parse_size("6 GiB"), Ok(6 << 30));
        assert_eq!(parse_size("1.5GB"), Ok(1_500_000_000));
        for bad in [
            "", "0", "-1G", "G", "6X", "6GiBs", "inf", "nan", "1e30", "6 Гб",
        ] {
            assert!(parse_size(bad).is_err(), "{bad}");
        }
    }
}
