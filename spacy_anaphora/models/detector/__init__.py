"""The mention detector."""
