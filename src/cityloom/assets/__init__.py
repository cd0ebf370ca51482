"""What grammars draw with besides shapes: materials, textures, users' models and lettering."""
