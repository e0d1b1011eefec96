"""PMI tables and the choice of words to change."""
