"""Reading a campaign back, without playing it."""
