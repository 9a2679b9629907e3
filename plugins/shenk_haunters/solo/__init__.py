"""shenk's own procedures: cases, their clues and their scenes."""
