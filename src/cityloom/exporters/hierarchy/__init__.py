"""A shard, or one item, as a tree of named nodes that follows the parse tree."""
