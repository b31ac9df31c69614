"""Runs outside test suites on the driver. docs/conformance.md describes it."""
