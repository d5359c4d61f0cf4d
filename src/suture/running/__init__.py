"""Child processes, their limits and confinement, the private copy, and test reports."""
