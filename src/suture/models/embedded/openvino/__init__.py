"""The embedded model on OpenVINO. Only the background process imports this package.

OpenVINO does the arithmetic, and `batching.py` decides what it computes. OpenVINO's own text
pipeline can't save a prompt to disk, or give the rivals of a token.
"""

import sys

# Importing openvino sends a usage report. If this module seems missing, it uses a silent stub.
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
