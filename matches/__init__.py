"""One table: the game, its stored score sheet, and bots. It knows nothing of tournaments."""
