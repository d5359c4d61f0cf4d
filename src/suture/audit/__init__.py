"""Measure agent transcripts: figures, replayed extensions, findings and reports."""
