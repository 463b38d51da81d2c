"""The gate for CI: holds the named figures of any game against a baseline.

A game hands in a `Subject`, which measures a `Snapshot` and names its design faults, and a
`Scheme`, which says what its figures and inputs mean. Nothing here knows a game.
"""
