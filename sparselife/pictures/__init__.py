"""Frames of cells as text and images."""
