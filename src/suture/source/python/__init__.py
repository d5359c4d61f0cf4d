"""Parsing, editing and checking Python."""
