"""Deals, and what all rounds of cards share: win counts, winnings and playing order."""
