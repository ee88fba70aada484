"""The typed tree that the front ends build and everything after them reads."""
