"""From a file's bytes to rows, and from rows to values by a table of fields."""
