"""The dense engine, for finite grids. `layout` describes its data."""
