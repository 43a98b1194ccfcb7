"""CoNLL-2012, as OntoNotes, LitBank and OntoGUM write it: coreference is the last column."""
