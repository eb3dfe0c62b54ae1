"""Credit for code that a small edit mends. See "One edit away" in docs/scoring.md."""
