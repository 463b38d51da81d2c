"""Playing many games of any kind, and what can be said of their seats and length."""
