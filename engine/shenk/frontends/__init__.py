"""Ways to play: the REPL, plain lines and JSON lines."""
