"""Who meets whom. Each format is a function from plain values to pairings; storing them is a service's job."""
