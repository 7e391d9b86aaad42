"""The measurements. Each suite yields the rows of one table."""
