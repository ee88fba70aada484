"""SLY's tables, and the loop that drives them."""
