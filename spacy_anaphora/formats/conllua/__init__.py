"""CoNLL-UA, the Universal Anaphora format of ARRAU and CODI-CRAC."""
