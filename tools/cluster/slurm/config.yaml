# Add your site's `slurm_account` and `slurm_partition` with --default-resources.
executor: slurm
# The most jobs in the queue at once; critical_path.py tells how many can be of use.
jobs: 16
# A killed or pre-empted job is run again, with a longer time limit.
retries: 2
keep-going: true
rerun-incomplete: true
# Seconds for a network disk to show one node what another wrote.
latency-wait: 90
