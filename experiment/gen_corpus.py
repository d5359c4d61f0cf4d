"""The published design's name for `suture bench corpus`."""

import sys

from suture.cli.main import main

if __name__ == "__main__":
    sys.argv[1:1] = ["bench", "corpus"]
    main()
