"""The way of a sentence: protect, search, restore, check, rank."""
