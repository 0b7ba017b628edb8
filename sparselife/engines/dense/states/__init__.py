"""The dense engine for more than two states.

A row of the grid holds the planes of `state_planes` one after another, each laid out like a row of
two-state cells, and `stride` spans them all. The live plane comes first, so the kernels fill the
border from it as they do with two states. They compare whole rows, and thus all planes, when they
look for a period. Only the rule's code knows that there is more than one plane.
"""
