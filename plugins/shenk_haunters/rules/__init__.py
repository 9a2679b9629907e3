"""The book and its rulings. Nothing here draws a row or reads prose."""
