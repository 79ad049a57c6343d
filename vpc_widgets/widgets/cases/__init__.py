"""Lesson 13's cases: a study with a hidden fault or none, the tools to look at it, and what they show."""
