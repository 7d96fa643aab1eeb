"""The report: what it holds, and the files that show it."""
