"""shenk's own procedures for playing alone."""
