"""A compiler for GLSL 1.10, 1.20 and ES 1.00, and for HLSL."""

__version__ = "0.1.0"
