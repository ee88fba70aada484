"""Random, well-defined GLSL programs, compared pixel for pixel with Mesa's llvmpipe."""
