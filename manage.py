#!/usr/bin/env python
"""The `tranca` command, from a checkout."""

from league.site.cli import main

if __name__ == "__main__":
    main()
