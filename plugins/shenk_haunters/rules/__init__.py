"""The book's rules and shenk's rulings on them. Nothing here draws rows or parses prose."""
