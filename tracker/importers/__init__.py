"""Other tools' files, as encounters. `any_file.py` opens a file of any kind, and `pasted.py` pasted text."""
