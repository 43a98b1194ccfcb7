"""Word vectors from a pretrained transformer: loading, adapters, windows and reduced precision."""
