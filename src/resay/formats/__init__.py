"""Reading and writing documents, tables and corpora."""
