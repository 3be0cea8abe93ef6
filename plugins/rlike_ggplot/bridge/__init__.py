"""From a recorded plot to plotnine. Importing any module here imports plotnine.

rlike works out every expression itself, and gives plotnine tables whose columns are named after
aesthetics. plotnine would run any other string as Python, so no text of the user's is given to it
as a mapping, a facet or a formula.
"""
