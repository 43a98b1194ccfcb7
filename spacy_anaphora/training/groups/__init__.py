"""Train what finds groups, on the word vectors of an encoder that stays fixed."""
