"""Exams and results as files. Each writer gives bytes, and all text in them stays text.

pages.py         HTML: the exam, its key and a student's results, from the templates in html/
moodle.py        Moodle XML
qti.py           QTI 1.2, for Canvas
spreadsheet.py   CSV
"""
