"""What every stage needs: sources and spans, diagnostics, atoms, options and limits."""
