"""Draws cells as text, images and animations, and populations as charts."""
