"""Typing a command at a terminal: the editor, its completions and its line of arguments."""
