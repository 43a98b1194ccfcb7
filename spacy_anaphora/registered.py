"""Importing this registers the architectures, scorers and readers that configs name."""

from .models import architectures
from .pipeline import scorers
from .training import readers

__all__ = ["architectures", "readers", "scorers"]
