"""Marking hand-worked kappas, and making exercises."""
