"""The main job: locate, plan, write, verify."""
