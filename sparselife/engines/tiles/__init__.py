"""The tiles engine, for chaotic patterns on the infinite plane. `layout` describes its data."""
