"""Slow work, and its caches."""
