"""Runs a gl_program with NumPy: the executor, textures, GL state and the rasteriser."""
