"""Finds the lines of a user's code that a change of a library touches, for `--used-by`.

It may import `analysis.compare`, `analysis.compiler` and `analysis.model`, and `store` and
`domain`.
"""
