"""Child processes, and the limits that they run under."""
