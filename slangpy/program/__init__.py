"""The gl_program: its instructions, its assembly from IR, and its output formats."""
