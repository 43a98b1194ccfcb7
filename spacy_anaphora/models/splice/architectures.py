"""The registered architectures of these heads."""
