"""Comparisons of models: one question, a scorecard over a set, and a trial of the gate."""
