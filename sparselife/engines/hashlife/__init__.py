"""Gosper's HashLife, for regular patterns and any generation. `layout` describes its data."""
