"""Carrying games to runners and results back."""
