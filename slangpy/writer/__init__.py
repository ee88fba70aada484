"""A typed tree, of either language, as GLSL text."""
