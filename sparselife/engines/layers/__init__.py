"""The layers engine, for more than two states on the plane. `layout` describes its data."""
