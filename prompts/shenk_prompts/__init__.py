"""The Jinja templates that the model GM is prompted with."""
