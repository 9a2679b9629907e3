"""The campaign file and the tree of its lines, independent of any game's rules or GM."""
