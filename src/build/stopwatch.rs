//! The time that a job takes, by the clock and on the processors.

use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// A job that this process has finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    /// The names of its tables.
    pub tables: Vec<String>,
    /// By the clock.
    pub elapsed: Duration,
    /// On all threads of the process together, if the system tells.
    pub cpu: Option<Duration>,
}

/// Times one job.
pub struct Stopwatch {
    started: Instant,
    cpu: Option<Duration>,
}

impl Stopwatch {
    pub fn start() -> Stopwatch {
        Stopwatch {
            started: Instant::now(),
            cpu: cpu_so_far(),
        }
    }

    pub fn stop(self, tables: Vec<String>) -> Timing {
        let ends = cpu_so_far().zip(self.cpu);
        Timing {
            tables,
            elapsed: self.started.elapsed(),
            cpu: ends.map(|(now, before)| now.saturating_sub(before)),
        }
    }
}

fn cpu_so_far() -> Option<Duration> {
    let (mut system, own) = (System::new(), sysinfo::get_current_pid().ok()?);
    let wanted = ProcessRefreshKind::nothing().with_cpu().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, wanted);
    let milliseconds = system.process(own)?.accumulated_cpu_time();
    Some(Duration::from_millis(milliseconds))
}
