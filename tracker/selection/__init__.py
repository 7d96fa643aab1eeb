"""The filters that queries share, and what they select in a database."""
