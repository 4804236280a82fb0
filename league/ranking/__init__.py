"""Who leads, and why. Outcomes go in as plain values, and rows that can show their working come out."""
