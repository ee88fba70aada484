"""Runs slangc as `python -m slangpy`."""

import sys

from slangpy.cli.main import main

sys.exit(main())
