"""An R console and tutor."""
