"""Checks interiors from the written result alone, never from what the planner reserved."""
