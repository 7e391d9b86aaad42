"""Times microtome against the tools that it would replace. bench/run starts it."""
