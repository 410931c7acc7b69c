#!/usr/bin/env python
"""The same commands as `shirube`."""

import sys

from shirube_site.cli import main

if __name__ == "__main__":
    sys.exit(main())
