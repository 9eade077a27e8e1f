"""Python through its own parser, the ast module."""
