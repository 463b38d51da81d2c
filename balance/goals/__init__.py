"""The goal language: grammar, parsing, and judging a throw."""
