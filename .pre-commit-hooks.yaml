- id: slangc
  name: slangc check
  description: Check GLSL 1.10, 1.20, ES 1.00 and HLSL shaders.
  entry: slangc check --only-shaders
  language: python
  files: (?i)\.(vert|frag|vs|fs|vsh|fsh|glsl|hlsl|fx)$
  # slangc starts its own workers, and reports a linked pair once.
  require_serial: true
