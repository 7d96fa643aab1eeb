"""Importing files: what to do with each, given what came before."""
