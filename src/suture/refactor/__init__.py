"""Mechanical changes that reach across a project: rename and move."""
