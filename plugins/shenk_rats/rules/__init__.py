"""The book's rules and our rulings. Nothing here draws table rows or interprets prose."""
