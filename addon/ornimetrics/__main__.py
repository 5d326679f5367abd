"""`python -m ornimetrics`."""

from ornimetrics.cli import main

main()
