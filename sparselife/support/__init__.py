"""Plumbing with no Life in it."""
