"""The player for browsers and notebooks: one page that holds a pattern and the code to run it."""
