"""Models behind the step interface, loaded by name or path."""
