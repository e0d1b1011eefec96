"""Scores for rewrites, and blind review sheets."""
