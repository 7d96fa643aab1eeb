"""Matches: playing them, cups, ratings and head to head."""
