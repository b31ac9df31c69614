"""Times OpenCL drivers side by side. docs/results/performance.md describes it."""
