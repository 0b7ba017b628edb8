"""Searching backwards: a question about unknown cells becomes clauses for a SAT solver."""
