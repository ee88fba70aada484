"""The structured SSA form between the typed tree and the instruction list."""
