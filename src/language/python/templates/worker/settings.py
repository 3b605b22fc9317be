"""What the grader tells the fork server as it starts it."""

import json
import sys

SETTINGS = json.loads(sys.argv[1])
# The name that the submitted file has in messages.
FILE: str = SETTINGS["file"]
