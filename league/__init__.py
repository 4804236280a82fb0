"""Who meets whom, and who leads: pairs, tournaments, draws and standings."""
