"""Warnings for what compiles and then goes wrong, and WebGL's limits. It sees only typed trees."""
