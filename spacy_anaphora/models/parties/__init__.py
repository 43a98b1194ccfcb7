"""Whom a "we" or "you" stands for, in labelled turns. Those people are its party."""
