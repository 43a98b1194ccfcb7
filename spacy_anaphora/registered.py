"""Importing this registers the architectures, scorers and readers that configs name."""

from .models import architectures
from .models.splice import architectures as splice_architectures
from .models.stay_together import architectures as paper_architectures
from .pipeline import scorers
from .training import readers

__all__ = ["architectures", "paper_architectures", "readers", "scorers", "splice_architectures"]
