"""`advise`: what to do next in the middle of an attempt."""
