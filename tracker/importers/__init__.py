"""Turning other tools' files into encounters.

`any_file.py` opens a file of any kind, and `pasted.py` pasted text. `recognising.py` picks the reader, which fills in
an `ImportJob`. A format that suits every ruleset is read here. One that belongs to a single game is read by an
`Importer` in that ruleset's folder, which `ruleset_formats.py` finds.
"""
