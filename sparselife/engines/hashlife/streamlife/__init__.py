"""HashLife on two layers, the idea of Adam P. Goucher's StreamLife.

Two streams of spaceships that pass each other in opposite directions make new squares at every
moment, so HashLife pays for the product of their lengths. Kept in separate layers and run apart,
they cost the sum.

- `layout` gives the data, and `pairs` the recursion on the two layers of a square.
- `drift` and `lanes` prove that two layers never meet. The argument is in `lanes`.
- `runner` makes the jumps, and `trial` decides when layers are worth their cost.
"""
