"""The layers engine, for any number of states on the plane. `layout` describes its data."""
