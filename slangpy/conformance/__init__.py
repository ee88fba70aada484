"""Reads and runs the test files of piglit, Mesa's test suite."""
