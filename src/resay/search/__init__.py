"""Constrained beam search and sampling, for any model behind the step interface."""
