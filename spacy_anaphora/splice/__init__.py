"""SPLICE's corpus enhancement (Zhu, Peng, Pradhan and Zeldes 2024).

Trees (`penn`, `dependencies`) are laid over a document's words (`sources`, `alignment`). Their
noun phrases (`candidates`) are described (`features`) and scored (`classifier`), and the likely
ones join the gold markables as singletons (`enhancement`). Only the commands are public.
"""

__all__: list[str] = []
