"""One function a command, `run_NAME(project, ...)`: load, work out, return an answer.

They print nothing, and speak the language that their caller has set with `speaking`. The public
Python functions stand beside them, and call them.
"""
