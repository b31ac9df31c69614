"""Times OpenCL drivers side by side. docs/performance.md describes it."""
