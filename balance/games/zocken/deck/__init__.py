"""The task deck: its table of fields, and how its cards are read and written back."""
