"""Tables in text files and workbooks.

`reading` takes a text file through these steps: `layout` finds the separator and the header,
`fields` (or `bulk`, for a large file) splits the rows, `grid` fits them to one width, `cells` gives
each column its type, and `columns` makes the data frame. `oddities` speaks up about what was read.
"""

R_PACKAGE = "utils"
