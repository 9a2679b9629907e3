"""The GM's seat: what a GM is, and how one is asked."""
