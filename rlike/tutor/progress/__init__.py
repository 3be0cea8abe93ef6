"""What a student has done, and what they should do next. docs/studying.md describes the file.

database.py   opening the SQLite file, whatever state it is in; schema.py has its tables
store.py      attempts, the schedule and the exam date, in and out of it
memory.py     when a question should come back, by FSRS
review.py     the questions for today
report.py     mastery by topic
"""
