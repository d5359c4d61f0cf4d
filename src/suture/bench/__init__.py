"""The experiment: harness designs measured on one model."""
