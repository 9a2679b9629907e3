"""The GM interface, and how a decision is put to a GM."""
