"""An invented town.

Its main roads (`arteries`) cut it into *quarters*. Each quarter is planned alone, into side streets (`splitting`,
`closes`), blocks and lots. A region plans only the quarters that reach it (`regions`).
"""
