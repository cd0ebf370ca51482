"""A program that runs grammars under a cap on memory, and prints how each one ended.

It reads a JSON object of grammars by name, and prints a line of JSON as each ends, so that if one brings the
process down it is clear which.
"""

import json
import resource
import sys

from tests.engine.support import diagnose

ADDRESS_SPACE = 2 * 2**30

if __name__ == "__main__":
    if sys.platform == "linux":  # macOS refuses this limit
        resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE, ADDRESS_SPACE))
    for name, text in json.load(sys.stdin).items():
        try:
            errors = [str(found) for found in diagnose(text, tiles=2) if found.severity == "error"]
            ending = errors[0] if errors else "accepted"
        except Exception as error:
            ending = f"crashed with {type(error).__name__}"
        print(json.dumps([name, ending]), flush=True)
