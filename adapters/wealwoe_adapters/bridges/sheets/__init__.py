"""Rolls that people noted themselves: spreadsheets, workbooks and tallies of one die.

`grid` cuts a file into a header and rows, `headings` and `shape` decide what each column holds,
and `rows` makes rolls of the `cells`.
"""

SPREADSHEET = "spreadsheet"
TALLY = "tally"
