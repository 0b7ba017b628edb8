"""Taking sets of cells apart: orientations, components, envelopes, finding and substituting."""
