"""The slangc command, one module to a subcommand."""
