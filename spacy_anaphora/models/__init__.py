"""Torch modules and their Thinc builders. They know words and tensors, not Docs."""
