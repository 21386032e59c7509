//! The time that a job takes, by the clock and on the processors.

use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// How long a job took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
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

    pub fn stop(self) -> Timing {
        let ends = cpu_so_far().zip(self.cpu);
        Timing {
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
