"""Units into a stage, and stages into a program."""
