"""HashLife on two streams, the idea of Adam P. Goucher's StreamLife.

Two lines of spaceships that pass each other in opposite directions make new squares at every
moment, so HashLife pays for the product of their lengths. Here the cells are split into two sets,
called *streams*. With one line in each, and run apart, they cost the sum.

- `layout` gives the data, and `kernels` the recursion on the two streams of a square.
- `drift` and `lanes` prove that two streams never meet. The argument is in `lanes`.
- `trial` makes the jumps, and decides when streams are worth their cost.
"""
