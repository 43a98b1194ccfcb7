"""Importing this registers the default architectures, and all else that a training config names.

spaCy finds the papers' architectures through entry points, when a config names one.
"""

from .models import encoder_builder, optimizer  # noqa: F401
from .models.detector import builder as detector  # noqa: F401
from .models.ranker import builder as ranker  # noqa: F401
from .models.speakers import builder as speakers  # noqa: F401
from .models.split import builder as split  # noqa: F401
from .pipeline import scorers  # noqa: F401
from .training import callbacks, readers  # noqa: F401
