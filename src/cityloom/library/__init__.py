"""The bundled grammars. Like any grammar, they are interpreted and never imported."""
