"""The engine's version."""

#: Within one version, a spec always gives the same bytes, ids and energy. Raise it with any change to those.
ENGINE_VERSION = "9"
