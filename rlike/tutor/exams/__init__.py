"""Mock exams.

papers.py    which questions a seed chooses
sheets.py    a question as it is put on paper
sitting.py   an exam under way, and records.py its rows in the progress file
results.py   its marks
"""
