"""The odds as players want them: what each card asks and how likely that is, with no verdicts."""
