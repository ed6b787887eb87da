"""The benchmarks of project memory: recall, alignment and convergence."""
