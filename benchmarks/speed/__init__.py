"""The figures in docs/performance.md. Run by scripts/bench."""
