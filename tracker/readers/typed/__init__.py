"""A night that is typed and comes from no file: its values, and the results that they give."""
