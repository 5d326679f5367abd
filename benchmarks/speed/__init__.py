"""The figures in docs/figures/performance.md. Run by scripts/bench."""
