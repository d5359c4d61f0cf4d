"""Measure the agent: tasks in real packages, and an extension on against off."""
