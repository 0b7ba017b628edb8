"""The terminal viewer. Import its modules where they are used: they load Textual."""
