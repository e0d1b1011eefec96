"""Users' files: finding the prose in them, and writing them back with only that prose changed."""
