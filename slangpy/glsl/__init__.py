"""The GLSL front end: grammar, dialects and the language's rules."""
