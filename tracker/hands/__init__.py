"""Played hands: finding them, showing one, playing style, equity and export."""
