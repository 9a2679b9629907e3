"""Finding, checking and applying plugins."""
