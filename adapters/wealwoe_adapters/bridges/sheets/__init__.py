"""Rolls that people noted themselves: spreadsheets, workbooks and tallies of one die.

`grid` cuts a file into a header and rows. `shape` decides what each of the `columns` holds, with
`headings`, `counts` and `totals`. `rows` then goes down the sheet, and `one_row` makes a roll of
each row's `cells`.
"""

SPREADSHEET = "spreadsheet"
TALLY = "tally"
