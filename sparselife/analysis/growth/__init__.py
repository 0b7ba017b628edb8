"""Guns, puffers and rakes: finding the part that repeats, and proving that it does for ever."""
