"""The campaign file, and the tree of its lines. It knows no rule and no GM."""
