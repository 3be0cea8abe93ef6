"""How a command says that it cannot do what was asked."""


class Refused(Exception):
    """The command line shows the message as an error, and exits with 1."""
