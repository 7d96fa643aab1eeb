"""Rows as a table for people, as CSV, JSON or Markdown."""
