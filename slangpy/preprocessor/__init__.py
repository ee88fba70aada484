"""Text to tokens: the scanner, directives and macros, for both languages."""
