"""Homework and the lab."""
