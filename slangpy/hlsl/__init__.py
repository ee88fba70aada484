"""The HLSL front end: its grammar and rules, and its translation into GLSL's semantics."""
