"""A tiny random encoder, with which the whole workflow runs in seconds and offline."""

import string
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer


def make_toy_encoder(output: Path) -> None:
    characters = string.ascii_lowercase + string.digits + string.punctuation
    words = ["he", "she", "it", "they", "the", "a", "and", "his", "her", "their", "them"]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    pieces += [f"##{character}" for character in string.ascii_lowercase]
    vocabulary = {piece: i for i, piece in enumerate(dict.fromkeys(pieces + words))}
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=128,
    )
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        BertModel(config).save_pretrained(output)
    BertTokenizer(vocab=vocabulary, model_max_length=128).save_pretrained(output)
