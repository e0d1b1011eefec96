"""Plain torch modules and the model folder."""
