"""Runs outside test suites on the driver. docs/results/conformance.md describes it."""
