import sys

from shelftalk_flows.cli import main

sys.exit(main())
