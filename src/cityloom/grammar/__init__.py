"""Source text to a checked program: parse (`source`), declare, check, then look up each goal's rules (`link`)."""
