"""Readers of what users paste and save."""
