"""`jmp_report`: a fitted model as JMP lays it out."""
