"""Words, sentences, literals and the plain-text constraint check."""
